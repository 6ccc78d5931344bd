"""git's plumbing. There is no working tree, so no filter runs and no link is followed."""

from collections.abc import Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wakeful.changes.diffs import readable
from wakeful.changes.proposals import File
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import Mirror


class Entry(NamedTuple):
    mode: str
    id: str
    size: int = 0


class Identity(NamedTuple):
    name: str
    email: str


async def entries_of(mirror: Mirror, commit: str) -> dict[str, Entry]:
    """Files and folders, by path."""
    entries = {}
    for line in _fields(await mirror.git("ls-tree", "-r", "-t", "-l", "-z", commit)):
        about, _, path = line.partition("\t")
        mode, _, id, size = about.split()
        entries[path] = Entry(mode, id, int(size) if size.isdigit() else 0)
    return entries


async def store_blob(mirror: Mirror, content: bytes) -> str:
    return _id(await mirror.git("hash-object", "-w", "--no-filters", "--stdin", given=content))


async def tree_with(mirror: Mirror, tree: str, entries: Mapping[str, Entry | None]) -> str:
    lines = (
        f"{entry.mode} {entry.id}\t{path}\0" if entry else f"0 {'0' * len(tree)}\t{path}\0"
        for path, entry in entries.items()
    )
    with TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": f"{folder}/index"}
        await mirror.git("read-tree", tree, environment=index)
        given = "".join(lines).encode()
        await mirror.git("update-index", "-z", "--index-info", given=given, environment=index)
        return _id(await mirror.git("write-tree", environment=index))


async def commit_tree(mirror: Mirror, tree: str, parents: Sequence[str], message: str, who: Identity) -> str:
    identity = {
        f"GIT_{role}_{part.upper()}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in who._asdict().items()
    }
    options = ["--no-gpg-sign", *(word for parent in parents for word in ("-p", parent))]
    return _id(await mirror.git("commit-tree", *options, tree, given=message.encode(), environment=identity))


async def files_between(mirror: Mirror, before: str, after: str) -> list[File]:
    fields = _fields(await mirror.git("diff-tree", "-r", "-z", "--no-renames", before, after))
    files = []
    for about, path in zip(fields[::2], fields[1::2], strict=True):
        *_, blob, status = about.split()
        if status == "D":
            files.append(File(path=path, action="deleted", blob=None))
        else:
            files.append(File(path=path, action="created" if status == "A" else "updated", blob=blob))
    return files


async def diff_between(mirror: Mirror, before: str, after: str) -> str:
    command = ("-c", "core.quotePath=false", "diff-tree", "-p", "--no-renames", "--no-textconv")
    return readable(await mirror.git(*command, before, after))


async def merged_tree(mirror: Mirror, main: str, commit: str) -> tuple[str, list[str]]:
    """With the files that conflict."""
    try:
        output = await mirror.git(
            "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", main, commit
        )
    except GitFailed as failure:
        if failure.status != 1 or not failure.output:
            raise
        tree, *conflicts = _fields(failure.output)
        # A renamed folder can conflict with no file to show for it.
        return tree, conflicts or [file.path for file in await files_between(mirror, main, tree)]
    return _fields(output)[0], []


async def is_in(mirror: Mirror, commit: str, history: str) -> bool | None:
    """None if the mirror does not know one of the two."""
    try:
        await mirror.git("merge-base", "--is-ancestor", "--end-of-options", commit, history)
    except GitFailed as failure:
        return False if failure.status == 1 else None
    return True


async def are_related(mirror: Mirror, one: str, other: str) -> bool:
    """Whether they have some history in common."""
    try:
        await mirror.git("merge-base", one, other)
    except GitFailed:
        return False
    return True


async def has_commit(mirror: Mirror, commit: str) -> bool:
    return await is_in(mirror, commit, commit) is not None


def _fields(output: bytes) -> list[str]:
    return [field for field in output.decode(errors="replace").split("\0") if field]


def _id(output: bytes) -> str:
    return output.decode().strip()
