"""Managing the hooks of routines and of projects. Deliveries go to the receiver."""

from pydantic import Field

from wakeful.routines import deliveries, hooks
from wakeful.routines.deliveries import LoggedDelivery
from wakeful.routines.hooks import HookFields
from wakeful.sources import hooks as source_hooks
from wakeful.sources.hooks import HookChange, NewSourceHook
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db, Parts, Services

router = api_router("Hooks")


class Hook(hooks.Hook):
    url: str


class HookWithSecret(Hook):
    secret: str = Field(description="It is shown only this once.")


@router.post("/routines/{routine_id}/hooks", status_code=201)
async def create_hook(parts: Parts, routine_id: str, fields: HookFields | None = None) -> HookWithSecret:
    return _with_secret(parts, *await parts.db.write(hooks.create_hook, routine_id, fields or HookFields()))


@router.get("/routines/{routine_id}/hooks")
async def list_hooks(parts: Parts, routine_id: str, paging: Paged) -> Page[Hook]:
    return _with_urls(parts, await parts.db.read(hooks.list_hooks, routine_id, paging))


@router.post("/projects/{project_id}/hooks", status_code=201)
async def create_source_hook(parts: Parts, project_id: str, new: NewSourceHook) -> HookWithSecret:
    made = await parts.db.write(source_hooks.create_source_hook, parts.vault, project_id, new)
    return _with_secret(parts, *made)


@router.get("/projects/{project_id}/hooks")
async def list_source_hooks(parts: Parts, project_id: str, paging: Paged) -> Page[Hook]:
    return _with_urls(parts, await parts.db.read(source_hooks.list_source_hooks, project_id, paging))


@router.patch("/hooks/{hook_id}")
async def change_hook(parts: Parts, hook_id: str, change: HookChange) -> Hook:
    return _with_url(parts, await parts.db.write(source_hooks.change_hook, parts.vault, hook_id, change))


@router.post("/hooks/{hook_id}/rotate")
async def rotate_secret(parts: Parts, hook_id: str) -> HookWithSecret:
    """The old secret stops working at once. A provider's secret that was pasted in stays."""
    return _with_secret(parts, *await parts.db.write(source_hooks.rotate_secret, parts.vault, hook_id))


@router.delete("/hooks/{hook_id}", status_code=204)
async def delete_hook(db: Db, hook_id: str) -> None:
    await db.write(hooks.delete_hook, hook_id)


@router.get("/hooks/{hook_id}/deliveries")
async def list_deliveries(db: Db, hook_id: str, paging: Paged) -> Page[LoggedDelivery]:
    return await db.read(deliveries.list_deliveries, hook_id, paging)


def _with_url(parts: Services, hook: hooks.Hook) -> Hook:
    return Hook.of(hook, url=parts.addresses.hook(hook.id))


def _with_urls(parts: Services, page: Page[hooks.Hook]) -> Page[Hook]:
    return Page(items=[_with_url(parts, hook) for hook in page.items], next=page.next)


def _with_secret(parts: Services, hook: hooks.Hook, secret: str) -> HookWithSecret:
    return HookWithSecret.of(_with_url(parts, hook), secret=secret)
