"""Puts cases to the judge, within the budget, and stores each answer as it comes."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wakeful.errors import WakefulError
from wakeful.models.questions import Judgement
from wakeful.projects.budgets import charge, spent_budget
from wakeful.projects.models import Models
from wakeful.routines.answers import save_answers
from wakeful.routines.cases import Case
from wakeful.store.database import Database
from wakeful.store.transactions import Transaction

if TYPE_CHECKING:
    from wakeful.models.judge import Judge

MOST_AT_ONCE = 8
SLOW_FAILURES = 2
"""After this many in a row the judge is taken to be down, so that a batch does not wait out each item."""


@dataclass(frozen=True)
class Payer:
    project_id: str
    routine_id: str | None = None
    routine_budget: float = 0


class Asking:
    def __init__(self, db: Database, models: Models, seconds: float) -> None:
        self._db = db
        self._models = models
        self._seconds = seconds

    @property
    def model(self) -> str:
        return self._models.judge_name() or ""

    async def ask(self, payer: Payer, cases: Sequence[Case]) -> str | None:
        """Returns why, if some case was left without an answer."""
        left = list({(case.text, *case.unanswered): case for case in cases if case.unanswered}.values())
        if not left:
            return None
        try:
            judge = await self._models.judge()
        except WakefulError as error:
            return str(error)
        failure, slow_failures, width = None, 0, 1
        while left and slow_failures < SLOW_FAILURES:
            if spent := await self._db.read(
                spent_budget, payer.project_id, payer.routine_id, payer.routine_budget
            ):
                return str(spent)
            now, left = left[:width], left[width:]
            began = asyncio.get_running_loop().time()
            failures = await asyncio.gather(*(self._ask_one(judge, payer, case) for case in now))
            share = (asyncio.get_running_loop().time() - began) / self._seconds
            failure = next(filter(None, failures), failure)
            slow_failures = slow_failures + 1 if all(failures) and share > 0.5 else 0
            # A local model takes one call at a time, and calls that queue there would all be late.
            width = min(width * 2, MOST_AT_ONCE) if share < 0.125 else max(width // 2, 1)
        return failure

    async def _ask_one(self, judge: "Judge", payer: Payer, case: Case) -> str | None:
        judgement = await judge.ask(case.text, case.unanswered)
        await self._db.write(_store, payer, judge.model_id, case, judgement)
        return judgement.failure or (
            "The judge gave no usable answer." if None in judgement.probabilities else None
        )


def _store(tx: Transaction, payer: Payer, model: str, case: Case, judgement: Judgement) -> None:
    pairs = zip(case.unanswered, judgement.probabilities, strict=True)
    probabilities = {question: yes for question, yes in pairs if yes is not None}
    if probabilities or judgement.cost:
        charge(tx, payer.project_id, payer.routine_id, "judge", judgement.cost)
        save_answers(tx, payer.project_id, model, case.text, probabilities)
