"""A back end of the judge: how likely a chat model was to write yes, and how likely no."""

import math
import re
from collections.abc import Sequence

from pydantic import BaseModel, TypeAdapter
from pydantic_ai import Agent, ModelResponse, ModelSettings, TextPart, exceptions
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings, OpenAIResponsesModel
from pydantic_ai.usage import RunUsage

from wakeful.models.judge_prompt import instructions_for, message_for
from wakeful.models.priced import PricedModel
from wakeful.models.questions import Question

_ANSWERS = ("yes", "no")
_WORD = re.compile(r"[^\W\d_]+")
_OUR_SETTINGS = re.compile("logprob|temperature", re.IGNORECASE)


class NoLogprobs(Exception):
    """This model cannot be asked in this way, now or later."""


class _Candidate(BaseModel):
    token: str
    logprob: float


class _Token(BaseModel):
    token: str
    top_logprobs: list[_Candidate]


_TOKENS = TypeAdapter(list[_Token])


def may_have_logprobs(model: PricedModel) -> bool:
    """Only a call can tell for sure, since many servers speak OpenAI's API and leave them out."""
    speaks_the_api = isinstance(model.wrapped, OpenAIChatModel | OpenAIResponsesModel)
    return speaks_the_api and not model.profile.get("thinking_always_enabled")


async def by_logprobs(
    model: PricedModel, text: str, questions: Sequence[Question], settings: ModelSettings, usage: RunUsage
) -> list[float | None]:
    response = await _reply(model, text, questions, settings, usage)
    tokens = _tokens(response)
    if not any(token.top_logprobs for token in tokens):
        raise NoLogprobs
    answers = [token for token in tokens if _word(token) in _ANSWERS][: len(questions)]
    if len(answers) < len(questions) or not _opens_with(response.text or "", answers):
        raise exceptions.UnexpectedModelBehavior("It did not answer each question with only yes or no.")
    return [_probability(token) for token in answers]


async def _reply(
    model: PricedModel, text: str, questions: Sequence[Question], settings: ModelSettings, usage: RunUsage
) -> ModelResponse:
    form = "Answer only yes or no." if len(questions) == 1 else "Answer each with only yes or no, one a line."
    ours = OpenAIChatModelSettings(
        openai_logprobs=True,
        openai_top_logprobs=10,
        temperature=0,
        thinking=False,
        max_tokens=8 + 8 * len(questions),
    )
    agent = Agent(model, name="judge", instructions=instructions_for(questions), retries=0)
    try:
        result = await agent.run(
            f"{message_for(text, questions)}\n{form}", model_settings=settings | ours, usage=usage
        )
    except exceptions.OutputTokenLimitExceeded:
        # A model that always thinks first spends its few tokens before it has written a word.
        raise NoLogprobs from None
    except exceptions.ModelRequestRejectedError as error:
        if _OUR_SETTINGS.search(error.message):
            raise NoLogprobs from None
        raise
    return result.response


def _opens_with(reply: str, answers: Sequence[_Token]) -> bool:
    """Reasons may follow, in a sentence of their own. "No idea" and "No, I cannot help" are not a no."""
    words: list[str] = []
    for sentence in re.split(r"[.\n]", reply.lower()):
        if len(words) < len(answers):
            words += [word for word in _WORD.findall(sentence) if word != "question"]
    return words == [_word(token) for token in answers]


def _tokens(response: ModelResponse) -> list[_Token]:
    """OpenAI's chat API gives them for the response, and its responses API for each part."""
    holders: list[ModelResponse | TextPart] = [response]
    holders += [part for part in response.parts if isinstance(part, TextPart)]
    return _TOKENS.validate_python(
        [token for holder in holders for token in (holder.provider_details or {}).get("logprobs", ())]
    )


def _word(token: _Token | _Candidate) -> str:
    return "".join(_WORD.findall(token.token)).lower()


def _probability(token: _Token) -> float | None:
    yes, no = (
        sum(math.exp(candidate.logprob) for candidate in token.top_logprobs if _word(candidate) == answer)
        for answer in _ANSWERS
    )
    # Below a half, the model mostly wanted to write something else. Above one, these are no probabilities.
    return yes / (yes + no) if 0.5 <= yes + no <= 1.01 else None
