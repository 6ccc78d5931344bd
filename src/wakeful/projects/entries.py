"""The latest state of each entry of a project's content."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wakeful.store.tables import entries
from wakeful.store.transactions import Reader, Transaction


@dataclass(frozen=True)
class Entry:
    fields: Mapping[str, Any]
    changed_at: datetime


def load_entries(db: Reader, project_id: str, keys: Collection[str]) -> dict[str, Entry]:
    if not keys:
        return {}
    rows = db.all_in(entries.select().where(entries.c.project_id == project_id), entries.c.key, list(keys))
    return {row.key: Entry(row.fields, row.changed_at) for row in rows}


def save_entries(tx: Transaction, project_id: str, by_key: Mapping[str, Entry]) -> None:
    tx.upsert(
        entries,
        [
            {"project_id": project_id, "key": key, "fields": entry.fields, "changed_at": entry.changed_at}
            for key, entry in by_key.items()
        ],
    )
