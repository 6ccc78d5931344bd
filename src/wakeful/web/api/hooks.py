"""Managing a routine's hooks. Deliveries go to the receiver."""

from pydantic import Field

from wakeful.routines import hooks
from wakeful.routines.hooks import HookFields, LoggedDelivery
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db, Parts

router = api_router("Hooks")


class Hook(hooks.Hook):
    url: str


class HookWithSecret(Hook):
    secret: str = Field(description="It is shown only this once.")


@router.post("/routines/{routine_id}/hooks", status_code=201)
async def create_hook(parts: Parts, routine_id: str, fields: HookFields | None = None) -> HookWithSecret:
    hook, secret = await parts.db.write(hooks.create_hook, routine_id, fields or HookFields())
    return HookWithSecret.of(hook, url=parts.addresses.hook(hook.id), secret=secret)


@router.get("/routines/{routine_id}/hooks")
async def list_hooks(parts: Parts, routine_id: str, paging: Paged) -> Page[Hook]:
    page = await parts.db.read(hooks.list_hooks, routine_id, paging)
    return Page(
        items=[Hook.of(hook, url=parts.addresses.hook(hook.id)) for hook in page.items], next=page.next
    )


@router.post("/hooks/{hook_id}/rotate")
async def rotate_secret(parts: Parts, hook_id: str) -> HookWithSecret:
    """The old secret stops working at once."""
    hook, secret = await parts.db.write(hooks.rotate_secret, hook_id)
    return HookWithSecret.of(hook, url=parts.addresses.hook(hook.id), secret=secret)


@router.delete("/hooks/{hook_id}", status_code=204)
async def delete_hook(db: Db, hook_id: str) -> None:
    await db.write(hooks.delete_hook, hook_id)


@router.get("/hooks/{hook_id}/deliveries")
async def list_deliveries(db: Db, hook_id: str, paging: Paged) -> Page[LoggedDelivery]:
    return await db.read(hooks.list_deliveries, hook_id, paging)
