"""Stores what a source tells. One change that two sources tell of is one event."""

from collections.abc import Sequence
from datetime import datetime

from wakeful.changes.authorship import attributed
from wakeful.routines.entries import apply_to_entries
from wakeful.routines.intake import on_a_branch, stored_ids, take_events
from wakeful.routines.inventory import learn
from wakeful.sources.tellings import NAMED_BY, told_by_others
from wakeful.store.transactions import Transaction
from wakeful.triggers.events import Event

API = "api"


def record(
    tx: Transaction, project_id: str, source: str, arrived: Sequence[Event], since: datetime | None = None
) -> list[bool]:
    """Returns, for each event, whether the project had it already.

    `source` is a hook's id or a poll's name. A poll gives `since`, the time of its last look.
    """
    tx.lock_project(project_id)
    arrived = attributed(tx, project_id, on_a_branch(tx, project_id, arrived))
    repeated = stored_ids(tx, project_id, arrived)
    fresh = list({event.id: event for event in arrived if event.id not in repeated}.values())
    echoes = told_by_others(tx, project_id, source, fresh, since)
    duplicates = iter(take_events(tx, project_id, [event for event in arrived if event.id not in echoes]))
    return [event.id in echoes or next(duplicates) for event in arrived]


def record_sent(tx: Transaction, project_id: str, arrived: Sequence[Event]) -> list[bool]:
    """For the API. Its content comes by the thousand, and is set against no other source's."""
    if any(event.on in NAMED_BY for event in arrived):
        return record(tx, project_id, API, arrived)
    return take_events(tx, project_id, arrived)


def record_baseline(tx: Transaction, project_id: str, standing: Sequence[Event]) -> None:
    """The entries and the inventory learn of what was there already. No event is stored."""
    tx.lock_project(project_id)
    learn(tx, project_id, apply_to_entries(tx, project_id, on_a_branch(tx, project_id, standing)))
