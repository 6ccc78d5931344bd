"""One call to a model for one typed answer, within a time limit."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel
from pydantic_ai import Agent, ModelSettings, NativeOutput, exceptions
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage, UsageLimits

from wakeful.models.providers import failure_in_words

logger = logging.getLogger(__name__)

Output = TypeVar("Output", bound=BaseModel)

_SETTINGS = ModelSettings(temperature=0, thinking=False, max_tokens=1000, max_retries=0)


@dataclass(frozen=True)
class Answer(Generic[Output]):
    result: Output | str
    """What was asked for, or in words why there is none."""
    cost: float
    """In dollars."""


async def ask(
    model: Model, shape: type[Output], *, noun: str, instructions: str, message: str, seconds: float
) -> Answer[Output]:
    """Raises nothing. `noun` is what a failure calls the answer: "something that is not a rule"."""
    # A schema that the server enforces takes no room in the prompt, and a small model cannot stray from it.
    output = NativeOutput(shape) if model.profile.get("supports_json_schema_output") else shape
    agent: Agent[None, Output] = Agent(
        model, name=noun, instructions=instructions, output_type=output, retries=0
    )
    usage = RunUsage()
    result: Output | str
    try:
        async with asyncio.timeout(seconds):
            run = await agent.run(
                message, model_settings=_SETTINGS, usage=usage, usage_limits=UsageLimits(request_limit=1)
            )
        result = run.output
    except TimeoutError:
        result = f"The model {model.model_id} did not answer within {seconds:g} s."
    except (exceptions.UnexpectedModelBehavior, exceptions.UsageLimitExceeded):
        result = f"The model {model.model_id} answered with something that is not a {noun}."
    except exceptions.AgentRunError as error:
        result = failure_in_words(error, model)
    except Exception:
        # A provider's client may raise anything at a reply that is not what its API promises.
        logger.warning("The call to %s for a %s failed.", model.model_id, noun, exc_info=True)
        result = f"The call to {model.model_id} failed. The log has the cause."
    return Answer(result, float(usage.cost or 0))
