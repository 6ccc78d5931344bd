"""A run, step by step: checks, then the agent if there is something to think about, then its outcome."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from wakeful.chats.conclusions import Completion, Job
from wakeful.chats.live import LiveTurn
from wakeful.chats.needs import ask_for_a_model
from wakeful.chats.outcomes import Outcome, Quiet, Report
from wakeful.chats.steps import steps_of
from wakeful.chats.tools import Tool
from wakeful.chats.turns import Turn
from wakeful.checks.findings import Excerpt
from wakeful.checks.snapshots import Difference
from wakeful.errors import WakefulError
from wakeful.projects.models import Models
from wakeful.routines import endings
from wakeful.routines.assignments import Assignment, load_assignment
from wakeful.routines.briefing import brief_for
from wakeful.routines.checking import Checking
from wakeful.routines.reports import blocked_notice, outage_notice, report_by_code
from wakeful.store.database import Database
from wakeful.store.tables import routines
from wakeful.store.transactions import Reader, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind

NOT_CARRIED_OUT = "*The instructions were not carried out, because no model is set.*"
NOTHING_PROPOSED = "*None of its edits became a change to review. The receipt says why.*"


def has_news(assignment: Assignment, found: Difference | None, model: str | None) -> bool:
    if found is None or found.new or found.fixed:
        return True
    if model and any(excerpt.is_news for excerpt in found.excerpts):
        return True
    return bool(assignment.instructions) and assignment.brings_something


@dataclass(frozen=True)
class Runs:
    db: Database
    checking: Checking
    models: Models
    mind: Callable[[], "Mind"]
    tools: Callable[[Reader, Turn, Assignment], Sequence[Tool]]
    proposal: Callable[[Reader, Turn], str | None]
    """Says which change to the site a turn has drafted, if any."""
    sources: Callable[[str, list[str]], Awaitable[list[Excerpt]]]
    """The source files of a project's pages."""

    def job(self, db: Reader, turn: Turn) -> Job:
        assignment = load_assignment(db, turn)
        model = self.models.name_for(assignment.model) if assignment.instructions else None
        return Job(partial(self._perform, assignment, model), may_think=model is not None)

    async def _perform(self, assignment: Assignment, model: str | None, live: LiveTurn) -> Completion:
        async with live.within(assignment.limits):
            found = await self.checking.find(live, assignment.checks) if assignment.checks else None
            is_news = has_news(assignment, found, model)
            outcome = await self._outcome(assignment, model, found) if is_news else Quiet()
        if found and found.blocked:
            outcome = _never_quiet(outcome, blocked_notice(found.blocked))
        elif found and model and (notice := outage_notice(found)):
            outcome = _never_quiet(outcome, notice)
        lacks_model = model is None and bool(assignment.instructions) and is_news
        return partial(endings.completed, assignment=assignment, outcome=outcome, lacks_model=lacks_model)

    async def _outcome(self, assignment: Assignment, model: str | None, found: Difference | None) -> Outcome:
        if not assignment.instructions:
            return _reported(assignment, found, "Give it instructions or checks.")
        if model is None:
            try:
                report = _reported(assignment, found, "Its instructions need a model, and none is set.")
            except WakefulError:
                await self.db.write(ask_for_a_model, assignment.turn)
                raise
            return Report(report=f"{report.report}\n\n{NOT_CARRIED_OUT}")
        tools = await self.db.read(self.tools, assignment.turn, assignment)
        if found and {"read_source", "propose_change"} <= {tool.name for tool in tools if not tool.asks}:
            found = await self._with_sources(assignment.turn.project_id, found)
        brief = await self.db.read(brief_for, assignment, model, found, tools)
        outcome = await self.mind().decide(assignment.turn, brief)
        if proposal := await self.db.read(self.proposal, assignment.turn):
            return Report(report=proposal) if isinstance(outcome, Quiet) else outcome
        # A model may claim an edit that was refused.
        if not isinstance(outcome, Quiet) and await self.db.read(_tried_to_edit, assignment.turn):
            return outcome.model_copy(update={"report": f"{outcome.report}\n\n{NOTHING_PROPOSED}"})
        return outcome

    async def _with_sources(self, project_id: str, found: Difference) -> Difference:
        urls = list(dict.fromkeys(excerpt.url for excerpt in found.excerpts if excerpt.url))
        sources = await self.sources(project_id, urls) if urls else []
        return found.model_copy(update={"excerpts": [*found.excerpts, *sources]})

    def title(self, db: Reader, turn: Turn) -> str:
        return str(db.get(routines, turn.thread_id).name)

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        endings.failed(tx, turn, cause)

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        (endings.waiting if waiting else endings.cancelled)(tx, turn)


def _tried_to_edit(db: Reader, turn: Turn) -> bool:
    return any(step.name in ("propose_change", "propose_translation") for step in steps_of(db, turn.id))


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
