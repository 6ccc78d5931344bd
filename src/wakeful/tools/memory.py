"""Adds to what the agent remembers, and takes from it."""

from typing import Annotated, Literal

from pydantic import Field

from wakeful.chats.memory import MOST, Kind, Memory, NewMemory, add_memory, delete_memory, list_memory
from wakeful.chats.tools import Done, Shown
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.tools.finding import the_one
from wakeful.tools.tool import Use, tool


@tool(in_chat="allow", in_run="ask", acts=True)
async def remember(
    use: Use,
    text: str,
    kind: Annotated[Kind, Field(description="A rule is a standing order")] = "fact",
    scope: Literal["agent", "project"] = "agent",
) -> Done:
    """Keep one sentence for later chats and runs."""
    new = NewMemory.parse({"kind": kind, "text": text, "scope": scope})
    if kind == "rule":
        _guard_rules(use, "A rule becomes an instruction in every later chat and run.")
    author: Literal["run", "chat"] = "run" if use.assignment else "chat"
    kept = await use.db.write(
        add_memory, use.turn.agent_id, new, author, is_outside=use.call.has_outside_text
    )
    return Done("Remembered.", _shown("Remembered", kept), is_outside=False)


@tool(in_chat="allow", in_run="ask", acts=True)
async def forget(use: Use, text: str) -> Done:
    """Forget the rule or fact with these words."""
    entry = await use.db.read(_with_words, use.turn.agent_id, text)
    if entry.kind == "rule":
        _guard_rules(use, f"This removes the rule: {entry.text}")
    await use.db.write(delete_memory, entry.id)
    return Done("Forgotten.", _shown("Forgot", entry), is_outside=False)


def _guard_rules(use: Use, reason: str) -> None:
    """No permission lifts this."""
    if use.assignment or use.call.has_outside_text:
        use.needs_approval(reason)


def _with_words(db: Reader, agent_id: str, words: str) -> Memory:
    everything = Paging(limit=2 * sum(MOST.values()))
    entries = {entry.id: entry for entry in list_memory(db, agent_id, everything).items}
    texts = {entry.id: entry.text.rstrip(".") for entry in entries.values()}
    return entries[the_one("rule or fact", words.rstrip(". "), texts)]


def _shown(verb: str, entry: Memory) -> Shown:
    whose = "All of the project's agents" if entry.scope == "project" else "This agent"
    return Shown(title=f"{verb} a {entry.kind}", details={entry.kind.capitalize(): entry.text, "For": whose})
