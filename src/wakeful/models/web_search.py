"""A search by a model's own provider, as a small call that sees nothing but the query."""

from typing import NamedTuple

from pydantic_ai import Agent, ModelResponse, ModelSettings, TextPart, WebSearchTool, exceptions
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.messages import WebCitationSource
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage

from wakeful.errors import WakefulError
from wakeful.models.providers import failure_in_words
from wakeful.prose import clipped

SECONDS = 120


class CannotSearch(WakefulError):
    pass


class Found(NamedTuple):
    text: str
    sources: dict[str, str]
    """The title of each page that it cites, by address."""
    is_cut_short: bool


async def search(model: Model, instructions: str, query: str, usage: RunUsage) -> Found:
    """What it spends is added to `usage`, also if it fails."""
    # Only Anthropic can be held to a number of searches, and the others refuse the setting.
    native = WebSearchTool(search_context_size="low", max_uses=2 if model.system == "anthropic" else None)
    agent = Agent(model, instructions=instructions, capabilities=[NativeTool(native)], retries=0)
    settings = ModelSettings(max_tokens=4000, timeout=SECONDS, max_retries=1, citations=True)
    try:
        result = await agent.run(query, model_settings=settings, usage=usage)
    except exceptions.UserError:
        raise CannotSearch(f"{model.model_id} cannot search the web.") from None
    except exceptions.AgentRunError as error:
        raise WakefulError(failure_in_words(error, model)) from None
    return Found(result.output, _sources(result.response), result.response.finish_reason == "length")


def _sources(response: ModelResponse) -> dict[str, str]:
    return {
        clipped(source.url, 1000): clipped(source.title or "", 200)
        for part in response.parts
        if isinstance(part, TextPart)
        for citation in part.citations or ()
        for source in citation.sources
        if isinstance(source, WebCitationSource)
    }
