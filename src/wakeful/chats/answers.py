"""What a person's answer sets going."""

from collections.abc import Mapping

from wakeful.chats.needs import Need, get_need
from wakeful.chats.replies import say
from wakeful.chats.transcripts import Transcript, load_transcript, save_transcript
from wakeful.chats.turns import get_turn, resume_turn
from wakeful.errors import Conflict, Invalid
from wakeful.store.tables import needs
from wakeful.store.transactions import Row, Transaction


def answer_need(tx: Transaction, need_id: str, answer: str) -> Need:
    need = tx.get_locked(needs, need_id)
    if need.closed_at:
        raise Conflict("This no longer needs an answer: it has one already, or its run has ended.")
    if need.kind == "change":
        path = f"/changes/{need.detail['changeId']}"
        raise Invalid(f"A change is answered at {path}/approve, /reject or /revise.", field="answer")
    if need.kind == "approval":
        _answer_approval(tx, need, answer)
    elif need.kind == "decision":
        say(tx, need.agent_id, answer, need_id)
    tx.update(needs, need_id, answer=answer, closed_at=tx.now)
    return get_need(tx, need_id)


def answer_decisions(tx: Transaction, project_id: str, answers: Mapping[str, str]) -> list[Need]:
    tx.lock_project(project_id)
    rows = [tx.get(needs, need_id) for need_id in answers]
    for row in rows:
        # An approval is given for one call that a person has looked at.
        if row.project_id != project_id or row.kind != "decision":
            raise Invalid("This is not a decision of this project.", field=f"answers.{row.id}")
    return [answer_need(tx, row.id, answers[row.id]) for row in rows if not row.closed_at]


def _answer_approval(tx: Transaction, need: Row, answer: str) -> None:
    if answer not in ("approve", "deny"):
        raise Invalid("Answer an approval with 'approve' or 'deny'.", field="answer")
    transcript = load_transcript(tx, need.turn_id)
    assert transcript is not None, "An approval is open only while its turn waits."
    approvals = {**transcript.approvals, need.detail["callId"]: answer == "approve"}
    save_transcript(tx, need.turn_id, Transcript(transcript.messages, approvals))
    if None not in approvals.values():
        resume_turn(tx, get_turn(tx, need.turn_id))
