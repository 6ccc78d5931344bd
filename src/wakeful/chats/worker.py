"""Takes turns. However the work goes, one transaction concludes it and admits what comes next."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Protocol

from wakeful.chats.live import Held, LiveTurn, NeedsApproval
from wakeful.chats.messages import post, post_notice_once
from wakeful.chats.needs import raise_need, withdraw_approvals
from wakeful.chats.transcripts import save_transcript
from wakeful.chats.turns import (
    UNFINISHED,
    Turn,
    TurnKind,
    end_turn,
    get_turn,
    hold_turn,
    lock_turn,
    suspend_turn,
)
from wakeful.errors import NotFound, Offline, WakefulError
from wakeful.prose import escaped, listed
from wakeful.store.database import Database
from wakeful.store.tables import turns
from wakeful.store.transactions import Reader, Transaction

log = logging.getLogger(__name__)

Conclusion = Callable[[Transaction, Turn], None]


class Work(Protocol):
    """What a kind of turn does. All but `perform` are called in the transaction that changes its state."""

    async def perform(self, live: LiveTurn) -> Conclusion:
        """Do the work, and return what its completion writes."""

    def title(self, db: Reader, turn: Turn) -> str | None:
        """Who speaks, in messages about the turn."""

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None: ...

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        """The turn was cancelled, or now waits for a person."""


class Worker:
    def __init__(self, db: Database, work: Mapping[TurnKind, Work]) -> None:
        self._db = db
        self._patient_db = db.patient()
        self._work = work
        self._live: dict[str, LiveTurn] = {}

    async def take_turn(self, turn_id: str, segment: int) -> None:
        """One segment of a turn. After a crash this is called again, and finished steps are not repeated."""
        # A turn that is gone was deleted with its routine.
        with suppress(NotFound):
            await self._take_turn(turn_id, segment)

    async def cancel(self, turn_id: str) -> None:
        """A live turn keeps its slot and its thread until its work has really stopped."""
        await self._db.write(self._ask_to_cancel, turn_id)
        if live := self._live.get(turn_id):
            live.stop()

    async def sweep(self) -> None:
        """Stop live turns whose cancel came before they began, and free those whose workflow has died."""
        active = await self._db.read(_active_turns)
        for turn in active:
            if turn.cancelling and (live := self._live.get(turn.id)):
                live.stop()
        unseen = [(turn.id, turn.segment) for turn in active if turn.id not in self._live]
        cause = "Its work stopped without a result. The server's log may say why."
        for turn_id, segment in await self._db.queue.ended(unseen):
            with suppress(NotFound):
                await self._db.write(self._conclude, turn_id, segment, partial(self._fail, cause=cause))

    async def _take_turn(self, turn_id: str, segment: int) -> None:
        turn = await self._patient_db.read(get_turn, turn_id)
        if (turn.state, turn.segment) != ("active", segment):
            return
        self._live[turn_id] = live = LiveTurn(turn)
        try:
            conclusion = await self._perform(live)
            await self._patient_db.write(self._conclude, turn_id, segment, conclusion)
        finally:
            if self._live.get(turn_id) is live:
                del self._live[turn_id]

    async def _perform(self, live: LiveTurn) -> Conclusion:
        try:
            return partial(self._complete, write=await self._work[live.turn.kind].perform(live))
        except NeedsApproval as asking:
            return partial(self._wait, asking=asking, worked=live.worked_seconds)
        except Held as held:
            return partial(self._hold, held=held, worked=live.worked_seconds)
        except Offline:
            return partial(self._hold, held=Held.offline(self._db.clock()), worked=live.worked_seconds)
        except WakefulError as error:
            return partial(self._fail, cause=str(error))
        except Exception as error:
            log.exception("The turn %s met a fault in Wakeful.", live.turn.id)
            cause = f"It met a fault in Wakeful ({type(error).__name__}). The server's log has the details."
            return partial(self._fail, cause=cause)

    def _conclude(self, tx: Transaction, turn_id: str, segment: int, conclusion: Conclusion) -> None:
        turn = lock_turn(tx, turn_id)
        if (turn.state, turn.segment) != ("active", segment):
            return
        (self._cancel if turn.cancelling else conclusion)(tx, turn)

    def _complete(self, tx: Transaction, turn: Turn, write: Conclusion) -> None:
        end_turn(tx, turn, "completed")
        write(tx, turn)

    def _fail(self, tx: Transaction, turn: Turn, cause: str) -> None:
        end_turn(tx, turn, "failed", error=cause)
        self._work[turn.kind].failed(tx, turn, cause)

    def _hold(self, tx: Transaction, turn: Turn, held: Held, worked: float) -> None:
        tx.update(turns, turn.id, worked_seconds=worked)
        if held.transcript:
            save_transcript(tx, turn.id, held.transcript)
        hold_turn(tx, turn, held.until, held.note)
        if held.tell:
            key = f"held/{turn.thread_id}/{held.until.isoformat()}"
            post_notice_once(
                tx, turn.agent_id, key, escaped(held.note), title=self._work[turn.kind].title(tx, turn)
            )

    def _wait(self, tx: Transaction, turn: Turn, asking: NeedsApproval, worked: float) -> None:
        work = self._work[turn.kind]
        title = work.title(tx, turn)
        tx.update(turns, turn.id, worked_seconds=worked)
        save_transcript(tx, turn.id, asking.transcript)
        suspend_turn(
            tx, turn, f"It needs approval to use {listed(sorted({call.tool for call in asking.calls}))}."
        )
        for place, call in enumerate(asking.calls):
            question = f"May {title or 'the agent'} use {call.tool}?"
            detail = {"tool": call.tool, "arguments": call.arguments, "callId": call.id}
            need_id = raise_need(tx, turn, "approval", f"approval/{turn.id}/{place}", question, detail)
            post(
                tx,
                turn.agent_id,
                "notice",
                "Waiting for approval.",
                title=title,
                run_id=turn.id,
                need_id=need_id,
            )
        work.stepped_aside(tx, turn, waiting=True)

    def _ask_to_cancel(self, tx: Transaction, turn_id: str) -> None:
        turn = lock_turn(tx, turn_id)
        if turn.state == "active":
            tx.update(turns, turn_id, cancelling=True, note="Stopping…")
        elif turn.state in UNFINISHED:
            self._cancel(tx, turn)

    def _cancel(self, tx: Transaction, turn: Turn) -> None:
        end_turn(tx, turn, "cancelled")
        withdraw_approvals(tx, turn.id)
        self._work[turn.kind].stepped_aside(tx, turn, waiting=False)


def _active_turns(db: Reader) -> list[Turn]:
    # The range reads the index of floors, and so skips every finished turn.
    return [
        Turn.of(row) for row in db.all(turns.select().where(turns.c.floor > "", turns.c.state == "active"))
    ]
