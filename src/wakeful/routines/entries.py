"""Gives each content event its entry's whole state, also when the sender gave only a patch."""

from collections.abc import Sequence
from dataclasses import replace

from wakeful.projects.entries import Entry, load_entries, save_entries
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.entries import apply_change, entry_key
from wakeful.triggers.events import Event


def stored_key(event: Event) -> str | None:
    """Each branch has entries of its own."""
    key = entry_key(event)
    return key and f"{event.branch}:{key}"


def apply_to_entries(tx: Transaction, project_id: str, arrived: Sequence[Event]) -> list[Event]:
    keys = [stored_key(event) for event in arrived]
    known = load_entries(tx, project_id, {key for key in keys if key})
    whole, changed = [], {}
    for event, key in zip(arrived, keys, strict=True):
        if key:
            before = known.get(key)
            # A new entry may take the id of one that was deleted, but not its fields.
            is_new = event.fields.get("action") == "created"
            event = apply_change(event, before.fields if before and not is_new else None)
            # An event that was delivered late must not undo a newer one, nor a fast clock outrank later ones.
            at = min(event.at, tx.now)
            if "entry" in event.fields and (before is None or before.changed_at <= event.at):
                known[key] = changed[key] = Entry(event.fields["entry"], at)
            elif before:
                event = _with_entry(event, before)
        whole.append(event)
    save_entries(tx, project_id, changed)
    return whole


def with_current_entries(db: Reader, project_id: str, stored: Sequence[Event]) -> list[Event]:
    keys = [stored_key(event) or "" for event in stored]
    known = load_entries(db, project_id, set(filter(None, keys)))
    return [
        _with_entry(event, known[key]) if key in known else event
        for event, key in zip(stored, keys, strict=True)
    ]


def _with_entry(event: Event, entry: Entry) -> Event:
    return replace(event, fields={**event.fields, "entry": entry.fields})
