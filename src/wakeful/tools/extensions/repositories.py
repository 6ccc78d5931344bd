"""The scratch copy of a project's repository.

Wakeful copies its mirror's main branch into a bare repository that the sandbox can only read, and the sandbox
clones that itself. So git never runs out here on a folder that a command could have written.
"""

import asyncio
import time
from pathlib import Path

from wakeful.errors import WakefulError
from wakeful.projects.repository.git import run_git
from wakeful.projects.repository.mirrors import FETCH_OPTIONS, MAIN, Mirrors
from wakeful.projects.secrets import digest
from wakeful.store.transactions import Row
from wakeful.tools.extensions.commands import remove
from wakeful.tools.extensions.sandbox import ORIGIN, SCRATCH

FRESH_SECONDS = 60
COMMITS = 50

_COPY, _BARE = "repository", "repository.git"
_TRIED, _FETCHED = "tried", "fetched"
_SETTINGS = "[safe]\ndirectory = *\n[user]\nname = Agent\nemail = agent@computer.invalid\n"
CLONE = f"[ -e {_COPY} ] || git clone --quiet --no-local /{ORIGIN}/{_BARE} {_COPY}; "


def forget_another(folder: Path, project: Row) -> None:
    """Removes the copies of a repository that is no longer the project's."""
    note, source = folder / "source", digest(f"{project.repository} {project.main_branch}")
    if note.exists() and note.read_text() != source:
        for path in (_TRIED, _FETCHED, f"{ORIGIN}/{_BARE}", f"{SCRATCH}/{_COPY}"):
            remove(folder / path)
    note.write_text(source)


def has_origin(folder: Path) -> bool:
    return (folder / _FETCHED).exists()


async def update_origin(folder: Path, project: Row, mirrors: Mirrors) -> None:
    """A failure also counts as a try, so that a host that hangs does not hold up every command."""
    tried = folder / _TRIED
    if tried.exists() and time.time() - tried.stat().st_mtime < FRESH_SECONDS:
        return
    try:
        await _fetch(folder, project, mirrors)
    except WakefulError:
        tried.touch()
        raise
    (folder / _FETCHED).touch()
    tried.touch()


async def _fetch(folder: Path, project: Row, mirrors: Mirrors) -> None:
    bare, branch = folder / ORIGIN / _BARE, project.main_branch
    settings = folder / ORIGIN / "gitconfig"
    settings.write_text(_SETTINGS)
    settings.chmod(0o644)
    if not has_origin(folder):
        await asyncio.to_thread(remove, bare)
        await run_git(bare, "init", "--bare", "--template=", "--shared=0644", f"--initial-branch={branch}")
    async with mirrors.opened(project) as mirror:
        await mirror.fetch()
        source = (str(mirror.folder), f"+{MAIN}:refs/heads/{branch}")
        await run_git(bare, "fetch", *FETCH_OPTIONS, f"--depth={COMMITS}", "--", *source)
