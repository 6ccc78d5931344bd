"""A batch that waits for the judge. Whatever the judge does, the batch ends as a run or with a clear no."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from wakeful.errors import NotFound
from wakeful.routines.answers import heard_column
from wakeful.routines.asking import Asking, Payer
from wakeful.routines.batches import close_batch, gathered_through, run_batch
from wakeful.routines.cases import JUDGED_PER_BATCH, Case, Gathered, load_cases
from wakeful.routines.listeners import rule_of
from wakeful.store.database import Database
from wakeful.store.tables import hearings, routines, traces
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.wording import quoted

log = logging.getLogger(__name__)

_WAITING = sa.select(hearings, *routines.c["project_id", "daily_budget", "event"]).join_from(
    hearings, routines
)


class Hearings:
    def __init__(self, db: Database, asking: Asking) -> None:
        self._db = db
        self._patient_db = db.patient()
        self._asking = asking
        self._tasks: dict[str, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """One that the end interrupts is taken up at the next start, with the answers that it has."""
        try:
            yield
        finally:
            interrupted = [task for task in self._tasks.values() if task.cancel()]
            await asyncio.gather(*interrupted, return_exceptions=True)

    async def sweep(self) -> None:
        busy = set(self._tasks)
        for hearing in await self._db.read(Reader.all, _WAITING):
            if hearing.routine_id not in busy:
                self._tasks[hearing.routine_id] = asyncio.create_task(self._hold(hearing))

    async def _hold(self, hearing: Row) -> None:
        try:
            try:
                cases, failure = await self._ask(hearing)
            except Exception:
                log.exception("Judging for the routine %s met a fault in Wakeful.", hearing.routine_id)
                cases, failure = [], "Judging met a fault in Wakeful. The server's log has the details."
            with suppress(NotFound):
                await self._patient_db.write(_conclude, hearing, cases, failure)
        finally:
            del self._tasks[hearing.routine_id]

    async def _ask(self, hearing: Row) -> tuple[list[Case], str | None]:
        payer = Payer(hearing.project_id, hearing.routine_id, hearing.daily_budget)
        failure = await self._asking.ask(payer, await self._patient_db.read(self._cases, hearing))
        return await self._patient_db.read(self._cases, hearing), failure

    def _cases(self, db: Reader, hearing: Row) -> list[Case]:
        mine = sa.and_(_of(hearing), traces.c.revision == hearing.revision)
        batch = [Gathered(*row) for row in db.all(sa.select(*traces.c[Gathered._fields]).where(mine))]
        rule = rule_of(hearing)
        return load_cases(db, hearing.project_id, self._asking.model, rule, batch)


def _of(hearing: Row) -> sa.ColumnElement[bool]:
    return gathered_through(hearing.routine_id, hearing.through_seq)


def _conclude(tx: Transaction, hearing: Row, cases: Sequence[Case], failure: str | None) -> None:
    routine = tx.get_locked(routines, hearing.routine_id)
    same = [column == getattr(hearing, column.name) for column in hearings.c]
    # The routine may have been paused, or its trigger changed, while the judge was asked.
    if not tx.execute(hearings.delete().where(*same)):
        return
    unheard = failure or f"A batch has only its last {JUDGED_PER_BATCH} doubtful items judged."
    tx.execute(
        traces.update().where(_of(hearing), traces.c.verdict == "unsure"),
        reason=f"It was not judged. {unheard}",
    )
    for case in cases:
        tx.execute(
            traces.update().where(_of(hearing), traces.c.item == case.item),
            verdict=case.verdict,
            reason=_reason(case, failure),
            heard=heard_column(case.answered),
            item=None if case.verdict == "unmatched" else case.item,
        )
    if not run_batch(tx, routine, hearing.through_seq):
        close_batch(tx, routine.id)


def _reason(case: Case, failure: str | None) -> str:
    said = [f"The judge gave {one.probability:.0%} to {quoted(one.question, 200)}" for one in case.answered]
    left = [f"There is no answer to {quoted(one.question, 200)}" for one in case.unanswered]
    return " ".join([*said, *left, failure if left and failure else ""]).strip()
