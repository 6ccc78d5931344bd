"""Pages through the items that a run was not shown."""

from wakeful.chats.tools import Done, Shown
from wakeful.routines.briefing import items_text
from wakeful.routines.inventory import names_in
from wakeful.routines.items import SHOWN_IN_FULL, list_items
from wakeful.store.paging import Paging
from wakeful.tools.tool import Use, tool


@tool(
    in_chat=None,
    in_run="allow",
    acts=False,
    is_useful=lambda _, now: bool(now.assignment and now.assignment.more_items),
)
async def read_items(use: Use, cursor: str) -> Done:
    """Read more of the events that woke this run."""
    paging = Paging.parse({"limit": SHOWN_IN_FULL, "cursor": cursor})
    page = await use.db.read(list_items, use.turn.id, paging)
    onward = f"Next cursor: {page.next}" if page.next else "That is all."
    names = await use.db.read(names_in, use.turn.project_id, [item.event for item in page.items])
    return Done(f"{items_text(page.items, names)}\n{onward}", Shown(title="Read more events"))
