"""What the transaction that ends a run also writes: the chat, the snapshot, and what wakes next."""

import re
from datetime import timedelta

import sqlalchemy as sa

from wakeful.chats.messages import post, post_quiet
from wakeful.chats.needs import ask_for_a_model, raise_question, withdraw_approvals
from wakeful.chats.notifications.letters import Kind
from wakeful.chats.notifications.outbox import queue
from wakeful.chats.outcomes import Decision, Outcome, Quiet
from wakeful.chats.turns import Turn, end_turn, get_turn
from wakeful.prose import escaped, listed
from wakeful.routines.assignments import Assignment
from wakeful.routines.batches import close_batch
from wakeful.routines.inspections import forget_snapshot, move_snapshot_on
from wakeful.routines.intake import take_events
from wakeful.routines.reports import BLOCKED
from wakeful.routines.routines import change_routine
from wakeful.routines.runs import Wake, brings_something
from wakeful.store.tables import messages, needs, routines, runs, turns
from wakeful.store.transactions import Row, Transaction
from wakeful.triggers.catalog import FINISHED
from wakeful.triggers.events import parse_event

FAILURES_BEFORE_PAUSE = 5
_TOGETHER = timedelta(hours=1)


def completed(
    tx: Transaction, turn: Turn, *, assignment: Assignment, outcome: Outcome, lacks_model: bool
) -> None:
    routine = tx.get(routines, turn.thread_id)
    if routine.causes_told:
        tx.update(routines, routine.id, failures=0, causes_told=[])
        post(tx, turn.agent_id, "notice", "It works again.", title=routine.name, run_id=turn.id)
        _send_out(tx, turn, "failures", f"{routine.name} works again", "Its latest run completed.")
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
        _send_out(tx, turn, "failures", f"{routine.name} failed", escaped(cause))
    failures = routine.failures + 1
    tx.update(routines, routine.id, failures=failures, causes_told=sorted({*routine.causes_told, gist}))
    if failures >= FAILURES_BEFORE_PAUSE and not routine.paused:
        change_routine(tx, routine.id, {"paused": True})
        text = f"It is paused after {failures} failures in a row. Turn it on again once the cause is fixed."
        post(tx, turn.agent_id, "notice", text, title=routine.name, run_id=turn.id)
        _send_out(tx, turn, "failures", f"{routine.name} is paused", text)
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
    replaced = [row.id for row in rows if _only_repeats_the_routine(row)][:-1]
    tools = _tools_to_approve(tx, turn.id)
    if all(tools != _tools_to_approve(tx, run_id) for run_id in replaced if run_id != turn.id):
        # The arguments stay out of it: nobody has yet approved of their being sent anywhere.
        text = f"A run waits until someone lets it use {escaped(listed(tools))}. Answer under Needs you."
        _send_out(tx, turn, "decisions", f"{tx.get(routines, turn.thread_id).name} needs approval", text)
    for run_id in replaced:
        end_turn(tx, get_turn(tx, run_id), "cancelled", note="A later run took its place.")
        withdraw_approvals(tx, run_id)
        forget_snapshot(tx, run_id)
    close_batch(tx, turn.thread_id)


def _tools_to_approve(tx: Transaction, run_id: str) -> list[str]:
    asked = sa.select(needs.c.detail).where(needs.c.turn_id == run_id, needs.c.closed_at.is_(None))
    return sorted({detail["tool"] for detail in tx.scalars(asked.where(needs.c.kind == "approval"))})


def _only_repeats_the_routine(run: Row) -> bool:
    wake = Wake.parse(run.wake)
    return wake.kind == "schedule" or (bool(run.checks) and not brings_something(wake, run.payload))


def _tell_the_chat(tx: Transaction, turn: Turn, title: str, outcome: Outcome) -> str:
    if isinstance(outcome, Quiet):
        post_quiet(tx, turn.agent_id, turn.id)
        return "quiet"
    if isinstance(outcome, Decision):
        need_id = raise_question(tx, turn, outcome)
        if not tx.first(sa.select(messages.c.id).where(messages.c.need_id == need_id).limit(1)):
            _send_out(tx, turn, "decisions", f"{title} needs a decision", _written_out(outcome))
        post(tx, turn.agent_id, "decision", outcome.report, title=title, run_id=turn.id, need_id=need_id)
        return "decision"
    if not _repeats_a_block(tx, turn, title, outcome.report):
        post(tx, turn.agent_id, "report", outcome.report, title=title, run_id=turn.id)
        _send_out(tx, turn, "reports", title, outcome.report)
    return "reported"


def _repeats_a_block(tx: Transaction, turn: Turn, title: str, report: str) -> bool:
    """Routines that wake together are all kept out. Each receipt says so, and the chat hears it once."""
    if not report.startswith(BLOCKED):
        return False
    same = sa.select(messages.c.id).where(messages.c.agent_id == turn.agent_id, messages.c.text == report)
    lately = messages.c.created_at > tx.now - _TOGETHER
    return tx.first(same.where(lately, messages.c.title != title).limit(1)) is not None


def _written_out(decision: Decision) -> str:
    options = "\n".join(
        f"- {escaped(option)}{' (recommended)' if option == decision.recommendation else ''}"
        for option in decision.options
    )
    return f"**{escaped(decision.question)}**\n\n{options}\n\n---\n\n{decision.report}"


def _send_out(tx: Transaction, turn: Turn, kind: Kind, title: str, text: str) -> None:
    queue(tx, turn.project_id, turn.agent_id, kind, title, text, run_id=turn.id)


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
