"""Takes events in: stores each once, and notes what every listening routine makes of it."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from wakeful.routines.batches import gather
from wakeful.routines.entries import apply_to_entries, stored_key
from wakeful.routines.inventory import learn
from wakeful.routines.listeners import listening, rule_of
from wakeful.routines.traces import match_line, trace_line
from wakeful.store.tables import events, projects, traces
from wakeful.store.transactions import VALUES_AT_ONCE, Reader, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.guards import held_by

_STORED = sa.select(events.c.id, events.c.seq).where(
    events.c.project_id == sa.bindparam("project_id"), events.c.id.in_(sa.bindparam("ids", expanding=True))
)
_MAIN_BRANCH = sa.select(projects.c.main_branch).where(projects.c.id == sa.bindparam("id"))


def take_events(
    tx: Transaction, project_id: str, arrived: Sequence[Event], second_hop: bool = False
) -> list[bool]:
    """Returns, for each event, whether it is a duplicate."""
    tx.lock_project(project_id)
    main_branch = tx.scalar(_MAIN_BRANCH, id=project_id)
    seen = stored_ids(tx, project_id, arrived)
    duplicates, fresh = [], []
    for event in arrived:
        duplicates.append(event.id in seen)
        if event.id not in seen:
            seen.add(event.id)
            fresh.append(_on_a_branch(event, main_branch))
    fresh = apply_to_entries(tx, project_id, fresh)
    arrival = {"project_id": project_id, "received_at": tx.now, "second_hop": second_hop}
    tx.insert_all(events, [{"id": e.id, "kind": e.on, "body": e.to_json(), **arrival} for e in fresh])
    learn(tx, project_id, fresh)
    _tell_listeners(tx, project_id, fresh, main_branch, second_hop)
    return duplicates


def stored_ids(db: Reader, project_id: str, arrived: Sequence[Event]) -> set[str]:
    return set(_seqs(db, project_id, arrived))


def on_a_branch(db: Reader, project_id: str, arrived: Sequence[Event]) -> list[Event]:
    main_branch = db.scalar(_MAIN_BRANCH, id=project_id)
    return [_on_a_branch(event, main_branch) for event in arrived]


def _on_a_branch(event: Event, main_branch: str) -> Event:
    return event if event.branch else replace(event, branch=main_branch)


def _seqs(db: Reader, project_id: str, these: Sequence[Event]) -> dict[str, int]:
    ids = [event.id for event in these]
    return {
        row.id: row.seq
        for start in range(0, len(ids), VALUES_AT_ONCE)
        for row in db.all(_STORED, project_id=project_id, ids=ids[start : start + VALUES_AT_ONCE])
    }


def _tell_listeners(
    tx: Transaction, project_id: str, fresh: Sequence[Event], main_branch: str, second_hop: bool
) -> None:
    audiences = {
        (kind, watch_id): [(row, rule_of(row)) for row in listening(tx, project_id, [kind], watch_id)]
        for kind, watch_id in set(map(_topic, fresh))
    }
    heard = [event for event in fresh if audiences[_topic(event)]]
    if not heard:
        return
    seqs = _seqs(tx, project_id, heard)
    lines, woken = [], {}
    for event in heard:
        seq = seqs[event.id]
        item = stored_key(event) or str(seq)
        for routine, rule in audiences[_topic(event)]:
            if routine.paused:
                line = trace_line("paused", "The routine is paused.")
            elif guard := held_by(
                event, routine_id=routine.id, main_branch=main_branch, second_hop=second_hop
            ):
                line = trace_line("held", guard)
            elif (line := match_line(rule, event, item))["item"]:
                woken[routine.id] = routine
            lines.append({"event_seq": seq, "routine_id": routine.id, "revision": routine.revision, **line})
    tx.insert_all(traces, lines)
    gather(tx, list(woken.values()))


def _topic(event: Event) -> tuple[str, str | None]:
    return event.on, event.fields.get("watchId")
