"""What an agent can do."""

from functools import partial

from wakeful.store.paging import Page
from wakeful.tools import toolbox
from wakeful.tools.toolbox import ListedTool
from wakeful.web.api.routing import api_router
from wakeful.web.services import Parts

router = api_router("Tools")


@router.get("/agents/{agent_id}/tools")
async def list_tools(parts: Parts, agent_id: str) -> Page[ListedTool]:
    """The agent's `permissions` replace these defaults."""
    return Page(items=await parts.db.read(partial(toolbox.list_tools, parts.kit), agent_id), next=None)
