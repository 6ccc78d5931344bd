"""MCP servers, skills and web search."""

from pydantic import Field

from wakeful.chats import skills
from wakeful.chats.skill_folders import read_folder
from wakeful.chats.skills import Skill
from wakeful.errors import Invalid, WakefulError, faults_under
from wakeful.settings import BaseUrl
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.tools.extensions import mcp_servers, searxng
from wakeful.tools.extensions.mcp_servers import McpServer, NewMcpServer
from wakeful.tools.extensions.searxng import Search
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db, Parts

router = api_router("Extensions")


class NewSkill(Shape):
    files: dict[str, str] = Field(description="The text of each file, by its path. One is `SKILL.md`.")


class NewSearch(Shape):
    url: BaseUrl = Field(max_length=2000)


@router.post("/agents/{agent_id}/mcp-servers", status_code=201)
async def add_mcp_server(parts: Parts, agent_id: str, server: NewMcpServer) -> McpServer:
    """It is saved only if it lists its tools, and replaces the agent's server of the same name."""
    return await parts.kit.extensions.mcp.add(agent_id, server)


@router.get("/agents/{agent_id}/mcp-servers")
async def list_mcp_servers(db: Db, agent_id: str, paging: Paged) -> Page[McpServer]:
    return await db.read(mcp_servers.list_servers, agent_id, paging)


@router.post("/mcp-servers/{server_id}/refresh")
async def refresh_mcp_server(parts: Parts, server_id: str) -> McpServer:
    """Ask for its tools again. If that fails, `state` and `error` say so."""
    return await parts.kit.extensions.mcp.refresh(server_id)


@router.delete("/mcp-servers/{server_id}", status_code=204)
async def delete_mcp_server(db: Db, server_id: str) -> None:
    """The agent's permissions for its tools go with it."""
    await db.write(mcp_servers.delete_server, server_id)


@router.post("/agents/{agent_id}/skills", status_code=201)
async def add_skill(db: Db, agent_id: str, skill: NewSkill) -> Skill:
    """It replaces the agent's skill of the same name."""
    with faults_under("files"):
        folder = read_folder(skill.files)
    return await db.write(skills.save_skill, agent_id, folder)


@router.get("/agents/{agent_id}/skills")
async def list_skills(db: Db, agent_id: str, paging: Paged) -> Page[Skill]:
    return await db.read(skills.list_skills, agent_id, paging)


@router.delete("/skills/{skill_id}", status_code=204)
async def delete_skill(db: Db, skill_id: str) -> None:
    await db.write(skills.delete_skill, skill_id)


@router.get("/search")
async def get_search(parts: Parts) -> Search:
    return await parts.db.read(searxng.get_search, parts.kit.settings)


@router.put("/search")
async def set_search(parts: Parts, search: NewSearch) -> Search:
    """Name a SearXNG. It is saved only if it answers a search, and then overrides `WAKEFUL_SEARXNG_URL`."""
    try:
        await searxng.ask(search.url, "test")
    except WakefulError as error:
        raise Invalid(str(error), field="url") from None
    await parts.db.write(searxng.save_searxng, search.url)
    return await get_search(parts)


@router.delete("/search", status_code=204)
async def forget_search(db: Db) -> None:
    await db.write(searxng.forget_searxng)
