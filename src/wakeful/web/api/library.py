"""The built-in agents."""

from wakeful.library import switches
from wakeful.library.switches import LibraryAgent
from wakeful.routines.routines import Routine, list_routines
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db

router = api_router("Library")


class Switch(Shape):
    paused: bool


@router.get("/projects/{project_id}/library")
async def list_library_agents(db: Db, project_id: str) -> Page[LibraryAgent]:
    return Page(items=await db.read(switches.library_agents, project_id), next=None)


@router.patch("/agents/{agent_id}/routines")
async def switch_routines(db: Db, agent_id: str, switch: Switch, paging: Paged) -> Page[Routine]:
    """Turns all of an agent's routines on or off."""
    await db.write(switches.pause_routines, agent_id, switch.paused)
    return await db.read(list_routines, agent_id, paging)
