"""The scratch copy of a project's repository.

Wakeful fetches into a bare mirror, which the sandbox can only read, and the sandbox clones that itself.
So git never runs out here on a folder that a command could have written, and no remote is ever stored.
"""

import asyncio
import os
import re
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from wakeful.errors import WakefulError
from wakeful.processes import child, last_words, plain_environment
from wakeful.projects.secrets import digest
from wakeful.tools.extensions.commands import remove
from wakeful.tools.extensions.sandbox import ORIGIN, SCRATCH

SECONDS = 120
FRESH_SECONDS = 60
COMMITS = 50

_COPY, _MIRROR = "repository", "repository.git"
_TRIED, _FETCHED = "tried", "fetched"
_SETTINGS = "[safe]\ndirectory = *\n[user]\nname = Agent\nemail = agent@computer.invalid\n"
CLONE = f"[ -e {_COPY} ] || git clone --quiet --no-local /{ORIGIN}/{_MIRROR} {_COPY}; "


def local_path(address: str) -> Path | None:
    """None for an address on another machine."""
    if address.startswith("file://"):
        return Path(unquote(urlsplit(address).path)).resolve()
    if re.match(r"[^/]+:", address):
        return None
    # pathlib would raise for a `~name` that is nobody's.
    return Path(os.path.expanduser(address)).resolve()  # noqa: PTH111


def forget_another(folder: Path, address: str, branch: str) -> None:
    """Removes the copies of a repository that is no longer the project's."""
    note, source = folder / "source", digest(f"{address} {branch}")
    if note.exists() and note.read_text() != source:
        for path in (_TRIED, _FETCHED, f"{ORIGIN}/{_MIRROR}", f"{SCRATCH}/{_COPY}"):
            remove(folder / path)
    note.write_text(source)


def has_mirror(folder: Path) -> bool:
    return (folder / _FETCHED).exists()


async def update_mirror(folder: Path, address: str, branch: str, data: Path) -> None:
    """A failure also counts as a try, so that a host that hangs does not hold up every command."""
    tried = folder / _TRIED
    if tried.exists() and time.time() - tried.stat().st_mtime < FRESH_SECONDS:
        return
    try:
        await _fetch(folder, address, branch, data)
    except WakefulError:
        tried.touch()
        raise
    (folder / _FETCHED).touch()
    tried.touch()


async def _fetch(folder: Path, address: str, branch: str, data: Path) -> None:
    mirror, path = folder / ORIGIN / _MIRROR, local_path(address)
    if path and path.is_relative_to(data):
        raise WakefulError("It lies in Wakeful's data folder.")
    settings = folder / ORIGIN / "gitconfig"
    settings.write_text(_SETTINGS)
    settings.chmod(0o644)
    if not has_mirror(folder):
        await asyncio.to_thread(remove, mirror)
        await _git(mirror, "init", "--bare", "--template=", "--shared=0644", f"--initial-branch={branch}")
    source, head = str(path or address), f"refs/heads/{branch}"
    fetch = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", f"--depth={COMMITS}", "--", source)
    try:
        await _git(mirror, *fetch, f"+{head}:{head}")
    except WakefulError as error:
        # The project's main branch is called "main" until someone says otherwise.
        if "couldn't find remote ref" not in str(error):
            raise WakefulError(str(error).replace(source, "the address")) from None
        await _git(mirror, *fetch, f"+HEAD:{head}")


async def _git(mirror: Path, *arguments: str) -> None:
    environment = plain_environment("SSH_AUTH_SOCK") | {
        "GIT_DIR": str(mirror),
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }
    try:
        async with asyncio.timeout(SECONDS), child(["git", *arguments], environment) as git:
            said = await last_words(git.stdout)
            status = await git.wait()
    except TimeoutError:
        raise WakefulError(f"git took more than {SECONDS} seconds.") from None
    except OSError as error:
        raise WakefulError(f"git could not be started: {error.strerror}.") from None
    if status:
        raise WakefulError(re.sub(r"\w+://[^\s']+", "the address", " ".join(said.split()))[:1000])
