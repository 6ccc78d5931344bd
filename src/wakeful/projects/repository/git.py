"""Runs git on a bare repository of Wakeful's own, where no hook and no one else's setting applies."""

import asyncio
import os
import re
from collections.abc import Mapping
from pathlib import Path

from wakeful.errors import WakefulError
from wakeful.processes import plain_environment, run_to_its_end

SECONDS = 300


class GitFailed(WakefulError):
    def __init__(self, said: str, status: int = 0, output: bytes = b"") -> None:
        super().__init__(said)
        self.status = status
        self.output = output


async def run_git(
    folder: Path,
    *arguments: str,
    given: bytes = b"",
    environment: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
) -> bytes:
    """What it printed. `given` is its input."""
    whole = {
        **plain_environment("GIT_SSL_CAINFO"),
        "GIT_DIR": str(folder),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        "LC_ALL": "C",
        **(environment or {}),
    }
    command = ["git", "-c", "core.hooksPath=/dev/null", "-c", "gc.autoDetach=false", *arguments]
    try:
        async with asyncio.timeout(seconds):
            git = await run_to_its_end(command, whole, given)
    except TimeoutError:
        raise GitFailed(f"git timed out after {seconds:g} seconds.") from None
    except OSError as error:
        raise GitFailed(f"git could not be started: {error.strerror}. Install it.") from None
    if git.returncode:
        words = " ".join(git.stderr.decode(errors="replace").split())
        raise GitFailed(re.sub(r"\w+://[^\s']+", "the address", words)[:1000], git.returncode, git.stdout)
    return git.stdout
