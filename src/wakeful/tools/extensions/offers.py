"""The extensions' tools."""

from collections.abc import Sequence

from wakeful.store.transactions import Reader, Row
from wakeful.tools.extensions.load_skill import skill_tools
from wakeful.tools.extensions.mcp_tools import mcp_tools
from wakeful.tools.extensions.search_web import search_web
from wakeful.tools.extensions.shell import shell
from wakeful.tools.tool import Definition

BUILT_IN: Sequence[Definition] = (search_web, shell)


def added_by_the_owner(db: Reader, agent: Row) -> Sequence[Definition]:
    """In a fixed order. It reads only the database, since a person is waiting for the first word."""
    return (*skill_tools(db, agent.id), *mcp_tools(db, agent.id))
