"""The repository as a polled source."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from wakeful.changes.authorship import load_authors
from wakeful.projects.entries import Entry, load_entries
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import FETCH_OPTIONS, Mirror, Mirrors
from wakeful.prose import clipped, counted
from wakeful.routines.entries import stored_key
from wakeful.shapes import Shape
from wakeful.sources.git.ledger import News
from wakeful.sources.git.progress import Tips, read_progress
from wakeful.sources.git.stock import Stock, follow, take_stock, take_stock_in_shares
from wakeful.sources.looks import Look
from wakeful.sources.recording import record_baseline
from wakeful.store.database import Database
from wakeful.store.transactions import Row
from wakeful.triggers.entries import changed_fields
from wakeful.triggers.events import Event, parse_event
from wakeful.triggers.fields import MAX_NAME

MOST_NOTES = 20


class Seen(Shape):
    commit: str | None = None
    """None while the repository is empty."""
    branches: dict[str, str] = {}
    stock: Stock = Stock()


class GitSource:
    name = "git"
    title = "The repository"
    every = timedelta(minutes=1)

    def __init__(self, db: Database, mirrors: Mirrors) -> None:
        self._db = db
        self._mirrors = mirrors

    def subject(self, project: Row) -> str | None:
        return f"{project.repository} {project.main_branch}" if project.repository else None

    async def look(self, project: Row, state: Any) -> Look:
        last = Seen.parse(state or {})
        async with self._mirrors.opened(project) as mirror:
            branches = dict((await mirror.branches()).tips)
            if not branches and last.commit is None:
                return Look(last.to_json())
            head = branches.pop(project.main_branch, None)
            if head is None or head != last.commit:
                head = await mirror.fetch()
            if branches != last.branches:
                await _fetch_branches(mirror)
            if head == last.commit:
                return Look(
                    last.model_copy(update={"branches": branches}).to_json(), notes=_notes(last.stock)
                )
            await _keep(mirror, head)
            if state is None:
                stock = await take_stock_in_shares(mirror, head, last.stock, partial(self._store, project))
                return Look(Seen(commit=head, branches=branches, stock=stock).to_json(), notes=_notes(stock))
            stock, standing, news = await self._since(project, mirror, last, head, branches)
        # Not the commit's date, which may be older than what is stored of an entry.
        now = self._db.clock()
        events, baseline = [await asyncio.to_thread(_events, some, project, now) for some in (news, standing)]
        return Look(
            Seen(commit=head, branches=branches, stock=stock).to_json(), events, baseline, _notes(stock)
        )

    async def _store(self, project: Row, standing: list[News]) -> None:
        """A whole site at once would fill the memory and hold up every write. A repeat does no harm."""
        events = await asyncio.to_thread(_events, standing, project, self._db.clock())
        await self._db.write(record_baseline, project.id, events)

    async def _since(
        self, project: Row, mirror: Mirror, last: Seen, head: str, branches: Mapping[str, str]
    ) -> tuple[Stock, list[News], list[News]]:
        authors = await self._db.read(load_authors, project.id)
        stages = await read_progress(mirror, last.commit, head, Tips(last.branches, branches), authors)
        if stages is not None:
            return await follow(mirror, head, last.stock, stages)
        # History was rewritten and the mirror lost as well. The stored entries are all that is left of it.
        stock, standing = await take_stock(mirror, head, last.stock)
        entries = [one for one in standing if one.on == "content.changed"]
        events = await asyncio.to_thread(_events, entries, project, self._db.clock())
        keys = [stored_key(event) or "" for event in events]
        stored = await self._db.read(load_entries, project.id, keys)
        news = (_against(entry, stored.get(key)) for entry, key in zip(entries, keys, strict=True))
        return stock, standing, list(filter(None, news))


async def _fetch_branches(mirror: Mirror) -> None:
    """They serve only to know a squash, so no fault in one may hold up the main branch."""
    with suppress(GitFailed):
        await mirror.reach("fetch", *FETCH_OPTIONS, "--prune", refs=("+refs/heads/*:refs/seen/branches/*",))


async def _keep(mirror: Mirror, head: str) -> None:
    """After a force push, git would in time throw away the commit that the next look starts from."""
    await mirror.git("update-ref", "--create-reflog", "refs/seen/main", head)


def _against(created: News, stored: Entry | None) -> News | None:
    if stored is None:
        return created
    patch = dict.fromkeys(stored.fields) | created.fields["entry"]
    changed = changed_fields(stored.fields, patch)
    fields = created.fields | {"action": "updated", "changedFields": changed, "entry": patch}
    return News(created.on, fields) if changed else None


def _events(news: Iterable[News], project: Row, now: datetime) -> list[Event]:
    return [
        parse_event(
            {"on": on, "branch": project.main_branch, "actor": actor.to_json()}
            | {name: _fitted(name, value) for name, value in fields.items()},
            now,
        )
        for on, fields, actor in news
    ]


def _fitted(name: str, value: object) -> object:
    return clipped(value, MAX_NAME) if isinstance(value, str) and name != "message" else value


def _notes(stock: Stock) -> list[str]:
    faults = stock.faults | {path: broken.why for path, broken in stock.broken.items()}
    notes = [
        f"{clipped(path, 300)} cannot be read: {clipped(why, 300)}. Its changes are told once it is mended."
        for path, why in sorted(faults.items())[:MOST_NOTES]
    ]
    more = len(faults) - len(notes)
    return [*notes, f"{counted(more, 'more file')} cannot be read."] if more else notes
