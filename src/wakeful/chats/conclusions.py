"""The ways in which a live turn concludes. Each is one transaction, which also admits what comes next."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from wakeful.chats.live import Held, LiveTurn, NeedsApproval
from wakeful.chats.messages import post, post_once
from wakeful.chats.needs import raise_need, withdraw_approvals
from wakeful.chats.transcripts import save_transcript
from wakeful.chats.turns import Turn, end_turn, hold_turn, suspend_turn
from wakeful.prose import escaped, listed
from wakeful.store.tables import turns
from wakeful.store.transactions import Reader, Transaction

Completion = Callable[[Transaction, Turn], None]
"""What a turn writes when it completes."""


@dataclass(frozen=True)
class Job:
    perform: Callable[[LiveTurn], Awaitable[Completion]]
    may_think: bool
    """Whether it may call the model."""
    afterwards: Callable[[], None] = lambda: None
    """Called once the turn's conclusion is committed."""


class Work(Protocol):
    """What a kind of turn does."""

    def job(self, db: Reader, turn: Turn) -> Job: ...

    def title(self, db: Reader, turn: Turn) -> str | None:
        """Who speaks, in messages about the turn."""

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None: ...

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        """The turn was cancelled, or now waits for a person."""


Conclusion = Callable[[Transaction, Turn, Work], None]


def complete(tx: Transaction, turn: Turn, work: Work, *, write: Completion) -> None:
    end_turn(tx, turn, "completed")
    write(tx, turn)


def fail(tx: Transaction, turn: Turn, work: Work, *, cause: str) -> None:
    end_turn(tx, turn, "failed", error=cause)
    work.failed(tx, turn, cause)


def cancel(tx: Transaction, turn: Turn, work: Work) -> None:
    end_turn(tx, turn, "cancelled")
    withdraw_approvals(tx, turn.id)
    work.stepped_aside(tx, turn, waiting=False)


def hold(tx: Transaction, turn: Turn, work: Work, *, held: Held, worked: float) -> None:
    tx.update(turns, turn.id, worked_seconds=worked)
    if held.transcript:
        save_transcript(tx, turn.id, held.transcript)
    hold_turn(tx, turn, held.until, held.note)
    if held.tell:
        key = f"held/{turn.thread_id}/{held.until.isoformat()}"
        post_once(tx, turn.agent_id, "notice", escaped(held.note), key=key, title=work.title(tx, turn))


def wait(tx: Transaction, turn: Turn, work: Work, *, asking: NeedsApproval, worked: float) -> None:
    title, tools = work.title(tx, turn), sorted({call.tool for call in asking.calls})
    tx.update(turns, turn.id, worked_seconds=worked)
    save_transcript(tx, turn.id, asking.transcript)
    suspend_turn(tx, turn, f"It needs approval to use {listed(tools)}.")
    for place, call in enumerate(asking.calls):
        question = f"May {title or 'the agent'} use {call.tool}?"
        detail = {"tool": call.tool, "arguments": call.arguments, "reason": call.reason, "callId": call.id}
        need_id = raise_need(tx, turn, "approval", f"approval/{turn.id}/{place}", question, detail)
        run_id = turn.id if turn.kind == "run" else None
        post(
            tx, turn.agent_id, "notice", "It asks for approval.", title=title, run_id=run_id, need_id=need_id
        )
    work.stepped_aside(tx, turn, waiting=True)
