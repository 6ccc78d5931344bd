"""Each project's repository has a bare mirror in the data folder, where git reads and commits."""

import asyncio
import re
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from wakeful.errors import WakefulError
from wakeful.projects.repository.causes import no_such_branch
from wakeful.projects.repository.credentials import load_credentials, with_credentials
from wakeful.projects.repository.git import GitFailed, run_git
from wakeful.projects.repository.reaching import KEY_PREFIX, Reach
from wakeful.projects.repository.remotes import Remote, remote_at
from wakeful.projects.secrets import Vault
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader, Row

MAIN = "refs/heads/main"
"""The project's main branch as last fetched, whatever it is called over there."""
FETCH_OPTIONS = ("--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow")


@dataclass(frozen=True)
class Branches:
    tips: dict[str, str]
    """Commits by branch."""
    default: str | None


@dataclass(frozen=True)
class Mirror:
    folder: Path
    remote: Remote
    _reach: Reach

    async def git(
        self, *arguments: str, given: bytes = b"", environment: Mapping[str, str] | None = None
    ) -> bytes:
        return await run_git(self.folder, *arguments, given=given, environment=environment)

    async def reach(self, command: str, *options: str, refs: tuple[str, ...] = ()) -> bytes:
        """Runs `fetch`, `push` or `ls-remote` against the repository, with its credentials."""
        return await self._reach(self.folder, self.remote, command, options, refs)

    async def branches(self) -> Branches:
        """As they are over there now."""
        answer = await self.reach("ls-remote", "--symref", refs=("HEAD", "refs/heads/*"))
        text = answer.decode(errors="replace")
        tips = {name: tip for tip, name in re.findall(r"^([0-9a-f]+)\trefs/heads/(.+)$", text, re.M)}
        default = re.search(r"^ref: refs/heads/(.+)\tHEAD$", text, re.M)
        return Branches(tips, default[1] if default else None)

    async def fetch(self) -> str:
        """Brings `MAIN` up to date, and gives its commit."""
        # Asking first finds out a silent host in seconds, where a fetch must be given minutes.
        branch, tips = self.remote.branch, (await self.branches()).tips
        if branch not in tips:
            raise GitFailed(no_such_branch(branch, tips))
        await self.reach("fetch", *FETCH_OPTIONS, refs=(f"+refs/heads/{branch}:{MAIN}",))
        return (await self.git("rev-parse", MAIN)).decode().strip()


class Mirrors:
    def __init__(self, db: Database, data: Path, vault: Vault, allow_private: Collection[str]) -> None:
        self._db = db
        self._vault = vault
        self._reach = Reach(data.resolve(), allow_private)
        self._folder = self._reach.home
        self._in_use = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        for left_by_a_kill in self._folder.glob(f"{KEY_PREFIX}*"):
            left_by_a_kill.unlink()

    @asynccontextmanager
    async def opened(self, project: Row) -> AsyncIterator[Mirror]:
        """One user at a time. It has not been fetched."""
        if not project.repository:
            raise WakefulError("The project has no repository. Connect one under Sources.")
        stored = await self._db.read(load_credentials, project.id)
        remote = with_credentials(remote_at(project.repository, project.main_branch), stored, self._vault)
        name = _name(project.id)
        async with self._in_use[name]:
            mirror = Mirror(self._folder / name, remote, self._reach)
            if not await asyncio.to_thread(_tidied_and_whole, mirror.folder):
                await mirror.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
            yield mirror

    async def branches_at(self, remote: Remote) -> Branches:
        """Of a repository that need not be any project's yet."""
        return await Mirror(self._folder / "none", remote, self._reach).branches()

    async def remove_abandoned(self) -> None:
        """Those of deleted projects, and of repositories that are no longer connected."""
        present = {folder.name for folder in self._folder.glob("*.git")}
        for name in present - await self._db.read(_wanted) if present else ():
            if not self._in_use[name].locked():
                async with self._in_use[name]:
                    await asyncio.to_thread(shutil.rmtree, self._folder / name, ignore_errors=True)


def _name(project_id: str) -> str:
    """It outlasts a change of address, since the changes that wait are nowhere else."""
    return f"{project_id}.git"


def _wanted(db: Reader) -> set[str]:
    return {
        _name(row.id) for row in db.all(sa.select(projects.c.id).where(projects.c.repository.is_not(None)))
    }


def _tidied_and_whole(folder: Path) -> bool:
    """No git is at work here, so a lock is one that a kill has left."""
    folder.mkdir(parents=True, exist_ok=True)
    for pattern in ("*.lock", "refs/**/*.lock", "objects/info/*.lock", "objects/pack/tmp_*"):
        for leftover in folder.glob(pattern):
            leftover.unlink()
    return (folder / "HEAD").exists() and (folder / "objects/pack").exists()
