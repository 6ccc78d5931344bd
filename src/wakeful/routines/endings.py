"""What the transaction that ends a run also writes: the chat, the snapshot, and what wakes next."""

import re

import sqlalchemy as sa

from wakeful.chats.messages import post, post_quiet
from wakeful.chats.needs import ask_for_a_model, raise_question, withdraw_approvals
from wakeful.chats.outcomes import Decision, Outcome, Quiet
from wakeful.chats.turns import Turn, end_turn, get_turn
from wakeful.prose import escaped
from wakeful.routines.assignments import Assignment
from wakeful.routines.batches import close_batch
from wakeful.routines.inspections import forget_snapshot, move_snapshot_on
from wakeful.routines.intake import take_events
from wakeful.routines.routines import change_routine
from wakeful.routines.runs import Wake, brings_something
from wakeful.store.tables import routines, runs, turns
from wakeful.store.transactions import Row, Transaction
from wakeful.triggers.catalog import FINISHED
from wakeful.triggers.events import parse_event

FAILURES_BEFORE_PAUSE = 5


def completed(
    tx: Transaction, turn: Turn, *, assignment: Assignment, outcome: Outcome, lacks_model: bool
) -> None:
    routine = tx.get(routines, turn.thread_id)
    if routine.causes_told:
        tx.update(routines, routine.id, failures=0, causes_told=[])
        post(tx, turn.agent_id, "notice", "It works again.", title=routine.name, run_id=turn.id)
    if lacks_model:
        ask_for_a_model(tx, turn)
    if assignment.checks:
        move_snapshot_on(tx, turn)
    name = _tell_the_chat(tx, turn, routine.name, outcome)
    tx.update(runs, turn.id, outcome=name, report=None if isinstance(outcome, Quiet) else outcome.report)
    _announce(tx, turn, assignment.wake, name)


def failed(tx: Transaction, turn: Turn, cause: str) -> None:
    routine = tx.get(routines, turn.thread_id)
    # Later sentences hold details that differ each time, such as a provider's request id.
    gist = re.split(r"(?<=\.) ", cause, maxsplit=1)[0]
    if gist not in routine.causes_told:
        post(tx, turn.agent_id, "failure", escaped(cause), title=routine.name, run_id=turn.id)
    failures = routine.failures + 1
    tx.update(routines, routine.id, failures=failures, causes_told=sorted({*routine.causes_told, gist}))
    if failures >= FAILURES_BEFORE_PAUSE and not routine.paused:
        change_routine(tx, routine.id, {"paused": True})
        text = f"It is paused after {failures} failures in a row. Turn it on again once the cause is fixed."
        post(tx, turn.agent_id, "notice", text, title=routine.name, run_id=turn.id)
    forget_snapshot(tx, turn.id)
    _announce(tx, turn, Wake.parse(tx.get(runs, turn.id).wake), "failed")


def cancelled(tx: Transaction, turn: Turn) -> None:
    forget_snapshot(tx, turn.id)
    close_batch(tx, turn.thread_id)


def waiting(tx: Transaction, turn: Turn) -> None:
    """Of the waiting runs that would do the same work, the newest stands for them all."""
    query = sa.select(turns.c.id, *runs.c["wake", "payload", "checks"]).join_from(turns, runs)
    rows = tx.all(
        query.where(turns.c.thread_id == turn.thread_id, turns.c.state == "waiting").order_by(turns.c.seq)
    )
    for run_id in [row.id for row in rows if _only_repeats_the_routine(row)][:-1]:
        end_turn(tx, get_turn(tx, run_id), "cancelled", note="A later run took its place.")
        withdraw_approvals(tx, run_id)
        forget_snapshot(tx, run_id)
    close_batch(tx, turn.thread_id)


def _only_repeats_the_routine(run: Row) -> bool:
    wake = Wake.parse(run.wake)
    return wake.kind == "schedule" or (bool(run.checks) and not brings_something(wake, run.payload))


def _tell_the_chat(tx: Transaction, turn: Turn, title: str, outcome: Outcome) -> str:
    if isinstance(outcome, Quiet):
        post_quiet(tx, turn.agent_id, turn.id)
        return "quiet"
    if isinstance(outcome, Decision):
        need_id = raise_question(tx, turn, outcome)
        post(tx, turn.agent_id, "decision", outcome.report, title=title, run_id=turn.id, need_id=need_id)
        return "decision"
    post(tx, turn.agent_id, "report", outcome.report, title=title, run_id=turn.id)
    return "reported"


def _announce(tx: Transaction, turn: Turn, wake: Wake, outcome: str) -> None:
    finished = {
        "on": FINISHED,
        "id": f"{turn.id}.finished",
        "actor": {"type": "routine", "id": turn.thread_id},
        "routineId": turn.thread_id,
        "outcome": outcome,
    }
    second_hop = FINISHED in (wake.event_kinds or ())
    take_events(tx, turn.project_id, [parse_event(finished, tx.now, inside=True)], second_hop)
    close_batch(tx, turn.thread_id)
