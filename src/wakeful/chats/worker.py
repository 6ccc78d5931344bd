"""Takes the turns that are active. The turn's row is the record of that work, so none is lost in a crash.

A run that may call the model runs in a workflow, whose steps keep each call from being paid twice. Any other
turn just starts again, which saves the cost of a workflow. A reply then finds what it has done in the chat.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from functools import partial
from typing import TYPE_CHECKING, Any

from wakeful.chats import conclusions
from wakeful.chats.conclusions import Conclusion, Job, Work
from wakeful.chats.live import Held, LiveTurn, NeedsApproval
from wakeful.chats.turns import UNFINISHED, Turn, TurnKind, active_turns, get_turn, lock_turn
from wakeful.errors import NotFound, Offline, WakefulError
from wakeful.store.database import Database
from wakeful.store.tables import turns
from wakeful.store.transactions import Reader, Segment, Transaction

if TYPE_CHECKING:
    from wakeful.store.durable import Workflows

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, db: Database, work: Mapping[TurnKind, Work], load: Callable[[], "Workflows"]) -> None:
        """`load` takes a second, and is called only once there is a model."""
        self._db = db
        self._patient_db = db.patient()
        self._work = work
        self._load_workflows = load
        self._workflows: Workflows | None = None
        self._loading = asyncio.Lock()
        self._tasks: dict[Segment, asyncio.Task[Any]] = {}
        self._live: dict[Segment, LiveTurn] = {}
        self._loaded: dict[Segment, tuple[Turn, Job]] = {}
        """On its way into a workflow."""
        self._is_working = False

    @asynccontextmanager
    async def working(self, *, has_model: bool) -> AsyncIterator[None]:
        """What is under way at the end stays active, and resumes at the next start."""
        self._is_working = True
        self._db.workers.append(self._begin)
        try:
            if has_model:
                await self._started_workflows()
            yield
        finally:
            self._is_working = False
            # Work that outlived DBOS would meet its absence as an error, and fail for good.
            interrupted = [task for task in self._tasks.values() if task.cancel()]
            await asyncio.gather(*interrupted, return_exceptions=True)
            if self._workflows:
                await self._workflows.stop()

    async def cancel(self, turn_id: str) -> None:
        """A live turn keeps its slot and its thread until its work has really stopped."""
        segment = await self._db.write(self._ask_to_cancel, turn_id)
        if live := self._live.get(segment):
            live.stop()

    async def sweep(self) -> None:
        """Begin what a stop or a crash left, and free the turns whose workflow has died."""
        active = await self._db.read(active_turns)
        for turn in active:
            if turn.cancelling and (live := self._live.get(turn.current)):
                live.stop()
        left = {turn.current for turn in active} - self._tasks.keys()
        goes_on = await self._workflows.which_go_on(left) if self._workflows and left else {}
        self._begin(left - goes_on.keys())
        died = partial(
            conclusions.fail, cause="Its work stopped without a result. The server's log may say why."
        )
        for segment in (segment for segment, is_alive in goes_on.items() if not is_alive):
            with suppress(NotFound):
                await self._db.write(self._conclude, segment, died)

    async def _started_workflows(self) -> "Workflows":
        async with self._loading:
            if self._workflows is None:
                workflows = await asyncio.to_thread(self._load_workflows)
                workflows.start(self._take_in_workflow)
                self._workflows = workflows
        return self._workflows

    def _begin(self, segments: Collection[Segment]) -> None:
        for segment in segments:
            if self._is_working and segment not in self._tasks:
                # In the context of the turn that made room for it, DBOS would take it for that one's child.
                self._tasks[segment] = asyncio.create_task(self._take(segment), context=Context())

    async def _take_in_workflow(self, segment: Segment) -> None:
        """DBOS also calls this by itself, for a workflow that was interrupted."""
        task = asyncio.current_task()
        if not (self._is_working and task):
            raise asyncio.CancelledError
        self._tasks.setdefault(segment, task)
        await self._take(segment, in_workflow=True)

    async def _take(self, segment: Segment, *, in_workflow: bool = False) -> None:
        try:
            # A turn that is gone was deleted with its routine.
            with suppress(NotFound):
                await self._take_or_fail(segment, in_workflow)
        finally:
            self._live.pop(segment, None)
            self._loaded.pop(segment, None)
            self._tasks.pop(segment, None)

    async def _take_or_fail(self, segment: Segment, in_workflow: bool) -> None:
        db, job = self._patient_db, None
        try:
            if (loaded := self._loaded.pop(segment, None) or await db.read(self._load, segment)) is None:
                return
            turn, job = loaded
            workflows = await self._started_workflows() if job.may_think else None
            if workflows and turn.kind == "run" and not in_workflow:
                self._loaded[segment] = loaded
                await workflows.run(segment)
                return
            self._live[segment] = live = LiveTurn(turn)
            await db.write(self._conclude, segment, await self._perform(job, live))
        except WakefulError as error:
            await db.write(self._conclude, segment, partial(conclusions.fail, cause=str(error)))
        except Exception as error:
            log.exception("The turn %s met a fault in Wakeful.", segment.turn_id)
            cause = f"It met a fault in Wakeful ({type(error).__name__}). The server's log has the details."
            await db.write(self._conclude, segment, partial(conclusions.fail, cause=cause))
        finally:
            if job:
                job.afterwards()

    async def _perform(self, job: Job, live: LiveTurn) -> Conclusion:
        try:
            return partial(conclusions.complete, write=await job.perform(live))
        except NeedsApproval as asking:
            return partial(conclusions.wait, asking=asking, worked=live.worked_seconds)
        except Held as held:
            return partial(conclusions.hold, held=held, worked=live.worked_seconds)
        except Offline:
            return partial(conclusions.hold, held=Held.offline(self._db.clock()), worked=live.worked_seconds)

    def _load(self, db: Reader, segment: Segment) -> tuple[Turn, Job] | None:
        turn = get_turn(db, segment.turn_id)
        return (turn, self._work[turn.kind].job(db, turn)) if turn.is_live_as(segment) else None

    def _conclude(self, tx: Transaction, segment: Segment, conclusion: Conclusion) -> None:
        turn = lock_turn(tx, segment.turn_id)
        if turn.is_live_as(segment):
            (conclusions.cancel if turn.cancelling else conclusion)(tx, turn, self._work[turn.kind])

    def _ask_to_cancel(self, tx: Transaction, turn_id: str) -> Segment:
        turn = lock_turn(tx, turn_id)
        if turn.state == "active":
            tx.update(turns, turn_id, cancelling=True, note="Stopping…")
        elif turn.state in UNFINISHED:
            conclusions.cancel(tx, turn, self._work[turn.kind])
        return turn.current
