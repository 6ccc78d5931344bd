"""What a check found is committed together with the events that it causes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from wakeful.projects.budgets import charge
from wakeful.routines.intake import take_events
from wakeful.store.tables import pages, readings, watches
from wakeful.store.transactions import Row, Transaction
from wakeful.triggers.events import Event
from wakeful.watcher import telling
from wakeful.watcher.changes import broken_event, changed_event
from wakeful.watcher.checking import Check
from wakeful.watcher.history import add_sighting
from wakeful.watcher.looking import Look
from wakeful.watcher.manners import rest_asked_by
from wakeful.watcher.pages import WatchedPage, load_page, payers, release_readings, sharing_key
from wakeful.watcher.posts import add_posts
from wakeful.watcher.proposing.proposals import Repair
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.results import Failure, Health, Result

_REPAIRABLE = {"select", "extract", "ignore"}


@dataclass(frozen=True)
class Told:
    """What one watch makes of a check."""

    result: Result
    event: Event | None = None
    reason: str | None = None


def record_checks(tx: Transaction, _group: str, checks: Sequence[Check]) -> list[dict[str, Told]]:
    """For each check, by watch. A watch that was edited or deleted meanwhile is told nothing."""
    # Projects before pages, as in every other change, so that two never wait for each other.
    for project_id in sorted({watch.project_id for check in checks for watch in check.page.watches}):
        tx.lock_project(project_id)
    told = [_record(tx, check) for check in checks]
    events: dict[str, list[Event]] = {}
    for check, by_watch in zip(checks, told, strict=True):
        for watch in check.page.listeners:
            if watch.id in by_watch and (event := by_watch[watch.id].event):
                events.setdefault(watch.project_id, []).append(event)
    for project_id, of_project in events.items():
        take_events(tx, project_id, of_project)
    return told


def _record(tx: Transaction, check: Check) -> dict[str, Told]:
    page = load_page(tx, check.page.row.id, check.page.by_hand)
    if page is None or page.row.revision != check.page.row.revision:
        return {}
    # One that joined or was resumed during the check has not been compared, and gets a check of its own.
    compared = {watch.id for watch in check.page.listeners}
    listeners = [watch for watch in page.listeners if watch.id in compared]
    _pay(tx, check, page)
    if isinstance(check.found, Failure):
        told, columns = _record_failure(tx, page, listeners, check, check.found)
    else:
        told, columns = _record_look(tx, page, listeners, check.found)
    if len(listeners) < len(page.listeners) and page.every:
        columns["due_at"] = tx.now
    done = {"checked_at": tx.now, "leased_until": None, "fallback_until": check.fallback_until}
    tx.update(pages, page.row.id, revision=page.row.revision + 1, **done, **columns)
    if "reading_id" in columns or len(page.baseline_ids) > 1:
        release_readings(tx, page.baseline_ids)
    return told


def _record_look(
    tx: Transaction, page: WatchedPage, listeners: Sequence[Row], look: Look
) -> tuple[dict[str, Told], dict[str, Any]]:
    examined, reading_id = look.examined, page.row.reading_id
    changes = examined.changes if examined else {}
    result = changes[reading_id].kind if reading_id in changes else "unchanged" if reading_id else "baseline"
    columns = _health_columns(tx, page, Health(result))
    columns |= {"validators": look.validators, "landed_url": look.landed_url, "reason": look.remark}
    if examined and examined.packed:
        reading_id = tx.create(readings, "rdg", packed=examined.packed)
        columns |= {"reading_id": reading_id, "title": examined.title, "value_keys": examined.value_keys}

    told = {}
    for watch in listeners:
        change = changes.get(watch.reading_id)
        moved_on: dict[str, Any] = {"reading_id": reading_id, "broken_by": None}
        if change or watch.reading_id is None:
            add_sighting(tx, watch, change, reading_id)
            moved_on |= {"sighting_count": watch.sighting_count + 1}
        if change:
            add_posts(tx, watch, change.entries)
            moved_on |= {"changed_at": tx.now}
            told[watch.id] = Told(change.kind, changed_event(watch, change, tx.now), look.remark)
        else:
            told[watch.id] = Told("unchanged" if watch.reading_id else "baseline", None, look.remark)
        tx.update(
            watches, watch.id, **{name: new for name, new in moved_on.items() if new != getattr(watch, name)}
        )
    return told, columns


def _record_failure(
    tx: Transaction, page: WatchedPage, listeners: Sequence[Row], check: Check, failure: Failure
) -> tuple[dict[str, Told], dict[str, Any]]:
    health = page.health.after_failing(failure.result, tx.now)
    columns = _health_columns(tx, page, health) | {"reason": str(failure)}
    if page.every and failure.response and (until := rest_asked_by(failure.response, tx.now)):
        columns["due_at"] = max(columns["due_at"], until)
    repair = check.mending and check.mending.repair

    told = {}
    for watch in listeners:
        is_news = health.is_news(watch.broken_by, tx.now)
        event = broken_event(watch, str(failure), tx.now) if is_news else None
        told[watch.id] = Told(failure.result, event, str(failure))
        if event:
            tx.update(watches, watch.id, broken_by=failure.result)
        if repair:
            telling.tell_repaired(tx, watch, " ".join(repair.told))
        elif event:
            telling.tell_broken(tx, watch, event, could_not_repair=check.mending is not None)
    if repair:
        columns |= _apply(tx, page, repair) | _health_columns(tx, page, replace(health, streak=0))
        columns |= {"reason": " ".join(["It was repaired.", *repair.told]), "due_at": page.every and tx.now}
    return told, columns


def _apply(tx: Transaction, page: WatchedPage, repair: Repair) -> dict[str, Any]:
    """The baseline stays, so that a value that changed with the design is still reported."""
    mended = repair.spec.model_dump(mode="json", include=_REPAIRABLE, exclude_defaults=True)
    for watch in page.watches:
        kept = {name: part for name, part in watch.spec.items() if name not in _REPAIRABLE}
        tx.update(watches, watch.id, spec=kept | mended)
    key = page.row.key and sharing_key(Spec.parse(kept | mended), page.row.allowed_host)
    is_taken = key and tx.first(sa.select(pages.c.id).where(pages.c.key == key))
    return {"key": None if is_taken else key, "validators": {}}


def _health_columns(tx: Transaction, page: WatchedPage, health: Health) -> dict[str, Any]:
    return {**vars(health), "due_at": page.every and tx.now + health.wait(page.every)}


def _pay(tx: Transaction, check: Check, page: WatchedPage) -> None:
    """Those who share a page share what it costs."""
    model_cost = check.mending.cost if check.mending else None
    if not check.fallback_fetches and model_cost is None:
        return
    paying = payers(tx, page) or page.listeners
    for watch in paying:
        share = check.fallback_cost / len(paying)
        fetches = watch.fallback_fetches + check.fallback_fetches
        tx.update(watches, watch.id, fallback_fetches=fetches, fallback_cost=watch.fallback_cost + share)
        if share:
            charge(tx, watch.project_id, None, "fetch", share)
        if model_cost is not None:
            charge(tx, watch.project_id, None, "watch", model_cost / len(paying))
