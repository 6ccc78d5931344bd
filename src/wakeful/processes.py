"""Child processes that outlive neither their use nor Wakeful."""

import asyncio
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

_HARMLESS = ("HOME", "LANG", "LOGNAME", "PATH", "TMPDIR", "USER")
# Its input ends when Wakeful does, even by SIGKILL.
_WARDEN = 'read _; kill -s KILL -- "-$0"'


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
    started = [process]
    try:
        warden = await asyncio.create_subprocess_exec(
            "/bin/sh", "-c", _WARDEN, str(process.pid), env={}, stdin=PIPE, start_new_session=True
        )
        started.append(warden)
        yield process
    finally:
        for one in started:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(one.pid, signal.SIGKILL)
        # A daemon that has left the group can hold the pipes open for ever.
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await asyncio.gather(*map(_reap, started))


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
