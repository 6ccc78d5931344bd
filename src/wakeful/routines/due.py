"""A due time makes its run and moves the schedule on, in one transaction."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from wakeful.routines.runs import Wake, latest_runs, start_run
from wakeful.routines.schedules import Schedule, due
from wakeful.store.tables import routines, runs
from wakeful.store.transactions import Reader, Row, Transaction

_DUE = sa.select(routines.c.id).where(routines.c.next_due_at <= sa.bindparam("now"))


def due_routines(db: Reader) -> Sequence[str]:
    return db.scalars(_DUE, now=db.now)


def wake_on_schedule(tx: Transaction, routine_id: str) -> None:
    routine = tx.get_locked(routines, routine_id)
    if routine.next_due_at is None or routine.next_due_at > tx.now:
        return
    times = due(Schedule.parse(routine.schedule), routine.next_due_at, tx.now)
    tx.update(routines, routine_id, next_due_at=times.next)
    if times.last_missed:
        _start_once(tx, routine, times.last_missed, missed=times.missed)
    if any(run.state == "queued" for run in latest_runs(tx, routine_id, "schedule", 1)):
        return
    if times.on_time:
        _start_once(tx, routine, times.on_time)
    elif times.last_missed and routine.catch_up:
        _start_once(tx, routine, times.last_missed, late=True)


def _start_once(
    tx: Transaction, routine: Row, due_at: datetime, *, missed: int | None = None, late: bool | None = None
) -> None:
    """A clock that is set back can bring the same instant round again."""
    key = f"{'missed' if missed else 'due'}/{routine.id}/{due_at.isoformat()}"
    if tx.first(sa.select(runs.c.id).where(runs.c.key == key)) is None:
        start_run(tx, routine, Wake(kind="schedule", due_at=due_at, missed=missed, late=late), key=key)
