"""The sources that a project polls."""

from wakeful.sources.polls import Poll
from wakeful.store.paging import Page
from wakeful.web.api.routing import api_router
from wakeful.web.services import Parts

router = api_router("Sources")


@router.get("/projects/{project_id}/sources")
async def list_polls(parts: Parts, project_id: str) -> Page[Poll]:
    return Page(items=await parts.poller.polls(project_id), next=None)


@router.post("/projects/{project_id}/sync")
async def sync(parts: Parts, project_id: str) -> Page[Poll]:
    """Polls the project's sources now, and answers when their events are stored."""
    return Page(items=await parts.poller.sync(project_id), next=None)
