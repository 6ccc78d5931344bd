"""Matches gather in a routine's batch, which becomes one run when its time is up and the daily cap allows."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.messages import post_once
from wakeful.prose import counted
from wakeful.routines.entries import with_current_entries
from wakeful.routines.listeners import rule_of
from wakeful.routines.runs import Wake, latest_runs, start_run
from wakeful.routines.traces import match_line, trace_line
from wakeful.store.tables import batches, events, hearings, routines, traces, turns
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.rules import Rule

BATCH_SECONDS = 60
BatchSeconds = Annotated[float, Field(ge=0, le=86_400)]

_LAST_SEQ = 2**63 - 1

# The names differ from the columns', which an UPDATE keeps for its own values.
_BATCH = batches.c.routine_id == sa.bindparam("of")
_IS_DUE = sa.and_(
    batches.c.due_at <= sa.bindparam("now"), ~sa.exists().where(hearings.c.routine_id == batches.c.routine_id)
)
_READY = (
    sa.select(routines)
    .join_from(batches, routines)
    .where(
        _BATCH, _IS_DUE, ~sa.exists().where(turns.c.floor == batches.c.routine_id, turns.c.state == "active")
    )
)
_DUE_AND_IDLE = sa.select(batches.c.routine_id).where(
    _IS_DUE, ~sa.exists().where(turns.c.floor == batches.c.routine_id)
)
_CHANGE_BATCH = batches.update().where(_BATCH)
_DELETE_BATCH = batches.delete().where(_BATCH)


def gathered_through(routine_id: object, seq: object = _LAST_SEQ) -> sa.ColumnElement[bool]:
    """The routine's matches that have no run yet, up to an event."""
    return sa.and_(
        traces.c.routine_id == routine_id,
        traces.c.run_id.is_(None),
        traces.c.item.is_not(None),
        # Written as a sum, so that SQLite does not take it for a range of the primary key.
        traces.c.event_seq + 0 <= seq,
    )


_GATHERED = gathered_through(sa.bindparam("of"), sa.bindparam("through", _LAST_SEQ, type_=sa.BigInteger))
_CHANGE_GATHERED = traces.update().where(_GATHERED)
_EXTENT = sa.select(sa.func.max(traces.c.event_seq), sa.func.count(traces.c.to_judge)).where(_GATHERED)
_STALE = (
    sa.select(events.c.seq, events.c.body, traces.c.item)
    .join_from(traces, events)
    .where(_GATHERED, traces.c.revision != sa.bindparam("revision"))
)
_ITEMS_BY_KIND = (
    sa.select(events.c.kind, sa.func.count(traces.c.item.distinct()).label("item_count"))
    .join_from(traces, events)
    .where(_GATHERED)
    .group_by(events.c.kind)
)


def cap_lifts_at(latest_runs: Sequence[datetime], runs_per_day: int) -> datetime | None:
    """When the next run is allowed, given the times of the latest, newest first. None if they are few."""
    return latest_runs[runs_per_day - 1] + timedelta(hours=24) if len(latest_runs) >= runs_per_day else None


def gather(tx: Transaction, listening: Sequence[Row]) -> None:
    """These routines have new matches. The window of a batch counts from its first."""
    tx.insert_new(
        batches,
        [
            {
                "routine_id": row.id,
                "opened_at": tx.now,
                "due_at": tx.now + timedelta(seconds=row.batch_seconds),
            }
            for row in listening
        ],
    )
    for routine in listening:
        if routine.batch_seconds == 0:
            close_batch(tx, routine.id)


def due_batches(db: Reader) -> Sequence[str]:
    """The batch of a routine with a run in hand is left for the end of that run to close."""
    return db.scalars(_DUE_AND_IDLE, now=db.now)


def wake_on_batch(tx: Transaction, routine_id: str) -> None:
    tx.get_locked(routines, routine_id)
    close_batch(tx, routine_id)


def close_batch(tx: Transaction, routine_id: str) -> None:
    """Turn the routine's batch into a run, or hand it to the judge, if it has one and may."""
    routine = tx.first(_READY, of=routine_id, now=tx.now)
    if routine is None:
        return
    rule = rule_of(routine)
    recent = latest_runs(tx, routine_id, "event", rule.runs_per_day)
    if recent and recent[0].state == "queued":
        return
    _check_again(tx, routine, rule)
    last_seq, doubtful = tx.all(_EXTENT, of=routine_id)[0]
    allowed_at = cap_lifts_at([run.woke_at for run in recent], rule.runs_per_day)
    if last_seq and allowed_at and allowed_at > tx.now:
        _wait_for_the_cap(tx, routine, rule, until=allowed_at)
        return
    tx.execute(_DELETE_BATCH, of=routine_id)
    if doubtful:
        tx.insert(hearings, routine_id=routine_id, through_seq=last_seq, revision=routine.revision)
    elif last_seq:
        run_batch(tx, routine, last_seq)


def run_batch(tx: Transaction, routine: Row, through: int) -> str | None:
    """Start a run on the matches up to an event, if any are left."""
    counts = {row.kind: row.item_count for row in tx.all(_ITEMS_BY_KIND, of=routine.id, through=through)}
    if not counts:
        return None
    run_id = start_run(
        tx, routine, Wake(kind="event", event_kinds=sorted(counts)), item_count=sum(counts.values())
    )
    tx.execute(_CHANGE_GATHERED, of=routine.id, through=through, run_id=run_id)
    return run_id


def retime_batch(tx: Transaction, routine_id: str, batch_seconds: float) -> None:
    """The trigger or its window has changed. A batch that is with the judge opens again."""
    if opened_at := tx.scalar(sa.select(batches.c.opened_at).where(_BATCH), of=routine_id):
        tx.execute(_CHANGE_BATCH, of=routine_id, due_at=opened_at + timedelta(seconds=batch_seconds))
    if _end_hearing(tx, routine_id):
        tx.upsert(batches, [{"routine_id": routine_id, "opened_at": tx.now, "due_at": tx.now}])


def discard_batch(tx: Transaction, routine_id: str, *, paused: bool) -> None:
    if tx.execute(_DELETE_BATCH, of=routine_id) + _end_hearing(tx, routine_id):
        cause = "The routine was paused" if paused else "Its trigger was removed"
        line = trace_line("paused" if paused else "unmatched", f"{cause} before it ran.")
        tx.execute(_CHANGE_GATHERED, of=routine_id, **line)


def _end_hearing(tx: Transaction, routine_id: str) -> int:
    return tx.execute(hearings.delete().where(hearings.c.routine_id == routine_id))


def _check_again(tx: Transaction, routine: Row, rule: Rule) -> None:
    stale = tx.all(_STALE, of=routine.id, revision=routine.revision)
    current = with_current_entries(tx, routine.project_id, [Event.from_json(row.body) for row in stale])
    key = {"routine_id": routine.id, "revision": routine.revision, "heard": None, "run_id": None}
    pairs = zip(stale, current, strict=True)
    tx.upsert(
        traces, [{"event_seq": row.seq, **key, **match_line(rule, event, row.item)} for row, event in pairs]
    )


def _wait_for_the_cap(tx: Transaction, routine: Row, rule: Rule, until: datetime) -> None:
    tx.execute(_CHANGE_BATCH, of=routine.id, due_at=until)
    text = (
        f"It has reached its daily cap of {counted(rule.runs_per_day, 'run')}. "
        "New matches are kept, and become one run as soon as the cap allows."
    )
    # A steady stream meets the cap again after every run, and that is not news.
    post_once(
        tx, routine.agent_id, "notice", text, key=f"cap/{routine.id}/{tx.now.date()}", title=routine.name
    )
