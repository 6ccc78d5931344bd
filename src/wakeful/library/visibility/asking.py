"""Asks a model the project's prompts, and pays for each answer once."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import JsonValue

from wakeful.chats.live import Held
from wakeful.chats.needs import ask_for_a_model, connection_for, raise_need
from wakeful.chats.steps import Step, checks_costs, pay_for_a_search, record_step
from wakeful.chats.turns import Turn
from wakeful.checks.verdicts import Verdict
from wakeful.errors import WakefulError
from wakeful.fetch.network import is_cut_off_from
from wakeful.library.visibility.answers import answers_of, save_answer
from wakeful.library.visibility.settings import CHECK, VisibilitySettings, load_brands, load_settings
from wakeful.library.visibility.verdicts import finding, notices_of, weakest_prompts
from wakeful.models.connections import can_search
from wakeful.projects.budgets import spent_budget
from wakeful.projects.models import Models
from wakeful.projects.secrets import digest
from wakeful.routines.assignments import Assignment, load_assignment
from wakeful.shapes import Shape
from wakeful.store.columns import new_id
from wakeful.store.database import Database
from wakeful.store.transactions import Reader, Transaction

if TYPE_CHECKING:
    from wakeful.models.priced import PricedModel
    from wakeful.models.web_search import Found

FAILURES_IN_A_ROW = 3

# It names no brand and sets no length, so that the answer is the one that anybody would get.
_INSTRUCTIONS = "Search the web, and answer the question."
_OTHER_MODEL = "Give this agent a model of OpenAI, Anthropic or Google that can, under its Settings."
_AT_THE_LIMIT = "The run's cost limit allows no more searches. Raise it, or ask fewer prompts."


class _Baseline(Shape):
    """The measurement that was last told. A slow drift is told once it adds up."""

    run_id: str
    questions: str
    """A digest of the model and the prompts."""


async def check_visibility(db: Database, models: Models, turn: Turn, memory: JsonValue) -> Verdict:
    settings = await db.read(load_settings, turn.project_id)
    if not settings.prompts:
        await db.write(_ask_for_prompts, turn)
        return Verdict(memory=memory)
    assignment = await db.read(load_assignment, turn)
    if (name := models.name_for(assignment.model)) is None:
        await db.write(ask_for_a_model, turn)
        raise WakefulError("AI visibility needs a model that can search the web, and none is set.")
    if not can_search(name):
        raise WakefulError(f"{name} cannot search the web. {_OTHER_MODEL}")
    trouble = await _Survey(db, assignment, await models.open(name)).take(settings)
    return await db.read(_verdict, turn, settings, _Baseline.parse(memory) if memory else None, trouble)


@dataclass
class _Survey:
    db: Database
    assignment: Assignment
    model: "PricedModel"
    failures: list[str] = field(default_factory=list)

    async def take(self, settings: VisibilitySettings) -> str:
        """Says why answers are missing, if any are. Prompts take turns, so that a stop favours none."""
        turn, in_a_row = self.assignment.turn, 0
        done = {(one.prompt, one.repeat) for one in await self.db.read(answers_of, turn.id)}
        for asked in ((prompt, repeat) for repeat in range(settings.repeats) for prompt in settings.prompts):
            if asked in done:
                continue
            if not await self.db.read(self._may_pay):
                return _AT_THE_LIMIT
            in_a_row = 0 if await self._ask(asked) else in_a_row + 1
            # One prompt that is always refused fails once in a round, and does not stop the others.
            if in_a_row == FAILURES_IN_A_ROW:
                break
        return self.failures[-1] if self.failures else ""

    def _may_pay(self, db: Reader) -> bool:
        """It stops a call short of the limit, so that the agent can still write the report."""
        turn, costs = self.assignment.turn, checks_costs(db, self.assignment.turn.id)
        if sum(costs) + max(costs, default=0) >= self.assignment.limits.cost:
            return False
        if spent := spent_budget(db, turn.project_id, turn.thread_id, self.assignment.daily_budget):
            raise Held.over_budget(spent)
        return True

    async def _ask(self, asked: tuple[str, int]) -> bool:
        from pydantic_ai.usage import RunUsage

        from wakeful.models.web_search import CannotSearch, search

        usage, started_at = RunUsage(), self.db.clock()
        found, output = None, "It was interrupted."
        try:
            whole = await search(self.model, _INSTRUCTIONS, asked[0], usage)
            if whole.is_cut_short:
                raise WakefulError(f"The answer of {self.model.name} was cut short.")
            found, output = whole, whole.text
        except CannotSearch as error:
            output = str(error)
            raise WakefulError(f"{error} {_OTHER_MODEL}") from None
        except WakefulError as error:
            self.failures.append(output := str(error))
            if is_cut_off_from(self.model.base_url):
                raise Held.offline(self.db.clock()) from None
        finally:
            step = Step(
                kind="check",
                name=f"Asked {self.model.name}",
                input=asked[0],
                output=output,
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
                cost=float(usage.cost or 0),
                started_at=started_at,
                ended_at=self.db.clock(),
            )
            await asyncio.shield(self.db.write(self._record, asked, step, found))
        return found is not None

    def _record(self, tx: Transaction, asked: tuple[str, int], step: Step, found: "Found | None") -> None:
        turn = self.assignment.turn
        record_step(tx, turn, new_id("search"), step)
        pay_for_a_search(tx, turn, step.input_tokens, step.output_tokens, step.cost)
        if found:
            save_answer(tx, turn, asked, self.model.name, found.text, found.sources)


def _verdict(
    db: Reader, turn: Turn, settings: VisibilitySettings, last: _Baseline | None, trouble: str
) -> Verdict:
    if not (answers := answers_of(db, turn.id)):
        raise WakefulError(trouble)
    brands = load_brands(db, turn.project_id)
    this = _Baseline(
        run_id=turn.id, questions=digest(json.dumps([answers[0].model, sorted(settings.prompts)]))
    )
    baseline = answers_of(db, last.run_id) if last and last.questions == this.questions else []
    notices = notices_of(answers, baseline, brands)
    verdict = Verdict(notices=notices, excerpts=[weakest_prompts(answers, brands[0])])
    # A measurement that was cut short would be a blunt baseline for good, so a fuller one takes its place.
    verdict.memory = (last if last and not notices and len(baseline) >= len(answers) else this).to_json()
    wanted = len(settings.prompts) * settings.repeats
    missing = f"{wanted - len(answers)} of {wanted} answers are missing, and the rates leave them out."
    if trouble == _AT_THE_LIMIT:
        verdict.findings.append(finding("cost-limit", "warning", missing, fix=trouble))
    elif trouble:
        verdict.unverified.append(finding("unanswered", "warning", missing, evidence=trouble))
        verdict.undecided.add("cost-limit")
    return verdict


def _ask_for_prompts(tx: Transaction, turn: Turn) -> None:
    tx.lock_project(turn.project_id)
    how = f"List them, with your brand's name, under [AI visibility](/projects/{turn.project_id}/visibility)."
    title = "Say what customers would ask an AI"
    raise_need(tx, turn, "connection", connection_for(CHECK), title, {"how": how})
