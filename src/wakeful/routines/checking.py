"""The first step of a run: its checks, compared with the routine's last snapshot."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

from wakeful.chats.live import LiveTurn
from wakeful.chats.steps import Step, record_step
from wakeful.chats.turns import Turn, note_progress
from wakeful.checks.apart import inspect_apart
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.fetch.network import require_network
from wakeful.prose import counted
from wakeful.routines.inspections import load_difference, load_snapshot, save_inspection
from wakeful.routines.reports import tally
from wakeful.routines.sites import SiteAccess, load_site
from wakeful.store.database import Database
from wakeful.store.transactions import Transaction

CRAWLS_AT_ONCE = 2


class Checking:
    def __init__(self, db: Database, access: SiteAccess) -> None:
        self._db = db
        self._access = access
        self._crawls = asyncio.Semaphore(CRAWLS_AT_ONCE)
        self._sites: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def find(self, live: LiveTurn, checks: Sequence[str]) -> Difference:
        """A run that resumes gets what it found before, and does not crawl again."""
        turn = live.turn
        if found := await self._db.read(load_difference, turn.id):
            return found
        site = await self._db.read(load_site, turn.project_id, self._access)
        require_network(site.url)
        previous = await self._db.read(load_snapshot, turn.thread_id, site.url)
        async with self._showing_progress(turn) as progress, self._a_crawl(live):
            started_at = self._db.clock()
            found, snapshot = await inspect_apart(site, checks, previous, progress.update)
        await self._db.write(_record, turn, checks, site.url, found, snapshot, started_at)
        return found

    async def once(self, project_id: str, checks: Sequence[str], known: Sequence[Finding] = ()) -> Difference:
        """Outside any routine, so every finding but the `known` is new, and nothing is stored."""
        site = await self._db.read(load_site, project_id, self._access)
        require_network(site.url)
        previous = Snapshot(url=site.url).holding(known)
        async with self._sites[project_id], self._crawls:
            return (await inspect_apart(site, checks, previous, lambda _done, _known: None))[0]

    @asynccontextmanager
    async def _a_crawl(self, live: LiveTurn) -> AsyncIterator[None]:
        """A project has one at a time, so that a slow site leaves room for the others."""
        async with AsyncExitStack() as held:
            with live.off_the_clock():
                await held.enter_async_context(self._sites[live.turn.project_id])
                await held.enter_async_context(self._crawls)
            yield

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
    site_url: str,
    found: Difference,
    snapshot: Snapshot,
    started_at: datetime,
) -> None:
    name = ", ".join(checks)
    step = Step(
        kind="check", name=name, input=site_url, output=tally(found), started_at=started_at, ended_at=tx.now
    )
    record_step(tx, turn, "checks", step)
    save_inspection(tx, turn.id, site_url, found, snapshot)
    note_progress(tx, turn, None)
