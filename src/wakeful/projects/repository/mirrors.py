"""Each project's repository has a bare mirror in the data folder, where git reads and commits."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from wakeful.errors import WakefulError
from wakeful.projects.repository.git import run_git
from wakeful.projects.repository.remotes import Remote, remote_of
from wakeful.projects.secrets import Vault
from wakeful.store.transactions import Row

MAIN = "refs/heads/main"
"""The project's main branch as last fetched, whatever it is called over there."""


@dataclass(frozen=True)
class Mirror:
    folder: Path
    remote: Remote

    async def git(
        self, *arguments: str, given: bytes = b"", environment: Mapping[str, str] | None = None
    ) -> bytes:
        return await run_git(self.folder, *arguments, given=given, environment=environment)

    async def reach(self, command: str, *options: str, refs: tuple[str, ...] = ()) -> bytes:
        """Runs `fetch`, `push` or `ls-remote` against the repository, with its credentials."""
        return await self.git(command, *options, "--", self.remote.address, *refs)

    async def fetch(self) -> str:
        """Brings `MAIN` up to date, and gives its commit."""
        await self.reach("fetch", "--quiet", "--no-tags", refs=(f"+refs/heads/{self.remote.branch}:{MAIN}",))
        return (await self.git("rev-parse", MAIN)).decode().strip()


class Mirrors:
    def __init__(self, data: Path, vault: Vault) -> None:
        self._folder = data.resolve() / "repositories"
        self._vault = vault
        self._in_use = defaultdict[str, asyncio.Lock](asyncio.Lock)

    @asynccontextmanager
    async def opened(self, project: Row) -> AsyncIterator[Mirror]:
        """One user at a time. It has not been fetched."""
        if not project.repository:
            raise WakefulError("The project has no repository. Connect one under Sources.")
        async with self._in_use[project.id]:
            mirror = Mirror(self._folder / f"{project.id}.git", remote_of(project, self._vault))
            if not (mirror.folder / "HEAD").exists():
                mirror.folder.mkdir(parents=True, exist_ok=True)
                await mirror.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
            yield mirror
