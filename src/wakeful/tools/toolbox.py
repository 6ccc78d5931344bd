"""Which tools a turn is offered. Their order is fixed, so that a provider can cache the prompt."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from wakeful.chats.permissions import Permission, permission_for
from wakeful.chats.tools import Call, Done, Tool
from wakeful.chats.turns import Turn
from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.routines.assignments import Assignment
from wakeful.shapes import Shape
from wakeful.store.tables import agents
from wakeful.store.transactions import Reader
from wakeful.tools import notify
from wakeful.tools.changes import propose_change, read_source
from wakeful.tools.checks import run_check
from wakeful.tools.extensions import offers
from wakeful.tools.extensions.load_skill import load_skill
from wakeful.tools.fetch_page import fetch_page
from wakeful.tools.kit import Kit
from wakeful.tools.memory import forget, remember
from wakeful.tools.read_items import read_items
from wakeful.tools.reading import read
from wakeful.tools.routines import create_routine, delete_routine, edit_routine, run_routine
from wakeful.tools.save_state import save_state
from wakeful.tools.tool import Definition, Situation, Use
from wakeful.tools.translations import propose_translation
from wakeful.tools.watches import add_watch, control_watch, delete_watch

BUILT_IN = (
    *(create_routine, edit_routine, run_routine, delete_routine),
    *(add_watch, control_watch, delete_watch),
    *(read, read_items, run_check, fetch_page),
    *(read_source, propose_change, propose_translation),
    *(remember, forget, save_state),
    *notify.TOOLS,
    *offers.BUILT_IN,
)
_ADDED_BY_THE_OWNER = "mcp_"


class ListedTool(Shape):
    name: str
    description: str
    in_chat: Permission | None = Field(description="The default. Null if no setting can give it to a chat.")
    in_run: Permission | None = Field(description="Likewise for a run.")
    offered: bool = Field(description="False if it is denied, or lacks something that it needs.")


def list_tools(kit: Kit, db: Reader, agent_id: str) -> list[ListedTool]:
    situation = Situation(kit, db.get(agents, agent_id), None)
    return [
        ListedTool.of(
            one, offered=situation.agent.permissions.get(one.name) != "deny" and one.is_useful(db, situation)
        )
        for one in _definitions(db, situation)
    ]


def refuse_unknown_tools(permissions: object) -> None:
    """A misspelt `deny` must not leave the tool allowed."""
    names = [definition.name for definition in (*BUILT_IN, load_skill)]
    for name in permissions if isinstance(permissions, dict) else ():
        if name not in names and not name.startswith(_ADDED_BY_THE_OWNER):
            raise Invalid(
                f"There is no such tool. The tools are {listed(names)}.", field=f"permissions.{name}"
            )


def tools_for(kit: Kit, db: Reader, turn: Turn, assignment: Assignment | None = None) -> list[Tool]:
    return list(_offered(db, Situation(kit, db.get(agents, turn.agent_id), assignment)))


def _definitions(db: Reader, situation: Situation) -> tuple[Definition, ...]:
    return (*BUILT_IN, *offers.added_by_the_owner(db, situation.agent))


def _offered(db: Reader, situation: Situation) -> Iterator[Tool]:
    narrowed = situation.assignment.permissions if situation.assignment else {}
    for one in _definitions(db, situation):
        default = one.in_run if situation.assignment else one.in_chat
        permission = default and permission_for(one.name, default, situation.agent.permissions, narrowed)
        if permission in ("allow", "ask") and one.is_useful(db, situation):
            run = partial(_run, one, situation)
            yield Tool(one.name, one.description, one.parameters, run, permission == "ask", one.acts)


async def _run(definition: Definition, situation: Situation, call: Call) -> Done:
    return await definition.run(Use(**vars(situation), call=call))
