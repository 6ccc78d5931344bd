"""Agents' changes to the site's repository, and their review."""

from pydantic import Field

from wakeful.changes import changes, settings, states
from wakeful.changes.changes import Change
from wakeful.changes.settings import ChangeSettings
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, Patch, Words, api_router
from wakeful.web.services import Db, Parts

router = api_router("Changes")


class Approval(Shape):
    revision: int = Field(1, description="The one that was reviewed. Any other is refused with 409.")


class Wishes(Shape):
    text: Words


@router.get("/projects/{project_id}/changes")
async def list_changes(db: Db, project_id: str, paging: Paged) -> Page[Change]:
    return await db.read(changes.list_changes, project_id, paging)


@router.get("/changes/{change_id}")
async def get_change(db: Db, change_id: str) -> Change:
    return await db.read(changes.get_change, change_id)


@router.post("/changes/{change_id}/approve")
async def approve_change(parts: Parts, change_id: str, body: Approval | None = None) -> Change:
    """Answers once it is merged or handed over. If it could not be, it waits again, with `trouble`."""
    return await parts.reviews.approve(change_id, (body or Approval.parse({})).revision)


@router.post("/changes/{change_id}/reject")
async def reject_change(db: Db, change_id: str) -> Change:
    await db.write(states.reject, change_id)
    return await db.read(changes.get_change, change_id)


@router.post("/changes/{change_id}/revise", status_code=202)
async def revise_change(parts: Parts, change_id: str, body: Wishes) -> Change:
    """Asks for changes. The agent's edits become the next revision."""
    return await parts.reviews.revise(change_id, body.text)


@router.get("/projects/{project_id}/change-settings")
async def get_change_settings(db: Db, project_id: str) -> ChangeSettings:
    return await db.read(settings.get_settings, project_id)


@router.patch("/projects/{project_id}/change-settings")
async def edit_change_settings(db: Db, project_id: str, patch: Patch) -> ChangeSettings:
    return await db.write(settings.edit_settings, project_id, patch)
