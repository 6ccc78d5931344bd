"""Searches the web through the owner's SearXNG, or else through the model's provider."""

import asyncio
from typing import Annotated

from pydantic import StringConstraints

from wakeful.chats.steps import pay_for_a_search
from wakeful.chats.tools import Done, Shown
from wakeful.errors import WakefulError
from wakeful.models.connections import can_search
from wakeful.projects.budgets import spent_budget
from wakeful.prose import clipped
from wakeful.store.transactions import Reader
from wakeful.tools.extensions import searxng
from wakeful.tools.tool import Situation, Use, tool

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]

SOURCES = 10
_INSTRUCTIONS = "Search the web once for the query. Say in under 200 words what you found, and cite it."


def _searching_model(situation: Situation) -> str | None:
    name = situation.kit.models.name_for(situation.agent.model)
    return name if name and can_search(name) else None


def _can_search(db: Reader, situation: Situation) -> bool:
    return bool(_searching_model(situation) or searxng.get_search(db, situation.kit.settings).url)


@tool(in_chat="allow", in_run="allow", acts=False, is_useful=_can_search)
async def search_web(use: Use, query: Query) -> Done:
    """Search the web."""
    if (use.assignment or use.call.has_outside_text) and not use.agent.open_web:
        use.needs_approval("A search sends its words out, and this agent does not have the open web.")
    if url := (await use.db.read(searxng.get_search, use.kit.settings)).url:
        answer = await searxng.search(url, query)
    elif model := _searching_model(use):
        answer = await _through_the_provider(use, model, query)
    else:
        raise WakefulError("There is no longer a way to search. The owner can name a SearXNG.")
    return Done(answer, Shown(title=f"Searched the web for {query}"))


async def _through_the_provider(use: Use, name: str, query: str) -> str:
    from pydantic_ai.usage import RunUsage

    from wakeful.models import web_search

    routine_id = use.turn.thread_id if use.assignment else None
    routine_budget = use.assignment.daily_budget if use.assignment else 0
    if spent := await use.db.read(spent_budget, use.turn.project_id, routine_id, routine_budget):
        raise WakefulError(f"{spent} A search costs money, so none was made.")
    usage = RunUsage()
    try:
        found = await web_search.search(await use.kit.models.open(name), _INSTRUCTIONS, query, usage)
    except web_search.CannotSearch as error:
        raise WakefulError(f"{error} The owner can name a SearXNG.") from None
    finally:
        if usage.requests:
            used = usage.input_tokens, usage.output_tokens, float(usage.cost or 0)
            await asyncio.shield(use.db.write(pay_for_a_search, use.turn, *used))
    sources = [f"{title} {url}".strip() for url, title in found.sources.items()]
    cited = "\n".join(sources[:SOURCES]) or "None, so this may not come from a search."
    return f"{clipped(found.text, 5000)}\n\nSources:\n{cited}"
