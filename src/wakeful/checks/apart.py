"""An inspection in a process of its own.

The server then keeps none of the memory that a large site takes, and no page, however it is built, can
hold up its requests. The child reads one order from its input, and writes a line for each piece of news.
"""

import asyncio
import gc
import os
import signal
import sys
import threading
from contextlib import suppress

from wakeful.checks.orders import Order, Result
from wakeful.checks.progress import OnProgress
from wakeful.errors import Offline, WakefulError
from wakeful.shapes import Shape

_LONGEST_LINE = 2**30


class _News(Shape):
    progress: tuple[int, int] | None = None
    results: list[Result] | None = None
    error: str | None = None
    offline: bool = False


async def inspect_apart(order: Order, on_progress: OnProgress) -> list[Result]:
    """As `inspect_together`. Cancelling it returns only once the process is gone."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_LONGEST_LINE,
        # Ctrl+C is for the server, which leaves the run to be resumed.
        start_new_session=True,
    )
    try:
        assert child.stdin and child.stdout
        child.stdin.write(_line(order))
        while (line := await child.stdout.readline()).endswith(b"\n"):
            news = _News.model_validate_json(line)
            if news.results:
                return news.results
            if news.error:
                raise (Offline if news.offline else WakefulError)(news.error)
            if news.progress:
                on_progress(*news.progress)
        raise WakefulError(
            f"The checks stopped without a result (exit status {await child.wait()}). "
            "The machine may have run out of memory, or the server's log may say why."
        )
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


def _line(message: Shape) -> bytes:
    return message.model_dump_json().encode() + b"\n"


def _tell(news: _News) -> None:
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(_line(news))
        sys.stdout.buffer.flush()


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main() -> None:
    # A service manager signals every process, and only the server knows how to stop a run.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    gc.set_threshold(200_000)
    from wakeful.checks.inspect import inspect_together, run_to_its_end

    order = Order.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    inspection = inspect_together(order, lambda *counts: _tell(_News(progress=counts)))
    try:
        _tell(_News(results=run_to_its_end(inspection)))
    except WakefulError as error:
        _tell(_News(error=str(error), offline=isinstance(error, Offline)))


if __name__ == "__main__":
    _main()
