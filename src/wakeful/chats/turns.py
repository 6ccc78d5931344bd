"""Turns, and which of them may be live. A run is a turn in its routine's hidden thread.

One turn of a thread has the floor: the live one, or else the next. A project's runs share a limit, and
a person's turns are outside it. Every function here expects the project to be locked.
"""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from functools import partial
from typing import Literal

import sqlalchemy as sa

from wakeful.chats.transcripts import drop_transcript
from wakeful.store.tables import projects, turns
from wakeful.store.transactions import Reader, Row, Segment, Transaction

TurnKind = Literal["chat", "run", "summary"]
State = Literal["queued", "active", "waiting", "completed", "missed", "failed", "cancelled"]
UNFINISHED = ("queued", "active", "waiting")

_FLOOR_HOLDER = sa.select(turns.c.id).where(turns.c.floor == sa.bindparam("thread_id"))
_OLDEST_QUEUED = (
    sa.select(turns.c.id)
    .where(turns.c.thread_id == sa.bindparam("thread_id"), turns.c.state == "queued")
    .where(turns.c.parked == sa.false())
    .order_by(turns.c.seq)
    .limit(1)
)
# The range reads the index of floors, and so skips every finished turn.
_ACTIVE = turns.select().where(turns.c.floor > "", turns.c.state == "active")
_ENDED_HOLDS = sa.select(turns.c.project_id).where(turns.c.held_until <= sa.bindparam("now"))
_WITH_THE_FLOOR = (
    sa.select(
        *turns.c["seq", "id", "kind", "state", "segment", "held_until", "started_at"],
        projects.c.parallel_runs,
    )
    .join_from(turns, projects)
    .where(turns.c.project_id == sa.bindparam("project_id"), turns.c.floor.is_not(None))
)


@dataclass(frozen=True)
class Turn:
    seq: int
    id: str
    project_id: str
    agent_id: str
    thread_id: str
    kind: TurnKind
    state: State
    floor: str | None
    segment: int
    """Counts the times that the turn became live."""
    cancelling: bool
    fence: str
    worked_seconds: float
    model_calls: int

    @classmethod
    def of(cls, row: Row) -> "Turn":
        return cls(*(getattr(row, field.name) for field in fields(cls)))

    @property
    def current(self) -> Segment:
        return Segment(self.id, self.segment)

    def is_live_as(self, segment: Segment) -> bool:
        return self.state == "active" and self.current == segment


def get_turn(db: Reader, turn_id: str) -> Turn:
    return Turn.of(db.get(turns, turn_id))


def active_turns(db: Reader) -> list[Turn]:
    return [Turn.of(row) for row in db.all(_ACTIVE)]


def lock_turn(tx: Transaction, turn_id: str) -> Turn:
    return Turn.of(tx.get_locked(turns, turn_id))


def is_a_run(turn_id: str | None) -> bool:
    return turn_id is not None and turn_id.startswith("run_")


def new_fence() -> str:
    return secrets.token_hex(6)


def open_turn(
    tx: Transaction,
    kind: TurnKind,
    *,
    project_id: str,
    agent_id: str,
    thread_id: str,
    state: Literal["queued", "missed"] = "queued",
    fence: str | None = None,
) -> str:
    is_next = state == "queued" and not has_a_turn(tx, thread_id)
    if is_next:
        admit(tx, project_id)
    return tx.create(
        turns,
        "run" if kind == "run" else "trn",
        project_id=project_id,
        agent_id=agent_id,
        thread_id=thread_id,
        kind=kind,
        state=state,
        floor=thread_id if is_next else None,
        fence=fence or new_fence(),
        ended_at=tx.now if state == "missed" else None,
    )


def end_turn(
    tx: Transaction,
    turn: Turn,
    state: Literal["completed", "failed", "cancelled"],
    *,
    error: str | None = None,
    note: str | None = None,
) -> None:
    tx.update(
        turns, turn.id, state=state, error=error, note=note, floor=None, held_until=None, ended_at=tx.now
    )
    if turn.segment > 1 or turn.state != "active":
        drop_transcript(tx, turn.id)
    _pass_the_floor(tx, turn)


def note_progress(tx: Transaction, turn: Turn, note: str | None) -> None:
    now = lock_turn(tx, turn.id)
    if now.is_live_as(turn.current) and not now.cancelling:
        tx.update(turns, turn.id, note=note)


def suspend_turn(tx: Transaction, turn: Turn, note: str) -> None:
    """Wait for a person, holding neither a slot nor the thread."""
    tx.update(turns, turn.id, state="waiting", note=note, floor=None)
    _pass_the_floor(tx, turn)


def resume_turn(tx: Transaction, turn: Turn) -> None:
    is_next = not has_a_turn(tx, turn.thread_id)
    tx.update(turns, turn.id, state="queued", note=None, floor=turn.thread_id if is_next else None)
    admit(tx, turn.project_id)


def hold_turn(tx: Transaction, turn: Turn, until: datetime, note: str) -> None:
    """Give up the slot but keep the floor, since the thread's later turns would be held too."""
    tx.update(turns, turn.id, state="queued", held_until=until, note=note)
    admit(tx, turn.project_id)


def park_turns(
    tx: Transaction, project_id: str, thread_id: str, which: sa.ColumnElement[bool], note: str
) -> None:
    """Keep some of a thread's queued turns back, and let its others pass."""
    queued = turns.update().where(turns.c.thread_id == thread_id, turns.c.state == "queued", which)
    tx.execute(queued.values(parked=True, floor=None, held_until=None, note=note))
    _fill_the_floor(tx, project_id, thread_id)


def unpark_turns(tx: Transaction, project_id: str, thread_id: str) -> None:
    parked = turns.update().where(turns.c.thread_id == thread_id, turns.c.state == "queued", turns.c.parked)
    tx.execute(parked.values(parked=False, note=None))
    _fill_the_floor(tx, project_id, thread_id)


def release_holds(tx: Transaction, project_id: str) -> None:
    """Let held turns try again now, because what held them may have changed."""
    _release(tx, project_id, turns.c.held_until.is_not(None))


def projects_with_ended_holds(db: Reader) -> set[str]:
    return set(db.scalars(_ENDED_HOLDS, now=db.now))


def release_ended_holds(tx: Transaction, project_id: str) -> None:
    tx.lock_project(project_id)
    _release(tx, project_id, turns.c.held_until <= tx.now)


def _release(tx: Transaction, project_id: str, held: sa.ColumnElement[bool]) -> None:
    which = sa.and_(turns.c.project_id == project_id, turns.c.state == "queued", held)
    tx.execute(turns.update().where(which).values(held_until=None, note=None))
    admit(tx, project_id)


def admit(tx: Transaction, project_id: str) -> None:
    """Make live whatever may be, once the rest of the transaction has had its say."""
    tx.before_commit(("admit", project_id), partial(_admit, tx, project_id))


def _admit(tx: Transaction, project_id: str) -> None:
    # Sorted here: asked to sort, SQLite would walk all of the project's turns in order.
    rows = sorted(tx.all(_WITH_THE_FLOOR, project_id=project_id), key=lambda row: row.seq)
    live_runs = sum(row.state == "active" and row.kind == "run" for row in rows)
    for row in rows:
        if row.state == "active" or row.held_until:
            continue
        if row.kind == "run":
            if live_runs >= row.parallel_runs:
                continue
            live_runs += 1
        segment, started_at = row.segment + 1, row.started_at or tx.now
        tx.update(turns, row.id, state="active", segment=segment, started_at=started_at)
        tx.begin_work(Segment(row.id, segment))


def has_a_turn(db: Reader, thread_id: str) -> bool:
    """Whether some turn has the thread's floor."""
    return db.first(_FLOOR_HOLDER, thread_id=thread_id) is not None


def _pass_the_floor(tx: Transaction, turn: Turn) -> None:
    if turn.floor is not None:
        _fill_the_floor(tx, turn.project_id, turn.thread_id)


def _fill_the_floor(tx: Transaction, project_id: str, thread_id: str) -> None:
    if not has_a_turn(tx, thread_id) and (next_id := tx.scalar(_OLDEST_QUEUED, thread_id=thread_id)):
        tx.update(turns, next_id, floor=thread_id)
    admit(tx, project_id)
