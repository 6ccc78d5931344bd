"""The scratch copy of a project's repository.

Wakeful fetches into a bare mirror, which the sandbox can only read, and the sandbox clones that itself.
So git never runs out here on a folder that a command could have written, and no remote is ever stored.
"""

import asyncio
import re
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from wakeful.errors import WakefulError
from wakeful.projects.secrets import digest
from wakeful.tools.extensions.commands import remove
from wakeful.tools.extensions.processes import child, last_words, plain_environment
from wakeful.tools.extensions.sandbox import ORIGIN, SCRATCH

SECONDS = 120
FRESH_SECONDS = 60
COMMITS = 50

_COPY, _MIRROR = "repository", "repository.git"
_SETTINGS = "[safe]\ndirectory = *\n[user]\nname = Agent\nemail = agent@computer.invalid\n"
CLONE = f"[ -e {_COPY} ] || git clone --quiet --no-local /{ORIGIN}/{_MIRROR} {_COPY}; "


def local_path(address: str) -> Path | None:
    """None for an address on another machine."""
    if address.startswith("file://"):
        return Path(unquote(urlsplit(address).path)).resolve()
    return None if re.match(r"[^/]+:", address) else Path(address).expanduser().resolve()


def forget_another(folder: Path, address: str, branch: str) -> None:
    """Removes the copies of a repository that is no longer the project's."""
    note, source = folder / "source", digest(f"{address} {branch}")
    if note.exists() and note.read_text() != source:
        for path in (folder / "fetched", folder / ORIGIN / _MIRROR, folder / SCRATCH / _COPY):
            remove(path)
    note.write_text(source)


def has_mirror(folder: Path) -> bool:
    return (folder / "fetched").exists()


async def update_mirror(folder: Path, address: str, branch: str, data: Path) -> None:
    stamp, mirror, path = folder / "fetched", folder / ORIGIN / _MIRROR, local_path(address)
    if has_mirror(folder) and time.time() - stamp.stat().st_mtime < FRESH_SECONDS:
        return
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
    stamp.touch()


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
