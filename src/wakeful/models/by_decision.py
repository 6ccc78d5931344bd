"""A back end of the judge: a decision model, such as TypeSafe's Jev, which answers with probabilities."""

from collections.abc import Sequence
from typing import Any, cast

from pydantic_ai import ModelResponse, ModelSettings
from pydantic_ai.models.decision import (
    DecisionModel,
    DecisionModelSettings,
    DecisionRequest,
    NoulAnswer,
    NoulQuestion,
)
from pydantic_ai.usage import RunUsage

from wakeful.models.priced import PricedModel
from wakeful.models.questions import Question


async def by_decision(
    model: PricedModel, text: str, questions: Sequence[Question], settings: ModelSettings, usage: RunUsage
) -> list[float | None]:
    """The API keeps the text apart from the questions, so it needs no fence."""
    asked = {f"q{number}": _yes_or_no(question) for number, question in enumerate(questions, 1)}
    async with model:
        response = await cast(DecisionModel[Any], model.wrapped).decide(
            DecisionRequest(state=text, questions={**asked}), cast(DecisionModelSettings, settings)
        )
    priced = ModelResponse(
        [], usage=response.usage, model_name=response.model_name, provider_name=model.system
    )
    response.usage.cost = model.cost_of(priced)
    usage.incr(response.usage)
    return [_probability(response.answers.get(name)) for name in asked]


def _yes_or_no(question: Question) -> NoulQuestion:
    return NoulQuestion(instructions="\n\n".join(filter(None, [question.question, question.guidance])))


def _probability(answer: object) -> float | None:
    return answer.noul if isinstance(answer, NoulAnswer) and 0 <= answer.noul <= 1 else None
