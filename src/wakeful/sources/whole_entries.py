"""Some senders give an entry whole, where an event's `entry` is a patch: what they leave out is gone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from wakeful.projects.entries import load_entries
from wakeful.routines.entries import stored_key
from wakeful.routines.intake import on_a_branch
from wakeful.store.tables import inventory
from wakeful.store.transactions import Reader
from wakeful.triggers.entries import apply_change
from wakeful.triggers.events import Event

_GONE = ("deleted", "unpublished")


def as_patches(db: Reader, project_id: str, events: Sequence[Event]) -> list[Event]:
    """The events are about one entry. If only some of its locales changed, the others are left out."""
    patches, changed = [], []
    for event, before in zip(events, _stored(db, project_id, events), strict=True):
        if "entry" in event.fields:
            given = event.fields["entry"].items()
            # Senders differ, even from one save to the next, in how they write an empty field.
            entry = {name: value for name, value in given if value not in ("", [], {})}
            is_gone = event.fields.get("action") in _GONE
            event = _with(event, entry=entry if is_gone else dict.fromkeys(before) | entry)
            if apply_change(event, before).fields["changedFields"]:
                changed.append(event)
        patches.append(event)
    return changed or patches


def in_every_locale(db: Reader, project_id: str, events: Sequence[Event]) -> list[Event]:
    """Adds the locales that the entry had, and that its sender no longer names."""
    first = events[0]
    if first.on != "content.changed":
        return list(events)
    named = {stored_key(event) for event in events}
    of_project = (inventory.c.project_id == project_id, inventory.c.kind == "locale")
    locales = db.scalars(sa.select(inventory.c.name).where(*of_project).order_by(inventory.c.seq))
    possible = [
        replace(_with(first, locale=locale, entry={}), id=f"{first.id}-{number}")
        for number, locale in enumerate(locales)
    ]
    unnamed = list({key: one for one in possible if (key := stored_key(one)) not in named}.values())
    had = [event for event, before in zip(unnamed, _stored(db, project_id, unnamed), strict=True) if before]
    return [*(event for event in events if "locale" in event.fields), *had] or [first]


def _stored(db: Reader, project_id: str, events: Sequence[Event]) -> list[Mapping[str, Any]]:
    keys = [stored_key(event) or "" for event in on_a_branch(db, project_id, events)]
    known = load_entries(db, project_id, set(keys))
    return [known[key].fields if key in known else {} for key in keys]


def _with(event: Event, **fields: object) -> Event:
    return replace(event, fields={**event.fields, **fields})
