"""Changes to entries: which entry an event is about, what it holds now, and what changed."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wakeful.triggers.events import Event
from wakeful.triggers.locales import normal_locale

_LONGEST_KEY = 200


def entry_key(event: Event) -> str | None:
    """The same for every change to one entry in one locale; `None` if the event is not about one entry."""
    fields = event.fields
    if not fields.get("entryId"):
        return None
    key = json.dumps(
        [fields.get("contentType", ""), fields["entryId"], normal_locale(fields.get("locale", ""))]
    )
    # A database index cannot hold a key of any length.
    return key if len(key) <= _LONGEST_KEY else hashlib.sha256(key.encode()).hexdigest()


def apply_change(event: Event, before: Mapping[str, Any] | None) -> Event:
    """The event with the entry's whole state, and with `changedFields` if they can be worked out.

    The event's `entry` is a patch: each field that it names is replaced whole, and `null` removes one.
    """
    patch = event.fields.get("entry")
    if patch is None and before is None:
        return event
    old = before or {}
    entry = {name: value for name, value in {**old, **(patch or {})}.items() if value is not None}
    fields = {**event.fields, "entry": entry}
    if patch is not None and "changedFields" not in fields:
        fields["changedFields"] = changed_fields(old, patch)
    return replace(event, fields=fields)


def changed_fields(old: Mapping[str, Any], patch: Mapping[str, Any]) -> list[str]:
    return [name for name, value in patch.items() if _differs(old.get(name), value)]


def _differs(old: object, new: object) -> bool:
    return old != new or isinstance(old, bool) != isinstance(new, bool)  # In Python, True == 1.


def merge_item(events: Sequence[Event]) -> Event:
    """Several changes to one entry as one. They come oldest first, each through `apply_change`."""
    fields: dict[str, Any] = {}
    for event in events:
        earlier, fields = fields, {**fields, **event.fields}
        if "changedFields" in earlier:
            fields["changedFields"] = list(
                dict.fromkeys([*earlier["changedFields"], *fields["changedFields"]])
            )
        # An edit after creating or publishing is still news of a new or a published entry.
        if fields.get("action") == "updated" and earlier.get("action") in ("created", "published"):
            fields["action"] = earlier["action"]
    return replace(events[-1], fields=fields)
