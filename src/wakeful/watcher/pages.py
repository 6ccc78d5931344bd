"""A page is what is fetched. Watches with the same spec share one, across projects."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from wakeful.fetch.urls import host_of, site_url
from wakeful.fetch.validators import Validator, Validators
from wakeful.projects.budgets import spent_budget
from wakeful.projects.secrets import Vault, digest
from wakeful.store.columns import new_id
from wakeful.store.tables import pages, projects, readings, sightings, watches
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.watcher.examining import Baselines
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.results import Health

_WATCHES = watches.select().where(watches.c.page_id == sa.bindparam("page_id")).order_by(watches.c.seq)
_PAGE = pages.select().where(pages.c.id == sa.bindparam("id"))
_PACKED = sa.select(readings.c.packed).where(readings.c.id == sa.bindparam("id"))
_DELETE_UNUSED = readings.delete().where(
    readings.c.id == sa.bindparam("unused"),
    *(
        ~sa.exists().where(column == readings.c.id)
        for column in (pages.c.reading_id, watches.c.reading_id, sightings.c.before_id, sightings.c.after_id)
    ),
)


@dataclass(frozen=True)
class WatchedPage:
    row: Row
    watches: Sequence[Row]
    by_hand: str | None
    """The watch that a person asked to check."""

    @property
    def listeners(self) -> list[Row]:
        """A paused watch hears nothing of the checks that others cause, and catches up at its own."""
        return [watch for watch in self.watches if not watch.paused or watch.id == self.by_hand]

    @property
    def health(self) -> Health:
        return Health(self.row.result, self.row.streak, self.row.failing_since)

    @property
    def every(self) -> timedelta | None:
        minutes = [watch.every_minutes for watch in self.watches if not watch.paused]
        return timedelta(minutes=min(minutes)) if minutes else None

    @property
    def baseline_ids(self) -> set[str]:
        return {row.reading_id for row in (self.row, *self.listeners) if row.reading_id}

    @property
    def validators(self) -> Validators:
        """None while a listener has an older baseline, for which "the same as last time" says nothing."""
        known = self.row.validators if len(self.baseline_ids) == 1 else {}
        return {url: Validator(*parts) for url, parts in known.items()}


def load_page(db: Reader, page_id: str, by_hand: str | None = None) -> WatchedPage | None:
    row, subscribed = db.first(_PAGE, id=page_id), db.all(_WATCHES, page_id=page_id)
    return WatchedPage(row, subscribed, by_hand) if row and subscribed else None


def load_with_baselines(
    db: Reader, page_id: str, by_hand: str | None
) -> tuple[WatchedPage, Baselines] | None:
    if (page := load_page(db, page_id, by_hand)) is None:
        return None
    packed = {id: blob for id in page.baseline_ids if (blob := load_packed(db, id))}
    return page, Baselines(packed, page.row.reading_id if page.row.reading_id in packed else None)


def load_packed(db: Reader, reading_id: str | None) -> bytes | None:
    packed: bytes | None = db.scalar(_PACKED, id=reading_id)
    return packed


def payers(db: Reader, page: WatchedPage) -> list[Row]:
    """The listeners whose projects have some of today's budget left."""
    return [watch for watch in page.listeners if spent_budget(db, watch.project_id) is None]


def whole_spec(vault: Vault, watch: Row) -> Spec:
    """With its headers and cookies."""
    secrets = json.loads(vault.unseal(watch.sealed_spec)) if watch.sealed_spec else {}
    return Spec.stored(watch.spec | secrets)


def allowed_host_for(db: Reader, project_id: str, url: str) -> str | None:
    """The private host that the operator allowed to this project alone, if `url` is on it."""
    host = host_of(site_url(url))
    return host if db.get(projects, project_id).allowed_host == host else None


def sharing_key(spec: Spec, allowed_host: str | None) -> str | None:
    if spec.headers or spec.cookies:
        return None
    return digest(json.dumps([spec.to_json() | {"url": site_url(spec.url)}, allowed_host]))


def join_page(tx: Transaction, project_id: str, spec: Spec) -> str:
    """The page for a spec, made if there is none, and locked so that nobody deletes it meanwhile."""
    allowed_host, page_id = allowed_host_for(tx, project_id, spec.url), new_id("pag")
    key = sharing_key(spec, allowed_host)
    columns = {"host": host_of(site_url(spec.url)), "allowed_host": allowed_host, "created_at": tx.now}
    if key:
        # A page in trouble has a past that is no concern of a newcomer, who gets a page of their own.
        tx.execute(pages.update().where(pages.c.key == key, pages.c.streak > 0).values(key=None))
    same = sa.select(pages.c.id).where(pages.c.key == key if key else pages.c.id == page_id).with_for_update()
    while not (found := tx.scalar(same)):
        tx.insert_new(pages, [{"id": page_id, "key": key, **columns}])
    return str(found)


def settle_page(tx: Transaction, page_id: str) -> None:
    """Its watches have changed: it is due when they now need it, and goes with the last of them."""
    row = tx.first(_PAGE.with_for_update(), id=page_id)
    if page := load_page(tx, page_id):
        tx.update(pages, page_id, due_at=_next_due(page, tx.now))
    elif row:
        tx.execute(pages.delete().where(pages.c.id == page_id))
        release_readings(tx, [row.reading_id])


def _next_due(page: WatchedPage, now: datetime) -> datetime | None:
    if page.every is None:
        return None
    lacks_baseline = not page.row.streak and any(watch.reading_id is None for watch in page.listeners)
    if page.row.checked_at is None or lacks_baseline:
        return now
    checked_at: datetime = page.row.checked_at
    return checked_at + page.health.wait(page.every)


def release_readings(tx: Transaction, reading_ids: Iterable[str | None]) -> None:
    """Delete those that nothing names any more."""
    for reading_id in set(filter(None, reading_ids)):
        tx.execute(_DELETE_UNUSED, unused=reading_id)
