"""What a project is known to have: learned from its events, or declared."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from wakeful.store.tables import inventory, projects, routines
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.catalog import FINISHED
from wakeful.triggers.events import Event
from wakeful.triggers.inventory import DeclaredInventory, Inventory, facts_of, learned_from, unknown_names
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Rule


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
    """A project may have thousands of routines, and most rules can name none."""
    needs_routines = only_for is None or any(FINISHED in rule.kinds for rule in only_for)
    names = routine_names(db, project_id) if needs_routines else {}
    return Inventory.from_facts([(row.kind, row.name, row.field) for row in rows], routines=names)


def routine_names(db: Reader, project_id: str) -> dict[str, str]:
    named = db.all(sa.select(routines.c.id, routines.c.name).where(routines.c.project_id == project_id))
    return {row.id: row.name for row in named}


def _add(tx: Transaction, project_id: str, facts: Iterable[tuple[str, str, str]], *, declared: bool) -> None:
    rows = [
        {"project_id": project_id, "kind": kind, "name": name, "field": field, "declared": declared}
        for kind, name, field in dict.fromkeys(facts)
    ]
    tx.insert_new(inventory, rows)
