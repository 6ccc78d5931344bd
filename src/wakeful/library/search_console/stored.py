"""What is stored of a project's Search Console: its key, its exports, and the asking for either."""

from typing import Any, get_args

import sqlalchemy as sa
from pydantic import Field, TypeAdapter

from wakeful.chats.needs import ask_for_a_connection, connection_for, withdraw_need
from wakeful.checks.search.figures import Figures, Kind
from wakeful.prose import escaped
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import projects, search_exports, search_keys
from wakeful.store.transactions import Reader, Row, Transaction

CHECK = "keywords"
"""The one check that asks for figures. The others do without."""
NEED = connection_for(CHECK)
FIGURES = TypeAdapter(Figures)


class Account(Shape):
    account: str
    property: str
    read_at: Instant | None
    trouble: str | None = Field(description="Why the last reading failed.")


class Export(Shape):
    kind: Kind = Field(description="A pair is one query on one page.")
    rows: int
    rows_before: int
    uploaded_at: Instant


class Connection(Shape):
    api: Account | None = Field(description="While there is one, exports are not used.")
    exports: list[Export]


def load_connection(db: Reader, project_id: str) -> Connection:
    db.get(projects, project_id)
    key = db.first(sa.select(*search_keys.c[*Account.model_fields]).where(_of(search_keys, project_id)))
    exports = [
        Export.of(row, rows=len(row.figures["now"]), rows_before=len(row.figures["before"]))
        for row in _exports(db, project_id)
    ]
    return Connection(api=Account.of(key) if key else None, exports=exports)


def load_key(db: Reader, project_id: str) -> "Row | None":
    return db.first(search_keys.select().where(_of(search_keys, project_id)))


def load_exported(db: Reader, project_id: str) -> Figures | None:
    parts = [FIGURES.validate_python(row.figures) for row in _exports(db, project_id)]
    return Figures.joined(parts) if parts else None


def save_export(tx: Transaction, project_id: str, figures: Figures) -> None:
    """Each kind of row has its own history, so a file of pages adds to one of queries."""
    tx.lock_project(project_id)
    stored = load_exported(tx, project_id) or Figures(())
    for kind in get_args(Kind):
        new, old = figures.only(kind), stored.only(kind)
        if new.now and (new.before or new.now != old.now):
            both = _as_json(Figures(new.now, new.before or old.now))
            row = {"project_id": project_id, "kind": kind, "figures": both, "uploaded_at": tx.now}
            tx.upsert(search_exports, [row])
    if not load_key(tx, project_id):
        withdraw_need(tx, project_id, NEED)


def save_key(tx: Transaction, project_id: str, sealed_key: str, account: str, name: str) -> None:
    tx.lock_project(project_id)
    tx.execute(search_keys.delete().where(_of(search_keys, project_id)))
    tx.insert(search_keys, project_id=project_id, sealed_key=sealed_key, account=account, property=name)


def save_reading(tx: Transaction, project_id: str, site_url: str, name: str, figures: Figures) -> None:
    tx.lock_project(project_id)
    reading = {"site_url": site_url, "property": name, "figures": _as_json(figures), "read_at": tx.now}
    tx.execute(search_keys.update().where(_of(search_keys, project_id)).values(**reading, trouble=None))
    withdraw_need(tx, project_id, NEED)


def save_trouble(tx: Transaction, project_id: str, trouble: str) -> None:
    tx.lock_project(project_id)
    if tx.execute(search_keys.update().where(_of(search_keys, project_id)).values(trouble=trouble)):
        how = f"{escaped(trouble)} See {_link(project_id)}."
        ask_for_a_connection(tx, project_id, NEED, "Search Console cannot be read", how)


def ask_for_figures(tx: Transaction, project_id: str) -> None:
    tx.lock_project(project_id)
    if not (load_key(tx, project_id) or _exports(tx, project_id)):
        how = f"Upload an export or add a key under {_link(project_id)}. Until then, checks see no queries."
        ask_for_a_connection(tx, project_id, NEED, "Connect Search Console", how)


def forget_key(tx: Transaction, project_id: str) -> None:
    tx.lock_project(project_id)
    if tx.execute(search_keys.delete().where(_of(search_keys, project_id))):
        withdraw_need(tx, project_id, NEED)


def forget_exports(tx: Transaction, project_id: str) -> None:
    tx.lock_project(project_id)
    tx.execute(search_exports.delete().where(_of(search_exports, project_id)))


def _exports(db: Reader, project_id: str) -> list[Row]:
    return list(db.all(search_exports.select().where(_of(search_exports, project_id)).order_by("kind")))


def _of(table: sa.Table, project_id: str) -> sa.ColumnElement[bool]:
    return table.c.project_id == project_id


def _as_json(figures: Figures) -> Any:
    return FIGURES.dump_python(figures, mode="json")


def _link(project_id: str) -> str:
    return f"[Sources](/projects/{project_id}/sources#search-console)"
