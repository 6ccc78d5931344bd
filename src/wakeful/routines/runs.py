"""A run is one execution of a routine. Every wake-up starts one here, and every run leaves a receipt."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.notifications.outbox import Notification, notifications_of
from wakeful.chats.steps import Step, steps_of
from wakeful.chats.turns import State, open_turn
from wakeful.checks.snapshots import Difference
from wakeful.errors import TooBusy
from wakeful.routines.inspections import load_difference
from wakeful.shapes import Instant, Shape, when_set
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import projects, routines, runs, turns
from wakeful.store.transactions import Reader, Row, Transaction, not_found

BACKLOG = 10_000

WakeKind = Literal["hand", "schedule", "event", "webhook"]


class Wake(Shape):
    kind: WakeKind
    due_at: Instant | None = when_set("When the schedule was due; the last time, on a missed receipt.")
    late: bool | None = when_set("The run catches up on a time that was missed.")
    missed: int | None = when_set("How many due times passed while Wakeful was off.")
    event_kinds: list[str] | None = when_set("The kinds of the events in its items.")
    hook_id: str | None = when_set("The hook that took the delivery.")
    again_of: str | None = when_set("The run whose items or payload this one takes up again.")


def brings_something(wake: Wake, payload: object) -> bool:
    """A publish only tells the checks to look again. Other events and payloads are news themselves."""
    return payload not in (None, {}, []) or bool(set(wake.event_kinds or ()) - {"site.published"})


class Run(Shape):
    id: str
    routine_id: str
    agent_id: str
    project_id: str
    state: State
    outcome: Literal["quiet", "reported", "decision"] | None
    report: str | None = Field(description="Markdown.")
    error: str | None = Field(description="Why it failed.")
    note: str | None = Field(description="What it is doing or waiting for.")
    wake: Wake
    item_count: int
    model_calls: int = Field(description="Those with web search too.")
    input_tokens: int
    output_tokens: int
    cost: float = Field(description="In US dollars.")
    created_at: Instant
    started_at: Instant | None
    ended_at: Instant | None


class Receipt(Run):
    instructions: str = Field(description="As they were for this run.")
    checks: list[str]
    payload: Any = Field(description="What the hook was sent.")
    findings: Difference | None
    steps: list[Step]
    notifications: list[Notification]


_RUNS = sa.select(
    *(column for column in turns.c if column is not turns.c.model_calls),
    (turns.c.model_calls + turns.c.searches).label("model_calls"),
    *runs.c["routine_id", "wake", "item_count", "outcome", "report"],
).join_from(turns, runs)
_WHOLE_RUN = _RUNS.add_columns(*runs.c["instructions", "checks", "payload"]).where(
    turns.c.id == sa.bindparam("id")
)
_LATEST = (
    sa.select(runs.c.woke_at, turns.c.state)
    .join_from(runs, turns)
    .where(runs.c.routine_id == sa.bindparam("routine_id"), runs.c.wake_kind == sa.bindparam("kind"))
    .where(turns.c.state != "missed")
    .order_by(runs.c.woke_at.desc())
    .limit(sa.bindparam("count"))
)
_QUEUED = sa.select(sa.func.count()).where(
    turns.c.project_id == sa.bindparam("project_id"), turns.c.state == "queued", turns.c.kind == "run"
)


def start_run(
    tx: Transaction,
    routine: Row,
    wake: Wake,
    *,
    key: str | None = None,
    payload: object = None,
    item_count: int = 0,
) -> str:
    """Queue a run of a routine whose project is locked. A wake-up that was missed leaves only its receipt."""
    run_id = open_turn(
        tx,
        "run",
        project_id=routine.project_id,
        agent_id=routine.agent_id,
        thread_id=routine.id,
        state="missed" if wake.missed else "queued",
    )
    tx.insert(
        runs,
        id=run_id,
        routine_id=routine.id,
        wake_kind=wake.kind,
        woke_at=tx.now,
        wake=wake.to_json(),
        key=key,
        payload=payload,
        item_count=item_count,
        instructions=routine.instructions,
        checks=routine.checks,
    )
    return run_id


def run_by_hand(tx: Transaction, routine_id: str) -> Receipt:
    return _start_by_hand(tx, routine_id, Wake(kind="hand"))


def run_again(tx: Transaction, run_id: str) -> Receipt:
    """Run the routine as it is now, on what woke an earlier run."""
    earlier = run_row(tx, run_id)
    wake = Wake.parse(earlier.wake)
    again = Wake(
        kind="hand", again_of=wake.again_of or run_id, event_kinds=wake.event_kinds, hook_id=wake.hook_id
    )
    return _start_by_hand(tx, earlier.routine_id, again, earlier.payload, earlier.item_count)


def _start_by_hand(
    tx: Transaction, routine_id: str, wake: Wake, payload: object = None, item_count: int = 0
) -> Receipt:
    routine = tx.get_locked(routines, routine_id)
    if room_in_backlog(tx, routine.project_id) <= 0:
        raise backlog_is_full()
    return get_receipt(tx, start_run(tx, routine, wake, payload=payload, item_count=item_count))


def room_in_backlog(db: Reader, project_id: str) -> int:
    return BACKLOG - int(db.scalar(_QUEUED, project_id=project_id))


def backlog_is_full() -> TooBusy:
    return TooBusy(f"The project already has {BACKLOG:,} runs queued. Send this again later.", retry_after=60)


def latest_runs(db: Reader, routine_id: str, kind: WakeKind, count: int) -> list[Row]:
    """The `woke_at` and `state` of the last runs that one kind of wake-up started, newest first."""
    return list(db.all(_LATEST, routine_id=routine_id, kind=kind, count=count))


def run_row(db: Reader, run_id: str) -> Row:
    row = db.first(_WHOLE_RUN, id=run_id)
    if row is None:
        raise not_found(runs, run_id)
    return row


def get_receipt(db: Reader, run_id: str) -> Receipt:
    return Receipt.of(
        run_row(db, run_id),
        findings=load_difference(db, run_id),
        steps=steps_of(db, run_id),
        notifications=notifications_of(db, run_id),
    )


def list_runs(db: Reader, routine_id: str, paging: Paging) -> Page[Run]:
    db.get(routines, routine_id)
    return page_of(db, _RUNS.where(turns.c.thread_id == routine_id), paging, Run.of)


def list_project_runs(db: Reader, project_id: str, paging: Paging) -> Page[Run]:
    db.get(projects, project_id)
    return page_of(db, _RUNS.where(turns.c.project_id == project_id), paging, Run.of)


def next_runs(db: Reader, project_id: str) -> dict[str, Run]:
    """By routine, its run that is live or about to be."""
    rows = db.all(_RUNS.where(turns.c.project_id == project_id, turns.c.floor.is_not(None)))
    return {row.routine_id: Run.of(row) for row in rows}
