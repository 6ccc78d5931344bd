"""The events that a check makes."""

from datetime import datetime
from typing import Any

from wakeful.fetch.prices import read_price
from wakeful.store.transactions import Row
from wakeful.triggers.compare import order
from wakeful.triggers.events import Event, parse_event
from wakeful.watcher.reading.readings import Change, Sides


def changed_event(watch: Row, change: Change, now: datetime) -> Event:
    trends: dict[str, list[str]] = {}
    for key, sides in change.values.items():
        if trend := _trend(sides):
            trends.setdefault(trend, []).append(key)
    fields = {
        "kind": change.kind,
        "changedValues": list(change.values),
        **trends,
        "values": values_json(change),
        "added": change.added,
        "removed": change.removed,
        "diff": change.diff,
    }
    return _event("external.changed", watch, fields, now)


def broken_event(watch: Row, reason: str, now: datetime) -> Event:
    return _event("external.broken", watch, {"reason": reason.encode(errors="replace").decode()}, now)


def values_json(change: Change) -> dict[str, dict[str, str | None]]:
    return {key: sides._asdict() for key, sides in change.values.items()}


def _event(kind: str, watch: Row, fields: dict[str, Any], now: datetime) -> Event:
    about = {"on": kind, "actor": {"type": "system"}, "watchId": watch.id, "url": watch.url}
    return parse_event(about | fields, now, inside=True)


def _trend(sides: Sides) -> str | None:
    if sides.before is None or sides.after is None:
        return "addedValues" if sides.before is None else "removedValues"
    direction = order(sides.after, sides.before)
    if not direction or currency_of(sides.before) != currency_of(sides.after):
        return None
    return "increasedValues" if direction > 0 else "decreasedValues"


def currency_of(text: str) -> str | None:
    price = read_price(text)
    return price.currency if price else None
