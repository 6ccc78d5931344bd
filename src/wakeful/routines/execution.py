"""A run, step by step: checks, then the agent if there is something to think about, then its outcome."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wakeful.chats.conclusions import Completion, Job
from wakeful.chats.live import Held, LiveTurn
from wakeful.chats.needs import ask_for_a_model
from wakeful.chats.outcomes import Outcome, Quiet, Report
from wakeful.chats.permissions import Tool
from wakeful.chats.turns import Turn
from wakeful.checks.snapshots import Difference
from wakeful.errors import WakefulError
from wakeful.projects.budgets import spent_budget
from wakeful.routines import endings
from wakeful.routines.assignments import Assignment, load_assignment
from wakeful.routines.briefing import brief_for
from wakeful.routines.checking import Checking
from wakeful.routines.reports import blocked_notice, report_by_code
from wakeful.store.database import Database
from wakeful.store.tables import routines
from wakeful.store.transactions import Reader, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind

NOT_CARRIED_OUT = "*The instructions were not carried out, because no model is set.*"


def has_news(assignment: Assignment, found: Difference | None) -> bool:
    if found is None or found.new or found.fixed:
        return True
    return bool(assignment.instructions) and assignment.brings_something


class Runs:
    def __init__(
        self,
        db: Database,
        checking: Checking,
        mind: "Mind | None",
        tools: Callable[[Assignment], Sequence[Tool]],
    ) -> None:
        self._db = db
        self._checking = checking
        self._mind = mind
        self._tools = tools

    def job(self, db: Reader, turn: Turn) -> Job:
        assignment = load_assignment(db, turn)
        return Job(partial(self._perform, assignment), may_think=bool(assignment.instructions))

    async def _perform(self, assignment: Assignment, live: LiveTurn) -> Completion:
        async with live.within(assignment.limits):
            found = await self._checking.find(live, assignment.checks) if assignment.checks else None
            outcome = await self._outcome(assignment, found) if has_news(assignment, found) else Quiet()
        if found and found.blocked:
            outcome = _never_quiet(outcome, blocked_notice(found.blocked))
        lacks_model = self._mind is None and bool(assignment.instructions) and has_news(assignment, found)
        return partial(endings.completed, assignment=assignment, outcome=outcome, lacks_model=lacks_model)

    async def _outcome(self, assignment: Assignment, found: Difference | None) -> Outcome:
        if not assignment.instructions:
            return _reported(assignment, found, "Give it instructions or checks.")
        if self._mind is None:
            try:
                report = _reported(assignment, found, "Its instructions need a model, and none is set.")
            except WakefulError:
                await self._db.write(ask_for_a_model, assignment.turn)
                raise
            return Report(report=f"{report.report}\n\n{NOT_CARRIED_OUT}")
        await self._db.read(_hold_if_out_of_budget, assignment)
        brief = brief_for(assignment, found, self._tools(assignment), self._db.clock())
        return await self._mind.decide(assignment.turn, brief)

    def title(self, db: Reader, turn: Turn) -> str:
        return str(db.get(routines, turn.thread_id).name)

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        endings.failed(tx, turn, cause)

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        (endings.waiting if waiting else endings.cancelled)(tx, turn)


def _hold_if_out_of_budget(db: Reader, assignment: Assignment) -> None:
    """A run that has begun to think finishes: stopping it now would waste what it has spent."""
    turn = assignment.turn
    spent = spent_budget(db, turn.project_id, turn.thread_id, assignment.daily_budget)
    if spent and not turn.model_calls:
        note = f"{spent} The run waits until midnight, or until the budget is raised."
        raise Held(note, spent.renews_at, tell=True)


def _reported(assignment: Assignment, found: Difference | None, remedy: str) -> Report:
    if text := report_by_code(assignment, found):
        return Report(report=text)
    raise WakefulError(
        f"It has nothing to report, since it has no checks and no event or payload woke it. {remedy}"
    )


def _never_quiet(outcome: Outcome, notice: str) -> Report:
    if isinstance(outcome, Quiet):
        return Report(report=notice)
    return outcome.model_copy(update={"report": f"{notice}\n\n{outcome.report}"})
