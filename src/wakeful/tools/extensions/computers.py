"""Each agent's computer: a folder that lasts between commands, and goes with the agent."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import sqlalchemy as sa

from wakeful.chats.skills import all_files_of
from wakeful.errors import WakefulError
from wakeful.projects.repository.mirrors import Mirrors
from wakeful.projects.repository.remotes import local_path
from wakeful.store.database import Database
from wakeful.store.tables import agents, projects
from wakeful.store.transactions import Reader, Row
from wakeful.tools.extensions import repositories, sandbox
from wakeful.tools.extensions.commands import remove, run_command

AT_ONCE = 4


class Computers:
    def __init__(self, db: Database, data: Path, mirrors: Mirrors) -> None:
        self._db = db
        self._mirrors = mirrors
        self._data = data.resolve()
        self._folder = self._data / "computers"
        self._in_use = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def run(self, agent: Row, command: str) -> str:
        """An agent's commands run one at a time, so none is at work while its folder is prepared."""
        folder, note = self._folder / agent.id, ""
        async with self._in_use[agent.id], self._slots:
            project = await self._db.read(Reader.get, projects, agent.project_id)
            await asyncio.to_thread(_prepare, folder, await self._db.read(all_files_of, agent.id))
            await asyncio.to_thread(repositories.forget_another, folder, project)
            private = [self._data]
            if project.repository:
                private += filter(None, [local_path(project.repository)])
                try:
                    await repositories.update_origin(folder, project, self._mirrors)
                except WakefulError as error:
                    note = f"[The project's repository could not be fetched. {error}]\n"
            clone = repositories.CLONE if repositories.has_origin(folder) else ""
            return note + await run_command(folder, clone + command, private)

    async def remove_abandoned(self) -> None:
        names = [folder.name for folder in self._folder.glob("agt_*")]
        for name in set(names) - await self._db.read(_existing, names) if names else ():
            await asyncio.to_thread(remove, self._folder / name)
            self._in_use.pop(name, None)


def _existing(db: Reader, agent_ids: list[str]) -> set[str]:
    return {row.id for row in db.all_in(sa.select(agents.c.id), agents.c.id, agent_ids)}


def _prepare(folder: Path, skill_files: Mapping[str, str]) -> None:
    skills = folder / sandbox.SKILLS
    remove(skills)
    sandbox.lay_out(folder)
    for path, text in skill_files.items():
        (skills / path).parent.mkdir(parents=True, exist_ok=True)
        (skills / path).write_bytes(text.encode())
    for made in skills.rglob("*"):
        made.chmod(0o755)
