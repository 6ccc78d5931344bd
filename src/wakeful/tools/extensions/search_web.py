"""Searches the web through the owner's SearXNG, or else through the model's provider."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from pydantic import StringConstraints

from wakeful.chats.tools import Done, Shown
from wakeful.chats.turns import Turn
from wakeful.errors import WakefulError
from wakeful.projects.budgets import charge, spent_budget
from wakeful.store.tables import turns
from wakeful.store.transactions import Reader, Transaction
from wakeful.tools.extensions import searxng
from wakeful.tools.tool import Situation, Use, tool

if TYPE_CHECKING:
    from pydantic_ai.usage import RunUsage

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]

_PROVIDERS_THAT_SEARCH = ("anthropic", "google", "openai", "openai-responses")


def _searching_model(situation: Situation) -> str | None:
    name = situation.kit.models.name_for(situation.agent.model)
    return name if name and name.partition(":")[0] in _PROVIDERS_THAT_SEARCH else None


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
        return await web_search.search(await use.kit.models.open(name), query, usage)
    finally:
        if usage.requests:
            await asyncio.shield(use.db.write(_pay, use.turn, routine_id, usage))


def _pay(tx: Transaction, turn: Turn, routine_id: str | None, usage: "RunUsage") -> None:
    """It is not one of the turn's own model calls, by whose count a turn resumes after a crash."""
    cost = float(usage.cost or 0)
    charge(tx, turn.project_id, routine_id, "turn", cost)
    totals = turns.update().values(
        input_tokens=turns.c.input_tokens + usage.input_tokens,
        output_tokens=turns.c.output_tokens + usage.output_tokens,
        cost=turns.c.cost + cost,
    )
    tx.execute(totals.where(turns.c.id == turn.id))
