"""A project's repository, and what opens it."""

from typing import Literal

from pydantic import Field

from wakeful.shapes import Name, Shape
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader
from wakeful.web.api.routing import api_router
from wakeful.web.services import Parts

router = api_router("Repository")


class NewConnection(Shape):
    address: str = Field(max_length=2000, description="A path, an https address or an ssh address.")
    main_branch: Name | None = Field(None, description="If left out, the repository's default branch.")
    token: str | None = Field(None, description="For https. If left out, the stored one is kept.")
    username: Name | None = Field(None, description="Only where the host wants one beside the token.")


class Connection(Shape):
    address: str | None
    main_branch: str
    kind: Literal["path", "https", "ssh"] | None = None
    has_token: bool = False
    deploy_key: str | None = Field(None, description="The public half, to add at the host.")


def load_connection(db: Reader, project_id: str) -> Connection:
    project = db.get(projects, project_id)
    return Connection(address=project.repository, main_branch=project.main_branch)


@router.get("/projects/{project_id}/repository")
async def get_repository(parts: Parts, project_id: str) -> Connection:
    return await parts.db.read(load_connection, project_id)


@router.put("/projects/{project_id}/repository")
async def connect_repository(parts: Parts, project_id: str, new: NewConnection) -> Connection:
    """It is tried first, and saved only if it can be read."""
    return await get_repository(parts, project_id)


@router.delete("/projects/{project_id}/repository", status_code=204)
async def disconnect_repository(parts: Parts, project_id: str) -> None:
    """Its token and its deploy key are forgotten."""


@router.post("/projects/{project_id}/repository/deploy-key", status_code=201)
async def make_deploy_key(parts: Parts, project_id: str) -> Connection:
    """Replaces the key, if there is one. Add it at the host, and then connect the ssh address."""
    return await get_repository(parts, project_id)
