"""The crawls of a server. Routines that wake together share one."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from wakeful.chats.turns import Turn
from wakeful.checks.apart import inspect_apart
from wakeful.checks.orders import Order, Result, Wish
from wakeful.checks.progress import OnProgress
from wakeful.checks.registry import CHECKS, on_the_site
from wakeful.checks.search.figures import Figures
from wakeful.checks.site import Site
from wakeful.routines.inspections import load_snapshot
from wakeful.routines.runs import Wake
from wakeful.store.database import Database
from wakeful.store.tables import inspections, runs, turns
from wakeful.store.transactions import Reader

AT_ONCE = 2
GATHERING_SECONDS = 0.3
"""Routines that wake together become runs within this time."""
FRESH_SECONDS = 3600

LoadFigures = Callable[[str, set[str]], Awaitable[Figures | None]]
"""A project's figures in search, for these checks."""


class _Share(NamedTuple):
    """What another run's crawl found for this one."""

    site: Site
    names: list[str]
    result: Result
    made_at: float


class Crawls:
    def __init__(self, db: Database, folder: Path, figures: LoadFigures) -> None:
        self._db = db
        self._folder = folder
        self._figures = figures
        self._slots = asyncio.Semaphore(AT_ONCE)
        # A project has one at a time, so that a slow site leaves room for the others.
        self._sites: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._shares: dict[str, _Share] = {}

    async def for_run(
        self,
        turn: Turn,
        site: Site,
        wish: Wish,
        waiting: Callable[[], AbstractContextManager[None]],
        on_progress: OnProgress,
    ) -> Result:
        """The first run to get here crawls for all that are awake. If it is cancelled, the next one does."""
        if result := self._take_share(turn.id, site, wish):
            return result
        async with AsyncExitStack() as held:
            with waiting():
                await held.enter_async_context(self._sites[turn.project_id])
                if result := self._take_share(turn.id, site, wish):
                    return result
                await held.enter_async_context(self._slots)
                await asyncio.sleep(GATHERING_SECONDS)
            others, after_publish = await self._db.read(_awake, turn, site.url, set(self._shares))
            order = Order(
                site=site,
                wishes=[wish, *others.values()],
                shelf=self._folder / turn.project_id,
                after_publish=after_publish,
            )
            own, *results = await self._inspect(turn.project_id, order, on_progress)
            for (run_id, other), result in zip(others.items(), results, strict=True):
                self._shares[run_id] = _Share(site, other.names, result, time.monotonic())
            return own

    async def once(self, project_id: str, site: Site, wish: Wish) -> Result:
        order = Order(site=site, wishes=[wish])
        async with self._sites[project_id], self._slots:
            return (await self._inspect(project_id, order, lambda _done, _known: None))[0]

    async def _inspect(self, project_id: str, order: Order, on_progress: OnProgress) -> list[Result]:
        if names := {name for wish in order.wishes for name in wish.names if CHECKS[name].uses_search}:
            site = replace(order.site, search=await self._figures(project_id, names))
            order = order.model_copy(update={"site": site})
        return await inspect_apart(order, on_progress)

    def _take_share(self, run_id: str, site: Site, wish: Wish) -> Result | None:
        oldest = time.monotonic() - FRESH_SECONDS
        self._shares = {id: share for id, share in self._shares.items() if share.made_at > oldest}
        share = self._shares.pop(run_id, None)
        return share.result if share and (share.site, share.names) == (site, wish.names) else None


def _awake(db: Reader, turn: Turn, site_url: str, served: set[str]) -> tuple[dict[str, Wish], bool]:
    """The other runs that are about to check the site, and whether a publish woke all of them."""
    rows = db.all(
        sa.select(*runs.c["id", "routine_id", "checks", "wake"])
        .join_from(turns, runs)
        .where(turns.c.project_id == turn.project_id, turns.c.floor.is_not(None))
        .where(turns.c.held_until.is_(None), ~sa.exists().where(inspections.c.run_id == runs.c.id))
    )
    checking = [row for row in rows if on_the_site(row.checks) and row.id not in served]
    others = {
        row.id: Wish(names=on_the_site(row.checks), previous=load_snapshot(db, row.routine_id, site_url))
        for row in checking
        if row.id != turn.id
    }
    return others, all(Wake.parse(row.wake).event_kinds == ["site.published"] for row in checking)
