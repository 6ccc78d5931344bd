"""A project's repository, and what opens it."""

from wakeful.projects.repository.connections import (
    Connection,
    NewConnection,
    disconnect,
    load_connection,
    save_connection,
    try_connection,
)
from wakeful.projects.repository.credentials import save_new_key
from wakeful.web.api.routing import api_router
from wakeful.web.services import Db, Parts, Services

router = api_router("Repository")


@router.get("/projects/{project_id}/repository")
async def get_repository(db: Db, project_id: str) -> Connection:
    return await db.read(load_connection, project_id)


@router.put("/projects/{project_id}/repository")
async def connect_repository(parts: Parts, project_id: str, new: NewConnection) -> Connection:
    """It is tried first, and saved only if it can be read."""
    await get_repository(parts.db, project_id)
    tried = await try_connection(parts.db, parts.kit.mirrors, parts.vault, project_id, new, "address")
    await parts.db.write(save_connection, parts.vault, project_id, tried)
    await follow_connection(parts, project_id)
    return await get_repository(parts.db, project_id)


@router.delete("/projects/{project_id}/repository", status_code=204)
async def disconnect_repository(parts: Parts, project_id: str) -> None:
    """Its token and its deploy key are forgotten."""
    await parts.db.write(disconnect, project_id)
    await follow_connection(parts, project_id)


@router.post("/projects/{project_id}/repository/deploy-key", status_code=201)
async def make_deploy_key(parts: Parts, project_id: str) -> Connection:
    """Replaces the key, if there is one. Add it at the host, and then connect the ssh address."""
    await parts.db.write(save_new_key, parts.vault, project_id)
    return await get_repository(parts.db, project_id)


async def follow_connection(parts: Services, project_id: str) -> None:
    """The baseline is taken at once, so that the very next commit is news."""
    parts.poller.soon(project_id, "git")
    await parts.reviews.close_stranded(project_id)
    await parts.kit.mirrors.remove_abandoned()
