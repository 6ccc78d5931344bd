"""Matches gather in a routine's batch, which becomes one run when its time is up and the daily cap allows."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from wakeful.chats.messages import post_notice_once
from wakeful.prose import counted
from wakeful.routines.entries import with_current_entries
from wakeful.routines.runs import Wake, latest_runs, start_run
from wakeful.store.tables import batches, events, routines, traces, turns
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

DAY = timedelta(hours=24)

# The names differ from the columns', which an UPDATE keeps for its own values.
_GATHERED = sa.and_(
    traces.c.routine_id == sa.bindparam("of"), traces.c.run_id.is_(None), traces.c.item.is_not(None)
)
_BATCH = batches.c.routine_id == sa.bindparam("of")

_READY = (
    sa.select(routines)
    .join_from(batches, routines)
    .where(_BATCH, batches.c.due_at <= sa.bindparam("now"))
    .where(~sa.exists().where(turns.c.floor == batches.c.routine_id, turns.c.state == "active"))
)
_DUE_AND_IDLE = sa.select(batches.c.routine_id).where(
    batches.c.due_at <= sa.bindparam("now"), ~sa.exists().where(turns.c.floor == batches.c.routine_id)
)
_STALE = (
    sa.select(events.c.seq, events.c.body)
    .join_from(traces, events)
    .where(_GATHERED, traces.c.revision != sa.bindparam("revision"))
)
_ITEMS_BY_KIND = (
    sa.select(events.c.kind, sa.func.count(traces.c.item.distinct()).label("item_count"))
    .join_from(traces, events)
    .where(_GATHERED)
    .group_by(events.c.kind)
)
_CHANGE_GATHERED = traces.update().where(_GATHERED)
_CHANGE_BATCH = batches.update().where(_BATCH)
_DELETE_BATCH = batches.delete().where(_BATCH)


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
    """Turn the routine's batch into a run, if it has one and may."""
    routine = tx.first(_READY, of=routine_id, now=tx.now)
    if routine is None:
        return
    rule = Rule.parse(routine.event["rule"])
    recent = latest_runs(tx, routine_id, "event", rule.runs_per_day)
    if recent and recent[0].state == "queued":
        return
    _check_again(tx, routine, rule)
    counts = {row.kind: row.item_count for row in tx.all(_ITEMS_BY_KIND, of=routine_id)}
    if counts and len(recent) == rule.runs_per_day and recent[-1].woke_at + DAY > tx.now:
        _wait_for_the_cap(tx, routine, rule, until=recent[-1].woke_at + DAY)
        return
    tx.execute(_DELETE_BATCH, of=routine_id)
    if counts:
        wake = Wake(kind="event", event_kinds=sorted(counts))
        run_id = start_run(tx, routine, wake, item_count=sum(counts.values()))
        tx.execute(_CHANGE_GATHERED, of=routine_id, run_id=run_id)


def retime_batch(tx: Transaction, routine_id: str, batch_seconds: float) -> None:
    """The window or the cap has changed."""
    if opened_at := tx.scalar(sa.select(batches.c.opened_at).where(_BATCH), of=routine_id):
        tx.execute(_CHANGE_BATCH, of=routine_id, due_at=opened_at + timedelta(seconds=batch_seconds))


def discard_batch(tx: Transaction, routine_id: str, *, paused: bool) -> None:
    verdict, cause = (
        ("paused", "The routine was paused") if paused else ("unmatched", "Its trigger was removed")
    )
    if tx.execute(_DELETE_BATCH, of=routine_id):
        tx.execute(
            _CHANGE_GATHERED, of=routine_id, item=None, verdict=verdict, reason=f"{cause} before it ran."
        )


def _check_again(tx: Transaction, routine: Row, rule: Rule) -> None:
    stale = tx.all(_STALE, of=routine.id, revision=routine.revision)
    current = with_current_entries(tx, routine.project_id, [Event.from_json(row.body) for row in stale])
    for row, event in zip(stale, current, strict=True):
        result = match(rule, event)
        dropped = {"item": None} if result.verdict == "unmatched" else {}
        tx.execute(
            traces.update().where(traces.c.event_seq == row.seq, traces.c.routine_id == routine.id),
            verdict=result.verdict,
            reason=result.reason,
            revision=routine.revision,
            **dropped,
        )


def _wait_for_the_cap(tx: Transaction, routine: Row, rule: Rule, until: datetime) -> None:
    tx.execute(_CHANGE_BATCH, of=routine.id, due_at=until)
    text = (
        f"It has reached its daily cap of {counted(rule.runs_per_day, 'run')}. "
        "New matches are kept, and become one run as soon as the cap allows."
    )
    # A steady stream meets the cap again after every run, and that is not news.
    post_notice_once(tx, routine.agent_id, f"cap/{routine.id}/{tx.now.date()}", text, title=routine.name)
