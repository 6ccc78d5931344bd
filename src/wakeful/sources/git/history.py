"""Reads commits, differences and files from a mirror, each sort in one call however many there are."""

import asyncio
import re
import unicodedata
from collections.abc import AsyncIterator, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wakeful.projects.repository.mirrors import Mirror
from wakeful.sources.git.documents import MOST_BYTES

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
BYTES_AT_ONCE = 2_000_000

_DIFFERENCE = re.compile(
    rb"(\w+) (\w+)\n|:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|[A-Z])\0([^\0]+)\0",
)


class File(NamedTuple):
    path: str
    blob: str
    is_plain: bool = True
    """Neither a link nor a submodule."""


class Change(NamedTuple):
    old: File | None
    new: File | None


Trees = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    tree: str
    parents: list[str]
    email: str
    message: str


@dataclass(frozen=True)
class Log:
    commits: dict[str, Commit]
    """Each comes after its parents."""
    boundary: dict[str, Commit]
    """Their parents that are not among them."""

    def tree(self, commit: str) -> str:
        return (self.commits.get(commit) or self.boundary[commit]).tree


async def read_log(mirror: Mirror, revisions: Iterable[str], *options: str) -> Log:
    """A revision that the mirror lacks is passed over."""
    form = "--format=%m%x00%H%x00%T%x00%P%x00%ae%x00%B"
    usual = ("-z", form, "--topo-order", "--reverse", "--boundary", "--ignore-missing")
    output = await mirror.git("log", *usual, *options, "--stdin", given=_lines(revisions))
    log, words = Log({}, {}), iter(output.decode(errors="replace").split("\0")[:-1])
    for mark, commit, tree, parents, email, message in zip(*[words] * 6, strict=True):
        among = log.boundary if mark == "-" else log.commits
        among[commit] = Commit(commit, tree, parents.split(), email, message.strip())
    return log


async def tree_of(mirror: Mirror, commit: str) -> str | None:
    """None if the mirror lacks it."""
    answer = await mirror.git("cat-file", "--batch-check=%(objectname)", given=_lines([f"{commit}^{{tree}}"]))
    return None if b"missing" in answer else answer.decode().strip()


async def read_changes(mirror: Mirror, pairs: Collection[Trees]) -> dict[Trees, list[Change]]:
    changes: dict[Trees, list[Change]] = {pair: [] for pair in pairs}
    asked = _lines(" ".join(pair) for pair in changes)
    output = await mirror.git("diff-tree", "--stdin", "-r", "-z", "--find-renames", given=asked)
    current: list[Change] = []
    for found in _DIFFERENCE.finditer(output):
        before, after, old_mode, new_mode, old_blob, new_blob, old_path, path = found.groups()
        if before:
            current = changes[before.decode(), after.decode()]
        else:
            current.append(
                Change(_file(old_path or path, old_mode, old_blob), _file(path, new_mode, new_blob))
            )
    return changes


async def list_files(mirror: Mirror, commit: str) -> list[File]:
    """The plain ones."""
    return await asyncio.to_thread(_listed, await mirror.git("ls-tree", "-r", "-z", commit))


async def read_blobs(mirror: Mirror, blobs: Collection[str]) -> AsyncIterator[dict[str, bytes | None]]:
    """A share at a time. One that is too large is None, and one that the mirror lacks is left out."""
    if not blobs:
        return
    listed = await mirror.git("cat-file", "--batch-check", "--buffer", given=_lines(blobs))
    sizes = {blob: int(size) for blob, size in re.findall(r"(\w+) blob (\d+)", listed.decode())}
    yield {blob: None for blob, size in sizes.items() if size > MOST_BYTES}
    shares: list[list[str]] = []
    room = -1
    for blob, size in sizes.items():
        if size <= MOST_BYTES:
            if size > room:
                shares.append([])
                room = BYTES_AT_ONCE
            shares[-1].append(blob)
            room -= size
    for share in shares:
        output, end = await mirror.git("cat-file", "--batch", "--buffer", given=_lines(share)), -1
        contents: dict[str, bytes | None] = {}
        for blob in share:
            start = output.index(b"\n", end + 1) + 1
            end = start + sizes[blob]
            contents[blob] = output[start:end]
        yield contents


def blobs_of(changes: Iterable[Change]) -> dict[str, str | None]:
    """Each changed path's new blob, or None if it went."""
    blobs: dict[str, str | None] = {}
    for old, new in changes:
        if old:
            blobs.setdefault(old.path, None)
        if new:
            blobs[new.path] = new.blob
    return blobs


def _listed(output: bytes) -> list[File]:
    rows = re.findall(r"(?<![^\0])100\d+ blob (\w+)\t([^\0]+)", _text(output))
    return [File(path, blob) for blob, path in rows]


def _text(data: bytes) -> str:
    """A Mac writes accents apart from their letters."""
    return unicodedata.normalize("NFC", data.decode(errors="replace"))


def _file(path: bytes, mode: bytes, blob: bytes) -> File | None:
    if mode == b"000000":
        return None
    return File(_text(path), blob.decode(), mode.startswith(b"100"))


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
