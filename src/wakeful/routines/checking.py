"""The first step of a run: its checks, compared with the routine's last snapshot."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

from pydantic import JsonValue

from wakeful.chats.live import LiveTurn
from wakeful.chats.steps import Step, record_step
from wakeful.chats.turns import Turn, note_progress
from wakeful.checks.comparison import with_verdicts
from wakeful.checks.findings import Finding
from wakeful.checks.orders import Result, Wish
from wakeful.checks.registry import on_the_site
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.checks.verdicts import Verdict
from wakeful.fetch.network import require_network
from wakeful.fetch.urls import site_url
from wakeful.prose import counted
from wakeful.routines.crawls import Crawls
from wakeful.routines.findings.dismissals import dismissed_ids, without
from wakeful.routines.findings.occurrences import Occurrence, occurrences_of, save_occurrences
from wakeful.routines.findings.outages import told_once
from wakeful.routines.inspections import load_difference, load_snapshot, save_inspection
from wakeful.routines.reports import tally
from wakeful.routines.sites import SiteAccess, load_site
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader, Transaction

ProjectCheck = Callable[[Turn, JsonValue], Awaitable[Verdict]]
"""A check that needs the project and no crawl. It is given what it kept last time."""


class Checking:
    def __init__(
        self, db: Database, access: SiteAccess, crawls: Crawls, of_the_project: Mapping[str, ProjectCheck]
    ) -> None:
        self._db = db
        self._access = access
        self._crawls = crawls
        self._of_the_project = of_the_project

    async def find(self, live: LiveTurn, checks: Sequence[str]) -> Difference:
        """A run that resumes gets what it found before, and does not crawl again."""
        turn = live.turn
        if found := await self._db.read(load_difference, turn.id):
            return found
        project = await self._db.read(Reader.get, projects, turn.project_id)
        url = site_url(project.site_url) if project.site_url else ""
        previous = await self._db.read(load_snapshot, turn.thread_id, url) or Snapshot(url=url)
        started_at = self._db.clock()
        result = Difference(), Snapshot(url=url)
        if names := on_the_site(checks):
            site, wish = await self._site(turn.project_id), Wish(names=names, previous=previous)
            async with self._showing_progress(turn) as progress:
                result = await self._crawls.for_run(turn, site, wish, live.off_the_clock, progress.update)
        found, snapshot = await self._with_the_others(turn, checks, previous, result)
        seen = await asyncio.to_thread(occurrences_of, found, snapshot)
        found = without(found, await self._db.read(dismissed_ids, turn.project_id))
        return await self._db.write(_record, turn, checks, (found, snapshot), seen, started_at)

    async def once(
        self,
        project_id: str,
        checks: Sequence[str],
        known: Sequence[Finding] = (),
        memory: Mapping[str, str] | None = None,
    ) -> Difference:
        """Checks of the site, outside any routine. All but the `known` is new, and nothing is stored."""
        site = await self._site(project_id)
        wish = Wish(
            names=list(checks), previous=Snapshot(url=site.url, memory=dict(memory or {})).holding(known)
        )
        found, _ = await self._crawls.once(project_id, site, wish)
        return without(found, await self._db.read(dismissed_ids, project_id) - {one.id for one in known})

    async def _site(self, project_id: str) -> Site:
        site = await self._db.read(load_site, project_id, self._access)
        require_network(site.url)
        return site

    async def _with_the_others(
        self, turn: Turn, checks: Sequence[str], previous: Snapshot, result: Result
    ) -> Result:
        verdicts = {
            name: await self._of_the_project[name](turn, previous.remembered(name))
            for name in checks
            if name in self._of_the_project
        }
        return with_verdicts(previous, result, verdicts) if verdicts else result

    @asynccontextmanager
    async def _showing_progress(self, turn: Turn) -> AsyncIterator["_Progress"]:
        progress = _Progress()

        async def show() -> None:
            shown = None
            while True:
                await asyncio.sleep(1)
                if shown != progress.note:
                    shown = progress.note
                    await self._db.write(note_progress, turn, shown)

        showing = asyncio.create_task(show())
        try:
            yield progress
        finally:
            showing.cancel()


class _Progress:
    note = "Waiting to crawl the site…"

    def update(self, done: int, known: int) -> None:
        self.note = f"Checked {done:,} of {counted(known, 'address', 'addresses')}…"


def _record(
    tx: Transaction,
    turn: Turn,
    checks: Sequence[str],
    result: Result,
    seen: Sequence[Occurrence],
    started_at: datetime,
) -> Difference:
    tx.lock_project(turn.project_id)
    found, snapshot = told_once(tx, turn, result)
    name, site_url = ", ".join(checks), snapshot.url
    open_ids = {finding.id for finding, _ in snapshot.open}
    seen = [one for one in seen if one.finding.id in open_ids or not one.is_verified]
    step = Step(
        kind="check", name=name, input=site_url, output=tally(found), started_at=started_at, ended_at=tx.now
    )
    record_step(tx, turn, "checks", step)
    save_inspection(tx, turn.id, site_url, found, snapshot)
    save_occurrences(tx, turn, site_url, seen)
    note_progress(tx, turn, None)
    return found
