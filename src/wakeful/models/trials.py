"""One real call that shows whether a model can do its work. Whatever goes wrong is a `failure`."""

import asyncio
import logging
import time
from collections.abc import Awaitable

from pydantic_ai import ModelRequest, ModelResponse, ModelSettings, ToolDefinition, exceptions
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import ModelRequestParameters

from wakeful.models.connections import Trial
from wakeful.models.judge import Judge
from wakeful.models.priced import PricedModel
from wakeful.models.providers import failure_in_words
from wakeful.models.questions import Question

log = logging.getLogger(__name__)

_HOSTED_SECONDS = 60
_LOCAL_SECONDS = 300
_TOOL = ToolDefinition(
    name="confirm",
    description="Confirm that you can call tools.",
    parameters_json_schema={
        "type": "object",
        "properties": {"word": {"type": "string"}},
        "required": ["word"],
    },
)


async def try_as_judge(model: PricedModel, seconds: float) -> Trial:
    return await _timed(_put_a_question(model, seconds))


async def try_a_tool_call(model: PricedModel, seconds: float | None) -> Trial:
    return await _timed(
        _call_a_tool(model, seconds or (_LOCAL_SECONDS if model.is_local else _HOSTED_SECONDS))
    )


async def _timed(trying: Awaitable[Trial]) -> Trial:
    began = time.monotonic()
    trial = await trying
    return trial.model_copy(update={"seconds": round(time.monotonic() - began, 2)})


async def _put_a_question(model: PricedModel, seconds: float) -> Trial:
    judgement = await Judge(model, seconds).ask(
        "The shop opens at nine.", [Question("Is this about a shop?")]
    )
    worked = [] if judgement.failure else ["answer"]
    return Trial(worked=worked, failure=judgement.failure, cost=judgement.cost)


async def _call_a_tool(model: PricedModel, seconds: float) -> Trial:
    try:
        async with asyncio.timeout(seconds):
            response = await _streamed(model, seconds)
    except TimeoutError:
        return Trial(
            failure=f"{model.name} did not answer within {seconds:g} s. Check that its server is up."
        )
    except exceptions.AgentRunError as error:
        return Trial(failure=failure_in_words(error, model))
    except Exception as error:
        # A provider's client may raise anything at a reply that is not what its API promises.
        log.warning("The test of %s failed with %s.", model.name, type(error).__name__)
        return Trial(
            failure=f"The answer for {model.name} is not in its provider's form. Check the base URL."
        )
    cost = float(response.usage.cost or 0)
    if any(call.tool_name == _TOOL.name and "word" in call.args_as_dict() for call in response.tool_calls):
        return Trial(worked=["answer", "tool call"], cost=cost)
    failure = f"{model.name} answered, but did not call the tool. Agents need a model that can call tools."
    return Trial(worked=["answer"], failure=failure, cost=cost)


async def _streamed(model: PricedModel, seconds: float) -> ModelResponse:
    """As a chat asks."""
    async with (
        model,
        model_request_stream(
            model,
            [ModelRequest.user_text_prompt('Call the tool `confirm` with the word "awake".')],
            model_settings=ModelSettings(max_retries=0, timeout=seconds + 1, max_tokens=4096),
            model_request_parameters=ModelRequestParameters(function_tools=[_TOOL]),
        ) as stream,
    ):
        async for _ in stream:
            pass
    return stream.get()
