"""Checks pages: those that are due, a host at a time, and any that a person asks for."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from pydantic import Field

from wakeful.errors import Conflict, DatabaseUnavailable, Invalid, Offline
from wakeful.fetch.client import FetchError
from wakeful.fetch.network import is_offline, is_on_loopback
from wakeful.fetch.urls import site_url
from wakeful.shapes import Shape
from wakeful.store.database import Database
from wakeful.store.group_commit import GroupCommit
from wakeful.store.tables import watches
from wakeful.store.transactions import Reader
from wakeful.watcher.checking import Check, Checker
from wakeful.watcher.examining import Baselines
from wakeful.watcher.leases import BATCH, due_hosts, end_all_leases, give_back, lease_pages
from wakeful.watcher.pages import WatchedPage, allowed_host_for, load_with_baselines
from wakeful.watcher.recording import record_checks
from wakeful.watcher.results import Failure, Result
from wakeful.watcher.visits import Visit
from wakeful.watcher.watches import Keeping, NewWatch, Watch, create_watch, get_watch

log = logging.getLogger(__name__)

HOSTS_AT_ONCE = 24
_FIRST_CONTACT_SECONDS = 5


class Checked(Shape):
    result: Result
    reason: str | None = Field(description="Why the check failed, or which parts of a list did.")
    event: dict[str, Any] | None


class Watcher:
    def __init__(self, db: Database, checker: Checker) -> None:
        self.keeping = Keeping(checker.vault, checker.ways.allow_private)
        self.apart = checker.apart
        self._db = db
        self._checker = checker
        self.manners = checker.ways.manners
        self._at_once = GroupCommit(db, record_checks)
        self._in_bulk = GroupCommit(db, record_checks, linger=0.25)
        self._slots = asyncio.Semaphore(HOSTS_AT_ONCE)
        self._hosts: dict[str, asyncio.Task[None]] = {}
        self._page_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        await self._db.write(end_all_leases)
        try:
            yield
        finally:
            tasks = list(self._hosts.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def add(self, project_id: str, new: NewWatch) -> Watch:
        is_forbidden = not new.paused and await self._is_forbidden(project_id, new)
        watch = await self._db.write(create_watch, self.keeping, project_id, new)
        if not is_forbidden:
            return watch
        # So that the answer says so. It fetches nothing but robots.txt.
        await self.check_now(watch.id)
        return await self._db.read(get_watch, watch.id)

    async def check_now(self, watch_id: str) -> Checked:
        watch = await self._db.read(Reader.get, watches, watch_id)
        async with self._lock_of(watch.page_id):
            check = await self._check(watch.page_id, by_hand=watch_id)
            told = (await self._at_once.submit("checks", check)).get(watch_id) if check else None
        if told is None:
            raise Conflict("The watch was edited or deleted during the check. Check again.")
        return Checked(result=told.result, reason=told.reason, event=told.event and told.event.to_json())

    async def sweep(self) -> None:
        hosts = [host for host in await self._db.read(due_hosts) if host not in self._hosts]
        if hosts and is_offline():
            hosts = [host for host in hosts if is_on_loopback(f"http://{host}/")]
        for host in hosts:
            if host not in self._hosts and not self.manners.is_resting(host):
                self._hosts[host] = asyncio.create_task(self._serve(host))

    async def settled(self) -> None:
        """Returns once the checks that are under way have ended."""
        if self._hosts:
            await asyncio.wait(list(self._hosts.values()))

    async def _is_forbidden(self, project_id: str, new: NewWatch) -> bool:
        """By robots.txt. A site that does not answer now is left to the first check."""
        allowed_host = await self._db.read(allowed_host_for, project_id, new.spec.url)
        visit = Visit(self._checker.ways, new.spec, allowed_host, by_hand=True)
        try:
            async with asyncio.timeout(_FIRST_CONTACT_SECONDS):
                await visit.ask_leave(site_url(new.spec.url))
        except FetchError as error:
            if error.cause == "private":
                raise Invalid(str(error), field="spec.url") from None
        except (Failure, TimeoutError) as failure:
            return isinstance(failure, Failure) and failure.result == "disallowed"
        return False

    async def _serve(self, host: str) -> None:
        try:
            # The leases of a batch that is cut short run out, and its pages are then due again.
            with suppress(Offline, DatabaseUnavailable):
                while await self._check_a_batch(host):
                    pass
        except Exception:
            log.exception("Checking pages of %s met a fault in Wakeful.", host)
        finally:
            del self._hosts[host]

    async def _check_a_batch(self, host: str) -> bool:
        """Whether the host may have more. Each batch waits in line, so no host can keep the others out."""
        commits: list[asyncio.Task[object]] = []
        try:
            async with self._slots:
                page_ids = await self._db.write(lease_pages, host)
                for place, page_id in enumerate(page_ids):
                    if self.manners.is_resting(host):
                        await self._db.write(give_back, page_ids[place:])
                        return False
                    commits += await self._check_and_commit_soon(page_id)
        finally:
            await asyncio.gather(*commits)
        return len(page_ids) == BATCH

    async def _check_and_commit_soon(self, page_id: str) -> list[asyncio.Task[object]]:
        """The page stays locked until the commit, so that a check by hand begins from what this one found."""
        async with AsyncExitStack() as held:
            await held.enter_async_context(self._lock_of(page_id))
            if (check := await self._check(page_id)) is None:
                return []
            return [asyncio.create_task(self._commit(check, held.pop_all()))]

    async def _commit(self, check: Check, held: AsyncExitStack) -> object:
        async with held:
            return await self._in_bulk.submit("checks", check)

    def _lock_of(self, page_id: str) -> asyncio.Lock:
        return self._page_locks.setdefault(page_id, asyncio.Lock())

    async def _check(self, page_id: str, by_hand: str | None = None) -> Check | None:
        if (loaded := await self._db.read(load_with_baselines, page_id, by_hand)) is None:
            return None
        page, baselines = loaded
        if not by_hand and (page.row.due_at is None or page.row.due_at > self._db.clock()):
            # It was paused, or checked by hand, since it was leased.
            await self._db.write(give_back, [page_id])
            return None
        return await self._look_at(page, baselines)

    async def _look_at(self, page: WatchedPage, baselines: Baselines) -> Check:
        try:
            return await self._checker.check(page, baselines)
        except (Offline, DatabaseUnavailable):
            raise
        except Exception:
            log.exception("Checking %s met a fault in Wakeful.", page.watches[0].id)
            return Check(page, Failure("error", "The check met a fault in Wakeful. The log has the details."))
