"""What a process and all its descendants use."""

import asyncio
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil


def tree_cpu(root: psutil.Process) -> float:
    """Seconds so far, with those of descendants that have ended."""
    total = 0.0
    for process in root, *root.children(recursive=True):
        with suppress(psutil.NoSuchProcess, OSError):
            ended = process.cpu_times()
            total += time.clock_gettime(_cpu_clock(process.pid)) + ended.children_user + ended.children_system
    return total


def _cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) gives. psutil counts in steps of 10 ms, which is more than a check."""
    return ~pid << 3 | 2


def tree_megabytes(root: psutil.Process) -> tuple[float, float]:
    """PSS, which counts shared memory once, and RSS, which counts it for each process."""
    pss = rss = 0
    for process in root, *root.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            pss, rss = pss + memory.pss, rss + memory.rss
    return pss / 1e6, rss / 1e6


async def until(is_done: Callable[[], bool], *, every: float = 0.02, seconds: float = 600) -> None:
    async with asyncio.timeout(seconds):
        while not await asyncio.to_thread(is_done):
            await asyncio.sleep(every)


def spread(values: Sequence[float], scale: float = 1000, digits: int = 1) -> str:
    """The median and the range. By default, seconds as milliseconds."""
    median, least, most = (f"{pick(values) * scale:,.{digits}f}" for pick in (statistics.median, min, max))
    return f"{median} ({least} to {most})"
