"""The latest state of each entry of a project's content."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from wakeful.store.tables import entries
from wakeful.store.transactions import Reader, Transaction

_LOAD = entries.select().where(
    entries.c.project_id == sa.bindparam("project_id"),
    entries.c.key.in_(sa.bindparam("keys", expanding=True)),
)


@dataclass(frozen=True)
class Entry:
    fields: Mapping[str, Any]
    changed_at: datetime


def load_entries(db: Reader, project_id: str, keys: Collection[str]) -> dict[str, Entry]:
    rows = db.all(_LOAD, project_id=project_id, keys=list(keys)) if keys else ()
    return {row.key: Entry(row.fields, row.changed_at) for row in rows}


def save_entries(tx: Transaction, project_id: str, by_key: Mapping[str, Entry]) -> None:
    tx.upsert(
        entries,
        [
            {"project_id": project_id, "key": key, "fields": entry.fields, "changed_at": entry.changed_at}
            for key, entry in by_key.items()
        ],
    )
