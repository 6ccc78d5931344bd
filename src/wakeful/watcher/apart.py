"""Parsing in worker processes, so that no page, however it is built, can hold up the app."""

import gc
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
from anyio import to_process

from wakeful.watcher.results import Failure

WORKERS = 2
SECONDS = 30

Ts = TypeVarTuple("Ts")
T = TypeVar("T")


class Apart:
    """A worker starts when it is first needed, and one that overruns is killed."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        # Taken before the clock starts, so that waiting for a worker is not held against a page.
        self._workers = anyio.Semaphore(WORKERS, fast_acquire=True)

    async def __call__(self, function: Callable[[*Ts], T], *args: *Ts) -> T:
        async with self._workers:
            try:
                with anyio.fail_after(self._seconds):
                    return await to_process.run_sync(_call, function, args, cancellable=True)
            except TimeoutError:
                raise Failure("error", f"Reading the page took more than {self._seconds:g} s.") from None
            except anyio.BrokenWorkerProcess:
                reason = "The process that read the page stopped. The machine may have run out of memory."
                raise Failure("error", reason) from None


def _call(function: Callable[[*Ts], T], args: tuple[*Ts]) -> T:
    # Reading makes an object for each node, and nearly all go without the collector's help.
    gc.set_threshold(200_000)
    return function(*args)
