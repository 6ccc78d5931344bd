"""Projects, each with its inventory."""

from typing import Any

from pydantic import Field

from wakeful.chats.turns import release_holds
from wakeful.errors import faults_under
from wakeful.library.catalog import installed_library
from wakeful.library.starter import start_first_check
from wakeful.library.upgrades import furnish
from wakeful.projects import projects
from wakeful.projects.projects import ProjectFields, SiteLogin
from wakeful.projects.repository.connections import (
    NewConnection,
    Tried,
    disconnect,
    save_connection,
    try_connection,
)
from wakeful.projects.secrets import Vault
from wakeful.routines.inventory import declare, load_inventory
from wakeful.store.paging import Page
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.inventory import DeclaredInventory
from wakeful.web.api.repository import follow_connection
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db, Parts, Services

router = api_router("Projects")


class NewProject(ProjectFields):
    inventory: DeclaredInventory | None = None
    first_check: bool = Field(
        False, description="Turn on Broken links and Monitoring, and check the links now."
    )


class Project(projects.Project):
    inventory: DeclaredInventory


@router.post("/projects", status_code=201)
async def create_project(parts: Parts, new: NewProject) -> Project:
    """A `repository` is tried first."""
    tried = await _try_repository(parts, None, new, names_branch="main_branch" in new.model_fields_set)
    project = await parts.db.write(_create, parts.vault, new, tried)
    if tried:
        await follow_connection(parts, project.id)
    return project


@router.get("/projects")
async def list_projects(db: Db, paging: Paged) -> Page[projects.Project]:
    return await db.read(projects.list_projects, paging)


@router.get("/projects/{project_id}")
async def get_project(db: Db, project_id: str) -> Project:
    return await db.read(_with_inventory, project_id)


@router.patch("/projects/{project_id}")
async def change_project(parts: Parts, project_id: str, patch: Patch) -> Project:
    """An `inventory` replaces the one that the project has. Another `repository` or `mainBranch` is tried."""
    old = ProjectFields.of(await parts.db.read(projects.get_project, project_id))
    new = old.patched(_without(patch, "inventory"))
    if (new.repository, new.main_branch) == (old.repository, old.main_branch):
        return await parts.db.write(_change, project_id, patch)
    names_branch = not patch.keys().isdisjoint({"mainBranch", "main_branch"})
    tried = await _try_repository(parts, project_id, new, names_branch)
    project = await parts.db.write(_change_with_repository, parts.vault, project_id, patch, tried)
    await follow_connection(parts, project_id)
    return project


@router.put("/projects/{project_id}/site-login", status_code=204)
async def set_site_login(parts: Parts, project_id: str, login: SiteLogin) -> None:
    await parts.db.write(projects.set_site_login, parts.vault, project_id, login)


@router.delete("/projects/{project_id}/site-login", status_code=204)
async def delete_site_login(parts: Parts, project_id: str) -> None:
    await parts.db.write(projects.set_site_login, parts.vault, project_id, None)


async def _try_repository(
    parts: Services, project_id: str | None, fields: ProjectFields, names_branch: bool
) -> Tried | None:
    if not fields.repository or fields.repository.isspace():
        return None
    new = NewConnection(address=fields.repository, main_branch=fields.main_branch if names_branch else None)
    return await try_connection(parts.db, parts.kit.mirrors, parts.vault, project_id, new, "repository")


def _create(tx: Transaction, vault: Vault, new: NewProject, tried: Tried | None) -> Project:
    # The address as it was given may hold a token, and is never written.
    project_id = projects.create_project(tx, new.model_copy(update={"repository": None}))
    if tried:
        save_connection(tx, vault, project_id, tried)
    if new.inventory:
        declare(tx, project_id, new.inventory)
    furnish(tx, project_id, installed_library())
    if new.first_check:
        start_first_check(tx, project_id)
    return _with_inventory(tx, project_id)


def _change_with_repository(
    tx: Transaction, vault: Vault, project_id: str, patch: dict[str, Any], tried: Tried | None
) -> Project:
    if tried:
        save_connection(tx, vault, project_id, tried)
    elif "repository" in patch:
        disconnect(tx, project_id)
    return _change(tx, project_id, patch)


def _change(tx: Transaction, project_id: str, patch: dict[str, Any]) -> Project:
    projects.change_project(tx, project_id, _without(patch, "inventory", "repository"))
    if "inventory" in patch:
        with faults_under("inventory"):
            declare(tx, project_id, DeclaredInventory.parse(patch["inventory"] or {}))
    # It may have a site now, or another time zone.
    furnish(tx, project_id, installed_library())
    # The budget or the number of parallel runs may have gone up.
    release_holds(tx, project_id)
    return _with_inventory(tx, project_id)


def _without(patch: dict[str, Any], *names: str) -> dict[str, Any]:
    return {key: value for key, value in patch.items() if key not in names}


def _with_inventory(db: Reader, project_id: str) -> Project:
    inventory = load_inventory(db, project_id, only_for=[])
    return Project.of(projects.get_project(db, project_id), inventory=inventory)
