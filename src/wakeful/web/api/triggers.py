"""Triggers before they are saved, and the judge's answers."""

from collections import deque

from pydantic import Field

from wakeful.errors import Invalid
from wakeful.routines import answers, backtests, compiling
from wakeful.routines.answers import Answer, ModelScore
from wakeful.routines.asking import Payer
from wakeful.routines.backtests import Backtest, Trial
from wakeful.routines.batches import BATCH_SECONDS, BatchSeconds
from wakeful.routines.cases import JUDGED_PER_BATCH, Case
from wakeful.routines.compiling import AskedTrigger, Refusal, Subject
from wakeful.routines.triggers import Trigger
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.store.tables import routines
from wakeful.store.transactions import Reader, Row
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db, Parts

router = api_router("Triggers")


class Sentence(AskedTrigger):
    routine_id: str | None = Field(None, description="The routine that it is meant for.")
    draft: bool = Field(False, description="It is still being typed: call no model, and store no refusal.")


class Replay(Sentence):
    batch_seconds: BatchSeconds | None = Field(None, description="Default: the routine's, or 60.")
    judge: bool = Field(
        False, description=f"Ask about the last {JUDGED_PER_BATCH} items that have no answer."
    )


class Mark(Shape):
    truth: bool | None = Field(description="What the answer really is. Null takes the mark back.")


@router.post("/projects/{project_id}/triggers/compile")
async def compile_trigger(parts: Parts, project_id: str, sentence: Sentence) -> Trigger:
    """Turn words into a rule, or check and explain a rule. A refusal is 422 with `refused` and `message`."""
    return (await _trigger(parts, project_id, sentence))[0]


@router.post("/projects/{project_id}/triggers/backtest")
async def backtest(parts: Parts, project_id: str, replay: Replay) -> Backtest:
    """Replay a trigger over the stored events. It starts nothing."""
    trigger, routine = await _trigger(parts, project_id, replay)
    usual_window = routine.batch_seconds if routine else BATCH_SECONDS
    window = usual_window if replay.batch_seconds is None else replay.batch_seconds
    trial = Trial(project_id, replay.routine_id, trigger.rule, window, parts.asking.model)
    failure = None
    if replay.judge:
        unanswered = deque[Case](maxlen=JUDGED_PER_BATCH)
        await parts.db.read(backtests.backtest, trial, unanswered)
        payer = Payer(project_id, replay.routine_id, routine.daily_budget if routine else 0)
        failure = await parts.asking.ask(payer, unanswered)
    return (await parts.db.read(backtests.backtest, trial)).model_copy(update={"judge_failure": failure})


@router.get("/projects/{project_id}/triggers/refusals")
async def list_refusals(db: Db, project_id: str, paging: Paged) -> Page[Refusal]:
    return await db.read(compiling.list_refusals, project_id, paging)


@router.put("/answers/{answer_id}/mark")
async def mark_answer(db: Db, answer_id: str, mark: Mark) -> Answer:
    return await db.write(answers.mark_answer, answer_id, mark.truth)


@router.get("/projects/{project_id}/judge/scores")
async def list_scores(db: Db, project_id: str) -> Page[ModelScore]:
    """How each judge has done on the answers that people marked."""
    return Page(items=await db.read(answers.scores_from_marks, project_id), next=None)


async def _trigger(parts: Parts, project_id: str, sentence: Sentence) -> tuple[Trigger, "Row | None"]:
    routine = await parts.db.read(Reader.get, routines, sentence.routine_id) if sentence.routine_id else None
    if routine and routine.project_id != project_id:
        raise Invalid("This routine belongs to another project.", field="routineId")
    subject = Subject(project_id, routine.agent_id, routine.id) if routine else Subject(project_id)
    if sentence.rule:
        return await parts.db.read(compiling.explain_rule, project_id, sentence.rule, sentence.text), routine
    return await parts.compiler.compile(subject, sentence.text or "", draft=sentence.draft), routine
