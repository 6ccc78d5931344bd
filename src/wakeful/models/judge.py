"""The judge: a model that gives the probability of yes, in time or not at all."""

import asyncio
import logging
import random
from collections.abc import Sequence

from pydantic_ai import ModelSettings, exceptions
from pydantic_ai.models.decision import DecisionModel
from pydantic_ai.usage import RunUsage

from wakeful.models.by_decision import by_decision
from wakeful.models.by_logprobs import NoLogprobs, by_logprobs, may_have_logprobs
from wakeful.models.by_structure import by_structure
from wakeful.models.connections import Connection
from wakeful.models.priced import PricedModel
from wakeful.models.providers import failure_in_words, open_model
from wakeful.models.questions import Judgement, Question
from wakeful.settings import Settings

log = logging.getLogger(__name__)

_RETRY_DELAYS = (0.25, 1.0)
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)


class Judge:
    def __init__(self, model: PricedModel, seconds: float) -> None:
        self.model = model
        self.model_id = model.name
        self._seconds = seconds
        if isinstance(model.wrapped, DecisionModel):
            self._back_end = by_decision
        else:
            self._back_end = by_logprobs if may_have_logprobs(model) else by_structure

    async def ask(self, text: str, questions: Sequence[Question]) -> Judgement:
        """Answers all the questions in one call. Whatever goes wrong is a `failure`, never an exception."""
        if not questions:
            return Judgement([])
        usage = RunUsage()
        probabilities: list[float | None] = [None] * len(questions)
        failure = None
        try:
            async with asyncio.timeout(self._seconds) as limit:
                probabilities = await self._ask_with_retries(text, questions, usage, limit)
        except TimeoutError:
            failure = (
                f"The model {self.model_id} did not answer within {self._seconds:g} s. "
                "Raise WAKEFUL_JUDGE_SECONDS, or use a faster model."
            )
        except exceptions.AgentRunError as error:
            failure = failure_in_words(error, self.model)
        except Exception as error:
            # An answer can be wrong in ways that the libraries did not foresee. Its words may quote a key.
            log.warning("The judge %s failed with %s.", self.model_id, type(error).__name__)
        if failure is None and None in probabilities:
            failure = (
                f"The model {self.model_id} gave no usable answer. If that goes on, choose another judge."
            )
        cost = float(usage.cost or 0)
        return Judgement(probabilities, failure, usage.input_tokens, usage.output_tokens, cost)

    async def _ask_with_retries(
        self, text: str, questions: Sequence[Question], usage: RunUsage, limit: asyncio.Timeout
    ) -> list[float | None]:
        """Some providers' clients never retry, and the others wait past our limit, which hides the cause."""
        for delay in _RETRY_DELAYS:
            try:
                return await self._ask_once(text, questions, usage)
            except _PASSING as error:
                wait = error.retry_after or delay * random.uniform(0.5, 1)
                if asyncio.get_running_loop().time() + wait >= (limit.when() or 0):
                    raise
                await asyncio.sleep(wait)
        return await self._ask_once(text, questions, usage)

    async def _ask_once(
        self, text: str, questions: Sequence[Question], usage: RunUsage
    ) -> list[float | None]:
        # The client's own time limit is put past ours, so that it never cuts a slow answer short.
        settings = ModelSettings(max_retries=0, timeout=self._seconds + 1)
        try:
            return await self._back_end(self.model, text, questions, settings, usage)
        except NoLogprobs:
            self._back_end = by_structure
            return await by_structure(self.model, text, questions, settings, usage)


def open_judge(settings: Settings) -> Judge | None:
    """The judge that the environment names, else its agents' model. Contacts no one."""
    name, variable = (
        (settings.judge, "WAKEFUL_JUDGE") if settings.judge else (settings.model, "WAKEFUL_MODEL")
    )
    return Judge(open_model(name, Connection(variable=variable)), settings.judge_seconds) if name else None
