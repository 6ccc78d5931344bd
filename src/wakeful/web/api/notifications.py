"""Whom a project notifies."""

import asyncio

from wakeful.chats.notifications import recipients
from wakeful.chats.notifications.destinations import check_url
from wakeful.chats.notifications.recipients import NewRecipient, Recipient, RecipientUrl, Status
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db, Parts

router = api_router("Notifications")


@router.post("/projects/{project_id}/recipients", status_code=201)
async def create_recipient(parts: Parts, project_id: str, new: NewRecipient) -> Recipient:
    destination = await asyncio.to_thread(check_url, new.url)
    return await parts.db.write(recipients.create_recipient, parts.vault, project_id, new, destination)


@router.get("/projects/{project_id}/recipients")
async def list_recipients(db: Db, project_id: str, paging: Paged) -> Page[Recipient]:
    return await db.read(recipients.list_recipients, project_id, paging)


@router.patch("/recipients/{recipient_id}")
async def change_recipient(parts: Parts, recipient_id: str, patch: Patch) -> Recipient:
    """What waits for the recipient goes to its new `url`, without waiting for the next retry."""
    destination = None
    if "url" in patch:
        destination = await asyncio.to_thread(check_url, RecipientUrl.parse({"url": patch.pop("url")}).url)
    return await parts.db.write(recipients.change_recipient, parts.vault, recipient_id, patch, destination)


@router.delete("/recipients/{recipient_id}", status_code=204)
async def delete_recipient(db: Db, recipient_id: str) -> None:
    """What waits for it is not sent."""
    await db.write(recipients.delete_recipient, recipient_id)


@router.post("/recipients/{recipient_id}/test")
async def test_recipient(parts: Parts, recipient_id: str) -> Status:
    """Sends a message now, and answers with how that went."""
    return await parts.notifier.test(recipient_id)
