"""Finds the source file that an agent means, by its path, its page's address or some of its words."""

import asyncio
import re
from collections.abc import Collection, Mapping, Sequence
from unicodedata import normalize
from urllib.parse import unquote

from wakeful.changes import trees
from wakeful.changes.paths import FILE, FOLDER, PROGRAM
from wakeful.changes.proposing import FILE_BYTES
from wakeful.changes.trees import Entry
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import Mirror
from wakeful.prose import counted

CHARACTERS = 8000
NAMES = 100
MATCHES = 20

_ORIGIN = re.compile(r"https?://[^/]*")
_PAGES = re.compile(r"\.(md|mdx|markdown|html?|astro|njk|liquid|[jt]sx?|vue|svelte|php|rst|adoc)$")
_WRITTEN = re.compile(r"\.(md|mdx|markdown|rst|adoc)$")
_DATE = re.compile(r"^\d{4}-\d\d-\d\d-")


async def look_up(mirror: Mirror, commit: str, wanted: str, part: int) -> str:
    entries = await trees.entries_of(mirror, commit)
    spelled = {normalize("NFC", path): path for path in entries}
    name = normalize("NFC", wanted).removeprefix("./").strip("/")
    path = spelled.get(name)
    if name in ("", ".", "*"):
        return _listing(entries, "")
    if path:
        is_folder = entries[path].mode == FOLDER
        return _listing(entries, f"{path}/") if is_folder else await _read(mirror, path, entries[path], part)
    files = [path for path, entry in entries.items() if entry.mode in (FILE, PROGRAM)]
    sources = await asyncio.to_thread(sources_of, wanted, files)
    if len(sources) == 1 and _ORIGIN.match(wanted):
        return await _read(mirror, sources[0], entries[sources[0]], part)
    named = sources or [path for path in files if name.casefold() in path.casefold()]
    lines = await _search(mirror, commit, _ORIGIN.sub("", wanted, count=1).rstrip("/") or wanted)
    found = [*named[:MATCHES], *lines]
    if not found:
        return "Nothing was found. Try a few words of the page's text, or nothing to list the files."
    return "\n".join(["To read one of these, call this again with its path.", *found])


def sources_of(address: str, files: Collection[str]) -> list[str]:
    """The files that a page is likeliest made from, as the common site generators lay them out."""
    path = re.split("[?#]", unquote(_ORIGIN.sub("", address, count=1)))[0]
    wanted = _names(path)

    def fit(file: str) -> tuple[int, bool, int]:
        names = _names(file)
        return len({*names} & {*wanted}), bool(_WRITTEN.search(file)), -len(names)

    # The last name is the page's own. The others, such as a language, may stand anywhere in a file's path.
    pages = [file for file in files if _PAGES.search(file)]
    fitting = [
        file
        for file in pages
        if ({*wanted[-1:]} <= {*_names(file, last=True)} if wanted else _is_index(file))
    ]
    best = max(map(fit, fitting), default=None)
    return [file for file in fitting if fit(file) == best]


def _names(path: str, *, last: bool = False) -> list[str]:
    """`last` leaves out all folders but the one that an index file stands for."""
    *folders, file = normalize("NFC", _PAGES.sub("", path)).casefold().replace(" ", "-").strip("/").split("/")
    if last:
        folders = folders[-1:] if _is_index(path) else []
    names = (_DATE.sub("", name) for name in (*folders, *file.split(".")))
    return [name for name in names if name not in ("", "index", "_index")]


def _is_index(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0] in ("index", "_index", "page", "+page")


def _listing(entries: Mapping[str, Entry], folder: str) -> str:
    inside = [path for path in entries if path.startswith(folder)]
    names = [path for path in inside if entries[path].mode != FOLDER]
    if len(names) > NAMES:
        children = (path for path in inside if "/" not in path.removeprefix(folder))
        names = [f"{path}/" if entries[path].mode == FOLDER else path for path in children]
    more = [f"And {len(names) - NAMES:,} more. Search for a name or a phrase."] if len(names) > NAMES else []
    return "\n".join([*names[:NAMES], *more]) or "The repository is empty."


async def _read(mirror: Mirror, path: str, entry: Entry, part: int) -> str:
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
