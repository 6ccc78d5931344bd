"""What a project is known to have: learned from its events, or declared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wakeful.prose import clipped
from wakeful.routines.listeners import DORMANT
from wakeful.store.tables import inventory, pages, projects, routines, watches
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.catalog import FINISHED
from wakeful.triggers.events import Event
from wakeful.triggers.inventory import (
    DeclaredInventory,
    Inventory,
    Watched,
    facts_of,
    learned_from,
    unknown_names,
)
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Rule

_WATCHES = sa.select(*watches.c["id", "name", "url", "spec_keys"], *pages.c["title", "value_keys"]).join_from(
    watches, pages
)


def learn(tx: Transaction, project_id: str, events: Iterable[Event]) -> None:
    _add(tx, project_id, (fact for event in events for fact in learned_from(event)), declared=False)


def declare(tx: Transaction, project_id: str, declared: DeclaredInventory) -> None:
    """Replace the inventory. Later events still add to it."""
    tx.lock_project(project_id)
    tx.execute(inventory.delete().where(inventory.c.project_id == project_id))
    _add(tx, project_id, facts_of(declared), declared=True)


def load_inventory(db: Reader, project_id: str, only_for: Iterable[Rule] | None = None) -> Inventory:
    return _inventory(db, project_id, _rows(db, project_id), only_for)


def refuse_undeclared(db: Reader, project_id: str, rule: Rule) -> None:
    """A rule is held only to the parts that were declared: a form is not learned until its first answer."""
    rows = _rows(db, project_id)
    declared = {row.kind for row in rows if row.declared}
    known = _inventory(db, project_id, [row for row in rows if row.kind in declared], [rule])
    for fault in unknown_names(rule, known):
        raise Refused("routine_trigger_unknown_name", fault.message, field=fault.field).under("rule")


def _rows(db: Reader, project_id: str) -> Sequence[Row]:
    db.get(projects, project_id)
    return db.all(inventory.select().where(inventory.c.project_id == project_id))


def _inventory(
    db: Reader, project_id: str, rows: Sequence[Row], only_for: Iterable[Rule] | None
) -> Inventory:
    """A project may have thousands of routines and watches, and most rules name one at most."""
    needs_routines = only_for is None or any(FINISHED in rule.kinds for rule in only_for)
    named = None if only_for is None else _watches_named_by(only_for)
    watching = _watch_rows(db, project_id, named)
    if named and len(watching) < len(named):
        # The others are offered in place of the one that is not there.
        watching = _watch_rows(db, project_id, None)
    return Inventory.from_facts(
        [(row.kind, row.name, row.field) for row in rows],
        # A rule that names a dormant routine is still explained, but a new sentence does not mean one.
        routines=routine_names(db, project_id, dormant=only_for is not None) if needs_routines else {},
        watches={row.id: watch_name(row.name, row.title, row.url) for row in watching},
        watched={
            row.id: Watched(row.url, row.title, tuple(row.value_keys), tuple(row.spec_keys))
            for row in watching
        },
    )


def _watches_named_by(rules: Iterable[Rule]) -> list[str]:
    conditions = (condition for rule in rules for clause in rule.when for _, condition in clause.conditions())
    return list({str(value) for one in conditions if one.field == "watchId" for value in one.values})


def _watch_rows(db: Reader, project_id: str, ids: Sequence[str] | None) -> Sequence[Row]:
    query = _WATCHES.where(watches.c.project_id == project_id)
    return db.all(query) if ids is None else list(db.all_in(query, watches.c.id, ids))


def watch_name(given: str | None, title: str, url: str) -> str:
    return given or clipped(title or url.partition("://")[2].removesuffix("/"), 200)


def watch_names(db: Reader, project_id: str, ids: Sequence[str]) -> dict[str, str]:
    return {row.id: watch_name(row.name, row.title, row.url) for row in _watch_rows(db, project_id, ids)}


def names_in(db: Reader, project_id: str, events: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """By id, the names of the routines and watches that these events are about."""
    about = [event for event in events if "routineId" in event or "watchId" in event]
    names = routine_names(db, project_id) if any("routineId" in event for event in about) else {}
    return names | watch_names(db, project_id, list({one["watchId"] for one in about if "watchId" in one}))


def routine_names(db: Reader, project_id: str, *, dormant: bool = True) -> dict[str, str]:
    query = sa.select(routines.c.id, routines.c.name).where(routines.c.project_id == project_id)
    return {row.id: row.name for row in db.all(query if dormant else query.where(~DORMANT))}


def _add(tx: Transaction, project_id: str, facts: Iterable[tuple[str, str, str]], *, declared: bool) -> None:
    rows = [
        {"project_id": project_id, "kind": kind, "name": name, "field": field, "declared": declared}
        for kind, name, field in dict.fromkeys(facts)
    ]
    tx.insert_new(inventory, rows)
