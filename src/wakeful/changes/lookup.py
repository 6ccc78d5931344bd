"""Finds the source file that an agent means, by its path, its page's address or some of its words."""

import asyncio
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from wakeful.changes import trees
from wakeful.changes.page_sources import ORIGIN, sources_of
from wakeful.changes.paths import FILE, FOLDER, PROGRAM
from wakeful.changes.proposing import FILE_BYTES
from wakeful.changes.trees import Entry
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import Mirror
from wakeful.prose import counted

CHARACTERS = 8000
NAMES = 100
MATCHES = 20


async def look_up(mirror: Mirror, commit: str, wanted: str, part: int) -> str:
    entries = await trees.entries_of(mirror, commit)
    spelled = {normalize("NFC", path): path for path in entries}
    name = normalize("NFC", wanted).removeprefix("./").strip("/")
    path = spelled.get(name)
    if name in ("", ".", "*"):
        return _listing(entries, "")
    if path:
        is_folder = entries[path].mode == FOLDER
        return (
            _listing(entries, f"{path}/") if is_folder else await read_file(mirror, path, entries[path], part)
        )
    files = files_of(entries)
    sources = await asyncio.to_thread(sources_of, wanted, files)
    if len(sources) == 1 and ORIGIN.match(wanted):
        return await read_file(mirror, sources[0], entries[sources[0]], part)
    named = sources or [path for path in files if name.casefold() in path.casefold()]
    lines = await _search(mirror, commit, ORIGIN.sub("", wanted, count=1).rstrip("/") or wanted)
    found = [*named[:MATCHES], *lines]
    if not found:
        return "Nothing was found. Try a few words of the page's text, or nothing to list the files."
    return "\n".join(["To read one of these, call this again with its path.", *found])


def files_of(entries: Mapping[str, Entry]) -> list[str]:
    return [path for path, entry in entries.items() if entry.mode in (FILE, PROGRAM)]


def _listing(entries: Mapping[str, Entry], folder: str) -> str:
    inside = [path for path in entries if path.startswith(folder)]
    names = [path for path in inside if entries[path].mode != FOLDER]
    if len(names) > NAMES:
        children = (path for path in inside if "/" not in path.removeprefix(folder))
        names = [f"{path}/" if entries[path].mode == FOLDER else path for path in children]
    more = [f"And {len(names) - NAMES:,} more. Search for a name or a phrase."] if len(names) > NAMES else []
    return "\n".join([*names[:NAMES], *more]) or "The repository is empty."


async def read_file(mirror: Mirror, path: str, entry: Entry, part: int = 1) -> str:
    if entry.mode not in (FILE, PROGRAM):
        return f"{path} is a link or a submodule, which is not followed."
    content = await mirror.git("cat-file", "blob", entry.id) if entry.size <= FILE_BYTES else None
    if content is None or b"\0" in content:
        return f"{path} has {counted(entry.size, 'byte')}, and cannot be read as text."
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    shown = text[(part - 1) * CHARACTERS : part * CHARACTERS]
    more = f"\n(It goes on: call this again with part {part + 1}.)" if len(text) > part * CHARACTERS else ""
    return f"The file {path}:\n{shown}{more}"


async def _search(mirror: Mirror, commit: str, words: str) -> Sequence[str]:
    words = words.replace("\0", "").strip().partition("\n")[0][:200]
    try:
        output = await mirror.git("grep", "-I", "-i", "-F", "-z", "--max-count=2", "-e", words, commit, "--")
    except GitFailed as failure:
        if failure.status != 1:
            raise
        return []
    lines = []
    for match in output.split(b"\n", MATCHES)[:-1]:
        path, _, line = match.decode(errors="replace").removeprefix(f"{commit}:").partition("\0")
        start = max(line.lower().find(words.lower()) - 100, 0)
        lines.append(f"{path}: {line[start : start + 300].strip()}")
    return lines
