"""Projects, each with its inventory."""

from typing import Any

from pydantic import Field

from wakeful.chats.turns import release_holds
from wakeful.errors import faults_under
from wakeful.library.starter import start_first_check
from wakeful.projects import projects
from wakeful.projects.projects import ProjectFields, SiteLogin
from wakeful.routines.inventory import declare, load_inventory
from wakeful.store.paging import Page
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.inventory import DeclaredInventory
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db, Parts

router = api_router("Projects")


class NewProject(ProjectFields):
    inventory: DeclaredInventory | None = None
    first_check: bool = Field(False, description="Add the SEO agent, and check the site's links now.")


class Project(projects.Project):
    inventory: DeclaredInventory


@router.post("/projects", status_code=201)
async def create_project(db: Db, new: NewProject) -> Project:
    return await db.write(_create, new)


@router.get("/projects")
async def list_projects(db: Db, paging: Paged) -> Page[projects.Project]:
    return await db.read(projects.list_projects, paging)


@router.get("/projects/{project_id}")
async def get_project(db: Db, project_id: str) -> Project:
    return await db.read(_with_inventory, project_id)


@router.patch("/projects/{project_id}")
async def change_project(db: Db, project_id: str, patch: Patch) -> Project:
    """An `inventory` replaces the one that the project has."""
    return await db.write(_change, project_id, patch)


@router.put("/projects/{project_id}/site-login", status_code=204)
async def set_site_login(parts: Parts, project_id: str, login: SiteLogin) -> None:
    await parts.db.write(projects.set_site_login, parts.vault, project_id, login)


@router.delete("/projects/{project_id}/site-login", status_code=204)
async def delete_site_login(parts: Parts, project_id: str) -> None:
    await parts.db.write(projects.set_site_login, parts.vault, project_id, None)


def _create(tx: Transaction, new: NewProject) -> Project:
    project_id = projects.create_project(tx, new)
    if new.inventory:
        declare(tx, project_id, new.inventory)
    if new.first_check:
        start_first_check(tx, project_id)
    return _with_inventory(tx, project_id)


def _change(tx: Transaction, project_id: str, patch: dict[str, Any]) -> Project:
    projects.change_project(
        tx, project_id, {key: value for key, value in patch.items() if key != "inventory"}
    )
    if "inventory" in patch:
        with faults_under("inventory"):
            declare(tx, project_id, DeclaredInventory.parse(patch["inventory"] or {}))
    # The budget or the number of parallel runs may have gone up.
    release_holds(tx, project_id)
    return _with_inventory(tx, project_id)


def _with_inventory(db: Reader, project_id: str) -> Project:
    inventory = load_inventory(db, project_id, only_for=[])
    return Project.of(projects.get_project(db, project_id), inventory=inventory)
