"""What a project is known to have: learned from its events, or declared."""

from collections.abc import Iterable

import sqlalchemy as sa

from wakeful.store.tables import inventory, projects, routines
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.inventory import DeclaredInventory, Inventory, facts_of, learned_from


def learn(tx: Transaction, project_id: str, events: Iterable[Event]) -> None:
    _add(tx, project_id, (fact for event in events for fact in learned_from(event)), declared=False)


def declare(tx: Transaction, project_id: str, declared: DeclaredInventory) -> None:
    """Replace the inventory. Later events still add to it."""
    tx.lock_project(project_id)
    tx.execute(inventory.delete().where(inventory.c.project_id == project_id))
    _add(tx, project_id, facts_of(declared), declared=True)


def load_inventory(db: Reader, project_id: str, *, only_complete_parts: bool = False) -> Inventory:
    """A part that was only learned is not complete: a form is unknown until somebody first submits it."""
    db.get(projects, project_id)
    rows = db.all(inventory.select().where(inventory.c.project_id == project_id).order_by(inventory.c.seq))
    kinds = {row.kind for row in rows if row.declared or not only_complete_parts}
    return Inventory.from_facts(
        [(row.kind, row.name, row.field) for row in rows if row.kind in kinds],
        routines=routine_names(db, project_id),
    )


def routine_names(db: Reader, project_id: str) -> dict[str, str]:
    named = db.all(sa.select(routines.c.id, routines.c.name).where(routines.c.project_id == project_id))
    return {row.id: row.name for row in named}


def _add(tx: Transaction, project_id: str, facts: Iterable[tuple[str, str, str]], *, declared: bool) -> None:
    rows = [
        {"project_id": project_id, "kind": kind, "name": name, "field": field, "declared": declared}
        for kind, name, field in dict.fromkeys(facts)
    ]
    tx.insert_new(inventory, rows)
