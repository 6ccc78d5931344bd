"""Gives the model a skill's instructions once it needs them."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from wakeful.chats.skill_folders import MAIN, body_of
from wakeful.chats.skills import files_of, summaries_of
from wakeful.chats.tools import Done, Shown
from wakeful.errors import Invalid
from wakeful.prose import clipped, counted, hyphenated
from wakeful.store.transactions import Reader
from wakeful.tools.tool import Definition, Use, tool

PART_CHARACTERS = 30_000


@tool(in_chat="allow", in_run="allow", acts=False)
async def load_skill(use: Use, name: str, path: str = MAIN, part: Annotated[int, Field(ge=1)] = 1) -> Done:
    """Before work that a skill covers, load it and follow it. Skills:"""
    name, path = hyphenated(name), path.removeprefix("./") or MAIN
    files = await use.db.read(files_of, use.agent.id, name)
    others = clipped(", ".join(one for one in files if one != MAIN), 10_000)
    if path not in files:
        raise Invalid(f"The skill has no such file. Beside {MAIN} it has: {others or 'none'}.", field="path")
    text = body_of(files[MAIN]) if path == MAIN else files[path]
    parts = [text[start : start + PART_CHARACTERS] for start in range(0, len(text) or 1, PART_CHARACTERS)]
    if part > len(parts):
        raise Invalid(f"The file has {counted(len(parts), 'part')}.", field="part")
    answer = parts[part - 1]
    if len(parts) > 1:
        answer += f"\n\n(Part {part} of {len(parts)}.)"
    if others and path == MAIN:
        answer += f"\n\n(Its other files, to load by path: {others})"
    title = f"Loaded the skill {name}" if path == MAIN else f"Read {path} of the skill {name}"
    return Done(answer, Shown(title=title), is_outside=False)


def skill_tools(db: Reader, agent_id: str) -> list[Definition]:
    lines = [f"{row.name}: {row.description}" for row in summaries_of(db, agent_id)]
    return [replace(load_skill, description="\n".join([load_skill.description, *lines]))] if lines else []
