"""The sources that a project polls."""

from wakeful.projects import projects
from wakeful.projects.projects import WordPressLogin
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


@router.put("/projects/{project_id}/wordpress-login", status_code=204)
async def set_wordpress_login(parts: Parts, project_id: str, login: WordPressLogin) -> None:
    await parts.db.write(projects.set_wordpress_login, parts.vault, project_id, login)


@router.delete("/projects/{project_id}/wordpress-login", status_code=204)
async def delete_wordpress_login(parts: Parts, project_id: str) -> None:
    await parts.db.write(projects.set_wordpress_login, parts.vault, project_id, None)
