"""Which tools a run is offered. Each costs tokens on every call, so one that cannot help is left out."""

from wakeful.chats.permissions import Tool
from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.routines.assignments import Assignment
from wakeful.routines.sites import SiteAccess
from wakeful.store.database import Database
from wakeful.tools import fetch_page, read_items, read_new_posts, save_state

TOOL_NAMES = ("fetch_page", "read_items", "read_new_posts", "save_state")


def refuse_unknown_tools(permissions: object) -> None:
    """A misspelt `deny` must not leave the tool allowed."""
    for name in permissions if isinstance(permissions, dict) else ():
        if name not in TOOL_NAMES:
            raise Invalid(
                f"There is no such tool. The tools are {listed(TOOL_NAMES)}.", field=f"permissions.{name}"
            )


def tools_for(db: Database, access: SiteAccess, assignment: Assignment) -> list[Tool]:
    tools = [save_state.tool(db, assignment)]
    if assignment.site_url or assignment.has_watches:
        tools.append(fetch_page.tool(db, access, assignment))
    if assignment.has_watches:
        tools.append(read_new_posts.tool(db, assignment))
    if assignment.more_items:
        tools.append(read_items.tool(db, assignment))
    return tools
