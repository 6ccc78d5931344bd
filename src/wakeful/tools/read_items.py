"""Pages through the items that a run was not shown."""

from wakeful.chats.permissions import Tool
from wakeful.routines.assignments import Assignment
from wakeful.routines.briefing import items_text
from wakeful.routines.inventory import names_in
from wakeful.routines.items import SHOWN_IN_FULL, list_items
from wakeful.store.database import Database
from wakeful.store.paging import Paging


def tool(db: Database, assignment: Assignment) -> Tool:
    async def read_items(cursor: str) -> str:
        """Read more of the events that woke this run."""
        paging = Paging.parse({"limit": SHOWN_IN_FULL, "cursor": cursor})
        page = await db.read(list_items, assignment.turn.id, paging)
        onward = f"Next cursor: {page.next}" if page.next else "That is all."
        names = await db.read(names_in, assignment.turn.project_id, [item.event for item in page.items])
        return f"{items_text(page.items, names)}\n{onward}"

    return Tool(read_items, default="allow")
