"""Runs git on a bare repository of Wakeful's own, where no hook and no one else's setting applies."""

import asyncio
import re
from asyncio.subprocess import PIPE
from collections.abc import Mapping
from pathlib import Path

from wakeful.errors import WakefulError
from wakeful.processes import child, plain_environment

SECONDS = 300


class GitFailed(WakefulError):
    def __init__(self, said: str, status: int = 0, output: bytes = b"") -> None:
        super().__init__(said)
        self.status = status
        self.output = output


async def run_git(
    folder: Path, *arguments: str, given: bytes = b"", environment: Mapping[str, str] | None = None
) -> bytes:
    """What it printed. `given` is its input."""
    whole = {
        **plain_environment("SSH_AUTH_SOCK"),
        "GIT_DIR": str(folder),
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        "LC_ALL": "C",
        **(environment or {}),
    }
    command = ["git", "-c", "core.hooksPath=/dev/null", *arguments]
    try:
        async with asyncio.timeout(SECONDS), child(command, whole, stdin=PIPE, stderr=PIPE) as git:
            output, said = await git.communicate(given)
    except TimeoutError:
        raise GitFailed(f"git took more than {SECONDS} seconds.") from None
    except OSError as error:
        raise GitFailed(f"git could not be started: {error.strerror}.") from None
    if git.returncode:
        words = " ".join(said.decode(errors="replace").split())
        raise GitFailed(re.sub(r"\w+://[^\s']+", "the address", words)[:1000], git.returncode, output)
    return output
