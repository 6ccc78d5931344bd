"""Runs a command on the agent's computer."""

from typing import Annotated

from pydantic import StringConstraints

from wakeful.chats.tools import Done, Shown
from wakeful.prose import clipped
from wakeful.tools.extensions import sandbox
from wakeful.tools.tool import Use, tool

Command = Annotated[str, StringConstraints(min_length=1, max_length=30_000, pattern=r"^[^\x00]*$")]


@tool(in_chat="allow", in_run="allow", acts=True, is_useful=lambda _db, _situation: sandbox.probe() is None)
async def shell(use: Use, command: Command) -> Done:
    """Run bash, with no network. Files last. ./repository is a scratch copy of the site's, if it has one.
    Skills' files are in /skills."""
    answer = await use.kit.extensions.computers.run(use.agent, command)
    return Done(answer, Shown(title=f"Ran {clipped(' '.join(command.split()), 80)}"))
