"""Child processes that outlive neither their use nor Wakeful."""

import asyncio
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from subprocess import CompletedProcess, Popen

_HARMLESS = ("HOME", "LANG", "LOGNAME", "PATH", "TMPDIR", "USER")
# Its input ends when Wakeful does, even by SIGKILL.
_WARDEN = 'read _; kill -s KILL -- "-$0"'
# A daemon that has left the group can hold the pipes open for ever.
_PIPES_SECONDS = 2


def plain_environment(*more: str) -> dict[str, str]:
    """What a program needs of Wakeful's environment, which also holds keys."""
    return {name: os.environ[name] for name in (*_HARMLESS, *more) if name in os.environ}


@asynccontextmanager
async def child(
    command: Sequence[str], environment: Mapping[str, str], *, stdin: int = DEVNULL, stderr: int = STDOUT
) -> AsyncIterator[Process]:
    """On leaving, it is killed with all that it started. Raises `OSError` if it cannot start."""
    process = await asyncio.create_subprocess_exec(
        *command, env=environment, stdin=stdin, stdout=PIPE, stderr=stderr, start_new_session=True
    )
    try:
        with _killed_afterwards(process.pid):
            yield process
    finally:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PIPES_SECONDS):
                await _reap(process)


async def run_to_its_end(
    command: Sequence[str], environment: Mapping[str, str], given: bytes = b""
) -> CompletedProcess[bytes]:
    """As `child`, for what is run often: the event loop's own fork stalls it for some 25 ms."""
    process = Popen(command, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
    # A thread of its own, since slow hosts would use up the shared ones.
    thread = ThreadPoolExecutor(1)
    ended = asyncio.wrap_future(thread.submit(process.communicate, given))
    thread.shutdown(wait=False)
    try:
        with _killed_afterwards(process.pid):
            output, said = await asyncio.shield(ended)
    finally:
        await asyncio.wait([ended], timeout=_PIPES_SECONDS)
    return CompletedProcess(command, process.returncode, output, said)


@contextmanager
def _killed_afterwards(group: int) -> Iterator[None]:
    try:
        with Popen(
            ["/bin/sh", "-c", _WARDEN, str(group)], env={}, stdin=PIPE, start_new_session=True
        ) as warden:
            try:
                yield
            finally:
                warden.kill()
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


async def _reap(process: Process) -> None:
    if process.stdin:
        process.stdin.close()
    await asyncio.gather(last_words(process.stdout), last_words(process.stderr))
    await process.wait()


async def last_words(stream: asyncio.StreamReader | None) -> str:
    """Reads a stream to its end, and keeps only that."""
    kept = b""
    while stream and (chunk := await stream.read(65_536)):
        kept = (kept + chunk)[-20_000:]
    return kept.decode(errors="replace").strip()
