"""Which tools a turn is offered. Their order is fixed, so that a provider can cache the prompt."""

from collections.abc import Iterator
from functools import partial

from wakeful.chats.permissions import permission_for
from wakeful.chats.tools import Call, Done, Tool
from wakeful.chats.turns import Turn
from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.routines.assignments import Assignment
from wakeful.store.tables import agents
from wakeful.store.transactions import Reader
from wakeful.tools import notify
from wakeful.tools.extensions import offers
from wakeful.tools.fetch_page import fetch_page
from wakeful.tools.kit import Kit
from wakeful.tools.read_items import read_items
from wakeful.tools.read_new_posts import read_new_posts
from wakeful.tools.save_state import save_state
from wakeful.tools.tool import Definition, Situation, Use

BUILT_IN = (save_state, fetch_page, read_new_posts, read_items, *notify.TOOLS, *offers.BUILT_IN)


def refuse_unknown_tools(permissions: object) -> None:
    """A misspelt `deny` must not leave the tool allowed."""
    names = [definition.name for definition in BUILT_IN]
    for name in permissions if isinstance(permissions, dict) else ():
        if name not in names:
            raise Invalid(
                f"There is no such tool. The tools are {listed(names)}.", field=f"permissions.{name}"
            )


def tools_for(kit: Kit, db: Reader, turn: Turn, assignment: Assignment | None = None) -> list[Tool]:
    return list(_offered(db, Situation(kit, turn, db.get(agents, turn.agent_id), assignment)))


def _offered(db: Reader, situation: Situation) -> Iterator[Tool]:
    narrowed = situation.assignment.permissions if situation.assignment else {}
    for one in (*BUILT_IN, *offers.added_by_the_owner(db, situation.agent)):
        default = one.in_run if situation.assignment else one.in_chat
        permission = default and permission_for(one.name, default, situation.agent.permissions, narrowed)
        if permission in ("allow", "ask") and one.is_useful(db, situation):
            run = partial(_run, one, situation)
            yield Tool(one.name, one.description, one.parameters, run, permission == "ask", one.acts)


async def _run(definition: Definition, situation: Situation, call: Call) -> Done:
    return await definition.run(Use(**vars(situation), call=call))
