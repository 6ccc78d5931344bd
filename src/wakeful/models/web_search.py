"""A search by a model's own provider, as a small call that sees nothing but the query."""

from pydantic_ai import Agent, ModelSettings, TextPart, WebSearchTool, exceptions
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.messages import WebCitationSource
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage

from wakeful.errors import WakefulError
from wakeful.models.providers import failure_in_words
from wakeful.prose import clipped

SECONDS = 120
SOURCES = 10
_INSTRUCTIONS = "Search the web once for the query. Say in under 200 words what you found, and cite it."


async def search(model: Model, query: str, usage: RunUsage) -> str:
    """What it spends is added to `usage`, also if it fails."""
    # Only Anthropic can be held to a number of searches, and the others refuse the setting.
    native = WebSearchTool(search_context_size="low", max_uses=2 if model.system == "anthropic" else None)
    agent = Agent(model, instructions=_INSTRUCTIONS, capabilities=[NativeTool(native)], retries=0)
    settings = ModelSettings(max_tokens=4000, timeout=SECONDS, max_retries=1, citations=True)
    try:
        result = await agent.run(query, model_settings=settings, usage=usage)
    except exceptions.UserError:
        raise WakefulError(f"{model.model_id} cannot search the web. The owner can name a SearXNG.") from None
    except exceptions.AgentRunError as error:
        raise WakefulError(failure_in_words(error, model)) from None
    sources = {
        source.url: f"{clipped(source.title or '', 200)} {clipped(source.url, 1000)}".strip()
        for part in result.response.parts
        if isinstance(part, TextPart)
        for citation in part.citations or ()
        for source in citation.sources
        if isinstance(source, WebCitationSource)
    }
    cited = "\n".join(list(sources.values())[:SOURCES]) or "None, so this may not come from a search."
    return f"{clipped(result.output, 5000)}\n\nSources:\n{cited}"
