"""One command in the sandbox, held to the limits that the kernel cannot keep: time, output and totals."""

import asyncio
import subprocess
from asyncio.subprocess import Process
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from wakeful.processes import child
from wakeful.tools.extensions import sandbox

SECONDS = 60
OUTPUT_BYTES = 10_000_000
KEPT_BYTES = 16_000
SCRATCH_BYTES = 1_000_000_000
SCRATCH_FILES = 200_000


class _Output:
    """The start and the end of what a command wrote."""

    def __init__(self) -> None:
        self.size = 0
        self._kept = bytearray()

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._kept += chunk
        del self._kept[KEPT_BYTES // 2 : -KEPT_BYTES // 2]

    def __str__(self) -> str:
        cut = self.size - len(self._kept)
        gap = f"\n[{cut:,} bytes left out]\n".encode() if cut else b""
        whole = self._kept[: KEPT_BYTES // 2] + gap + self._kept[KEPT_BYTES // 2 :]
        return whole.decode(errors="replace").rstrip()


async def run_command(folder: Path, script: str, private: Iterable[Path]) -> str:
    """Its output, and how it ended."""
    output, scratch = _Output(), folder / sandbox.SCRATCH
    async with child(sandbox.sandboxed(folder, script, private), sandbox.ENVIRONMENT) as process:
        waits = [
            asyncio.create_task(_read(process, output)),
            asyncio.create_task(_watch_memory(process)),
            asyncio.create_task(_watch_size(scratch)),
        ]
        try:
            done, _ = await asyncio.wait(waits, timeout=SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
            await asyncio.wait(waits)
    ending = done.pop().result() if done else f"Stopped: a command may take {SECONDS} seconds."
    if await asyncio.to_thread(_is_too_full, scratch):
        await asyncio.to_thread(remove, scratch)
        ending += (
            f" /{sandbox.SCRATCH} was emptied, since it may hold {SCRATCH_BYTES // 10**6:,} MB"
            f" in {SCRATCH_FILES:,} files, and no folder that cannot be read."
        )
    return f"{output}\n[{ending}]".lstrip("\n")


def remove(path: Path) -> None:
    """Whatever a command made of it: a link is not followed, and no mode or depth is in the way."""
    if not path.is_symlink():
        subprocess.run(["chmod", "-R", "u+rwX", "--", path], capture_output=True)
    subprocess.run(["rm", "-rf", "--", path], capture_output=True)


async def _read(process: Process, output: _Output) -> str:
    assert process.stdout
    while chunk := await process.stdout.read(65_536):
        output.add(chunk)
        if output.size > OUTPUT_BYTES:
            return f"Stopped: a command may write {OUTPUT_BYTES // 10**6} MB of output."
    return f"Exit status {await process.wait()}."


async def _watch_memory(process: Process) -> str:
    while await asyncio.to_thread(_memory_of, process.pid) <= sandbox.MEMORY_BYTES:
        await asyncio.sleep(0.1)
    return f"Stopped: a command may use {sandbox.MEMORY_BYTES // 10**6:,} MB of memory."


async def _watch_size(scratch: Path) -> str:
    while True:
        await asyncio.sleep(0.25)
        if await asyncio.to_thread(_is_too_full, scratch):
            return f"Stopped: /{sandbox.SCRATCH} is too full."


def _memory_of(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def _is_too_full(scratch: Path) -> bool:
    """A folder that cannot be read could hide any amount."""
    found = subprocess.run(
        ["find", scratch, "-printf", r"%k\n"], env=sandbox.ENVIRONMENT, capture_output=True
    )
    kibibytes = found.stdout.split()
    is_too_much = len(kibibytes) > SCRATCH_FILES or 1024 * sum(map(int, kibibytes)) > SCRATCH_BYTES
    return is_too_much or b"Permission denied" in found.stderr
