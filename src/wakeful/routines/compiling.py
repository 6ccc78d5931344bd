"""From words to a trigger or a schedule: code first, then one model call, else a stored refusal."""

import asyncio
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from wakeful.errors import WakefulError, faults_under
from wakeful.projects.budgets import charge, spent_budget
from wakeful.projects.models import Models
from wakeful.prose import clipped, listed
from wakeful.routines.inventory import load_inventory, refuse_undeclared
from wakeful.routines.schedules import AskedSchedule
from wakeful.routines.triggers import LONGEST_SENTENCE, Trigger
from wakeful.shapes import Instant, Shape
from wakeful.store.database import Database
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import projects, refusals
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.grammar.sentences import example_sentences, parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import RefusalCode, Refused
from wakeful.triggers.rules import Rule
from wakeful.triggers.wording import quoted


@dataclass(frozen=True)
class Subject:
    """What the words are for."""

    project_id: str
    agent_id: str | None = None
    routine_id: str | None = None


class AskedTrigger(Shape):
    """Words or a rule. With both, the words are only the rule's label."""

    text: str | None = None
    rule: Rule | None = None
    explanation: str | None = Field(
        None, description="Ignored, so that a trigger can be sent back as it came."
    )


class WakeUps(Shape):
    schedule: AskedSchedule | None = None
    event: AskedTrigger | None = None


class Refusal(Shape):
    id: str
    agent_id: str | None
    routine_id: str | None
    text: str
    code: RefusalCode
    message: str
    created_at: Instant


class Compiler:
    def __init__(self, db: Database, models: Models, seconds: float) -> None:
        self._db = db
        self._models = models
        self._seconds = seconds

    async def compile(
        self, subject: Subject, text: str, *, draft: bool = False, within: Inventory | None = None
    ) -> Trigger:
        """A draft is still being typed, so it costs no model call and its refusal is not stored."""
        inventory = within or await self._db.read(load_inventory, subject.project_id)
        try:
            rule = await asyncio.to_thread(_by_code, text, inventory)
            rule = rule or await self._by_model(subject, text, inventory, draft)
        except Refused as refused:
            if not draft:
                await self._db.write(_store_refusal, subject, text, refused)
            raise refused.under("text") from None
        return Trigger(text=text, rule=rule).explained(inventory)

    async def spell_out(self, subject: Subject, fields: dict[str, Any]) -> dict[str, Any]:
        """A routine's fields, with a rule and times for the trigger and the schedule that have only words."""
        asked = WakeUps.parse({name: fields.get(name) for name in WakeUps.model_fields})
        spelled = dict(fields)
        if asked.schedule:
            project = await self._db.read(Reader.get, projects, subject.project_id)
            with faults_under("schedule"):
                spelled["schedule"] = asked.schedule.spelled_out(project.timezone, self._db.clock()).to_json()
        if asked.event and asked.event.rule is None:
            with faults_under("event"):
                spelled["event"] = (await self.compile(subject, asked.event.text or "")).to_json()
        return spelled

    async def _by_model(self, subject: Subject, text: str, inventory: Inventory, draft: bool) -> Rule:
        if (name := self._models.name_for()) is None:
            raise _needs_model("Code cannot read this sentence, and no model is set.", inventory)
        if draft:
            raise _needs_model("Code cannot read this sentence, so the model will be asked.", inventory)
        if spent := await self._db.read(spent_budget, subject.project_id):
            raise _needs_model(f"Only the model could read this sentence. {spent}", inventory)
        try:
            model = await self._models.open(name)
        except WakefulError as error:
            raise _needs_model(f"Only the model could read this sentence. {error}", inventory) from None
        from wakeful.triggers.by_model import compile_by_model

        drafted = await compile_by_model(model, text, inventory, self._seconds)
        await self._db.write(charge, subject.project_id, subject.routine_id, "compile", drafted.cost)
        if isinstance(drafted.result, Rule):
            return drafted.result
        if drafted.result.code == "routine_trigger_needs_model":
            raise _needs_model(drafted.result.message, inventory)
        raise drafted.result


def explain_rule(db: Reader, project_id: str, rule: Rule, text: str | None) -> Trigger:
    refuse_undeclared(db, project_id, rule)
    trigger = Trigger.parse({"text": text, "rule": rule})
    return trigger.explained(load_inventory(db, project_id, [trigger.rule]))


def list_refusals(db: Reader, project_id: str, paging: Paging) -> Page[Refusal]:
    db.get(projects, project_id)
    return page_of(db, refusals.select().where(refusals.c.project_id == project_id), paging, Refusal.of)


def _by_code(text: str, inventory: Inventory) -> Rule | None:
    if len(text) > LONGEST_SENTENCE:
        message = (
            f"This has {len(text):,} characters. Say when it should run in at most {LONGEST_SENTENCE:,}."
        )
        raise Refused("routine_trigger_unsupported", message)
    if not text.strip():
        raise Refused("routine_trigger_unsupported", f"Say when it should run. {_examples(inventory)}")
    return parse_sentence(text, inventory)


def _needs_model(cause: str, inventory: Inventory) -> Refused:
    return Refused(
        "routine_trigger_needs_model", f"{cause} {_examples(inventory)} Or write the rule in the rule editor."
    )


def _examples(inventory: Inventory) -> str:
    return f"These forms work: {listed([quoted(sentence) for sentence in example_sentences(inventory)])}."


def _store_refusal(tx: Transaction, subject: Subject, text: str, refused: Refused) -> None:
    said = {"text": clipped(text, LONGEST_SENTENCE), "code": refused.code, "message": refused.message}
    tx.create(refusals, "ref", **vars(subject), **said)
