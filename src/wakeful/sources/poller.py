"""Asks each polled source for news when it is due, or when someone wants it now."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from wakeful.changes.authorship import PUBLISHES
from wakeful.changes.changes import waits_for_a_merge
from wakeful.errors import DatabaseUnavailable, NotFound, Offline, WakefulError
from wakeful.sources import polls
from wakeful.sources.looks import Look, PolledSource, ToldElsewhere
from wakeful.sources.polls import Poll
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader
from wakeful.triggers.events import Event

AT_ONCE = 8
CATCH_UP_SECONDS = 1.5
"""A hook's sender may give up after 2."""

log = logging.getLogger(__name__)


class Poller:
    def __init__(self, db: Database, sources: Sequence[PolledSource]) -> None:
        self._db = db
        self._sources = {source.name: source for source in sources}
        self._looking = defaultdict[tuple[str, str], asyncio.Lock](asyncio.Lock)
        self._waiting: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def sweep(self) -> None:
        for project_id, name in await self._db.read(polls.due, list(self._sources.values())):
            if not self._looking[project_id, name].locked():
                self.soon(project_id, name)

    def soon(self, project_id: str, name: str) -> asyncio.Task[None]:
        """Any number of calls during one look lead to one more."""
        if (project_id, name) not in self._waiting:
            task = self._waiting[project_id, name] = asyncio.create_task(self._in_its_turn(project_id, name))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return self._waiting[project_id, name]

    async def sync(self, project_id: str) -> list[Poll]:
        """Returns once the events are stored."""
        for name, source in self._sources.items():
            async with self._looking[project_id, name]:
                await self._look(project_id, source)
        return await self.polls(project_id)

    async def catch_up_before(self, project_id: str, arrived: Sequence[Event]) -> None:
        """A publish is known for a routine's only if the merge that it brings out is told first."""
        if any(event.on in PUBLISHES for event in arrived) and await self._db.read(
            waits_for_a_merge, project_id
        ):
            await asyncio.wait([self.soon(project_id, "git")], timeout=CATCH_UP_SECONDS)

    async def polls(self, project_id: str) -> list[Poll]:
        return await self._db.read(polls.list_polls, project_id, list(self._sources.values()))

    async def _in_its_turn(self, project_id: str, name: str) -> None:
        async with self._looking[project_id, name], self._slots:
            del self._waiting[project_id, name]
            # The project may have been deleted. The next sweep tells of a database that is away.
            with suppress(NotFound, DatabaseUnavailable):
                await self._look(project_id, self._sources[name])

    async def _look(self, project_id: str, source: PolledSource) -> None:
        project = await self._db.read(Reader.get, projects, project_id)
        subject = source.subject(project)
        if subject is None:
            await self._db.write(polls.forget_trouble, project_id, source)
            return
        last = await self._db.read(polls.last_poll, project_id, source.name, subject)
        started_at = self._db.clock()
        seen: Look | WakefulError
        try:
            seen = await source.look(project, last.state if last else None)
            await self.catch_up_before(project_id, seen.events)
            await self._db.write(polls.save_look, project_id, source, subject, last, seen, started_at)
            return
        except (NotFound, DatabaseUnavailable):
            raise
        except WakefulError as error:
            seen = error
        except Exception:
            log.exception("Polling %s for %s met a fault in Wakeful.", source.name, project_id)
            seen = WakefulError("This met a fault in Wakeful. The server's log has it.")
        counts = not isinstance(seen, Offline | ToldElsewhere)
        await self._db.write(polls.save_trouble, project_id, source, subject, last, str(seen), counts)
