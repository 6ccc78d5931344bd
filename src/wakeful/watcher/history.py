"""A watch's history: each baseline and change, and the course of each number."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import sightings, watches
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.compare import as_date, as_number
from wakeful.watcher.changes import currency_of, values_json
from wakeful.watcher.pages import release_readings
from wakeful.watcher.reading.readings import Change

KEPT = 1000
KEPT_WITH_TEXT = 20
MOST_SERIES = 50

_NUMBERED = sa.and_(sightings.c.watch_id == sa.bindparam("of"), sightings.c.number == sa.bindparam("nth"))
_TEXTS = sa.select(sightings.c.before_id, sightings.c.after_id).where(_NUMBERED)
_DROP_TEXT = sightings.update().where(_NUMBERED).values(before_id=None, after_id=None)
_DELETE = sightings.delete().where(_NUMBERED)


class ValueChange(Shape):
    before: str | None
    after: str | None


class Sighting(Shape):
    id: str
    watch_id: str
    kind: Literal["baseline", "content", "values"]
    values: dict[str, ValueChange]
    added: int
    removed: int
    has_text: bool = Field(description=f"Whether it still has its diff, as the latest {KEPT_WITH_TEXT} do.")
    created_at: Instant


class Point(Shape):
    at: Instant
    text: str | None = Field(description="As the page wrote it. Null while the page lacked the value.")
    number: float | None
    currency: str | None


class Series(Shape):
    key: str
    points: list[Point] = Field(description="Oldest first. Each holds until the next.")


def add_sighting(tx: Transaction, watch: Row, change: Change | None, reading_id: str) -> None:
    number = watch.sighting_count + 1
    tx.create(
        sightings,
        "sig",
        watch_id=watch.id,
        number=number,
        kind=change.kind if change else "baseline",
        changes=values_json(change) if change else {},
        added=change.added if change else 0,
        removed=change.removed if change else 0,
        before_id=watch.reading_id,
        after_id=reading_id,
    )
    if number > KEPT_WITH_TEXT and (old := tx.first(_TEXTS, of=watch.id, nth=number - KEPT_WITH_TEXT)):
        tx.execute(_DROP_TEXT, of=watch.id, nth=number - KEPT_WITH_TEXT)
        release_readings(tx, old)
    if number > KEPT:
        tx.execute(_DELETE, of=watch.id, nth=number - KEPT)


def readings_in_history(db: Reader, watch_id: str) -> list[str | None]:
    query = sa.select(sightings.c.before_id, sightings.c.after_id).where(sightings.c.watch_id == watch_id)
    return [reading_id for row in db.all(query) for reading_id in row]


def sighting_of(row: Row) -> Sighting:
    return Sighting.of(row, values=row.changes, has_text=row.after_id is not None)


def list_sightings(db: Reader, watch_id: str, paging: Paging) -> Page[Sighting]:
    db.get(watches, watch_id)
    return page_of(db, sightings.select().where(sightings.c.watch_id == watch_id), paging, sighting_of)


def whole_history(db: Reader, watch_id: str) -> list[Sighting]:
    """Oldest first."""
    query = sightings.select().where(sightings.c.watch_id == watch_id).order_by(sightings.c.number)
    return [sighting_of(row) for row in db.all(query)]


def series_of(history: Sequence[Sighting], current: Mapping[str, str]) -> list[Series]:
    """Of the values that are numbers now, those that have changed first."""
    if not history:
        return []
    changes: dict[str, list[tuple[datetime, ValueChange]]] = {}
    for sighting in history:
        for key, change in sighting.values.items():
            changes.setdefault(key, []).append((sighting.created_at, change))
    found: list[Series] = []
    for key in sorted(current, key=lambda key: key not in changes):
        if len(found) < MOST_SERIES and _point(history[0].created_at, current[key]).number is not None:
            found.append(Series(key=key, points=_points(history, changes.get(key, []), current[key])))
    return found


def _points(
    history: Sequence[Sighting], changes: Sequence[tuple[datetime, ValueChange]], now: str
) -> list[Point]:
    first = changes[0][1].before if changes else now
    points = [_point(history[0].created_at, first)] if first else []
    points += [_point(at, change.after) for at, change in changes]
    if changes and as_number(changes[-1][1].after) != as_number(now):
        # It changed while the spec was edited, which takes a new baseline and reports nothing.
        points.append(_point(history[-1].created_at, now))
    return points


def _point(at: datetime, text: str | None) -> Point:
    number = None if text is None or as_date(text) else as_number(text)
    if text is None or number is None or abs(number) > 1e300:
        return Point(at=at, text=text, number=None, currency=None)
    return Point(at=at, text=text, number=float(number), currency=currency_of(text))
