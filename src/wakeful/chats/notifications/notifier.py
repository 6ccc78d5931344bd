"""Sends what is due. Each recipient has one message under way at a time, on a thread of its own."""

import asyncio
import logging
from contextlib import suppress

import anyio

from wakeful.chats.notifications.causes import TIMEOUT
from wakeful.chats.notifications.deliveries import (
    Delivery,
    due_delivery,
    due_recipients,
    record_attempt,
    record_delivery,
)
from wakeful.chats.notifications.destinations import send
from wakeful.chats.notifications.letters import Bundle, Note
from wakeful.chats.notifications.recipients import Status, status_of
from wakeful.errors import NotFound, WakefulError
from wakeful.fetch import network
from wakeful.projects.secrets import Vault
from wakeful.store.database import Database
from wakeful.store.tables import projects, recipients
from wakeful.store.transactions import Reader, Row

log = logging.getLogger(__name__)

SECONDS = 60
SECONDS_AT_STOP = 10

_Sending = asyncio.Task[str | None]
_TEST = Note(0, "Wakeful", "A test", "This is a test. The project's notifications will arrive here.", None)


class Notifier:
    def __init__(self, db: Database, vault: Vault, app_url: str) -> None:
        self._db = db
        self._vault = vault
        self._app_url = app_url
        self._busy: dict[str, asyncio.Task[None]] = {}
        # By sealed URL. A thread cannot be stopped, so the next attempt waits for the same one.
        self._overdue: dict[str, tuple[Delivery, _Sending]] = {}

    async def sweep(self) -> None:
        for recipient in await self._db.read(_ready):
            if recipient.id not in self._busy:
                self._busy[recipient.id] = asyncio.create_task(self._serve(recipient.id))

    async def settled(self) -> None:
        """Let what is under way be recorded, so that a restart does not send it again."""
        if self._busy:
            await asyncio.wait(self._busy.values(), timeout=SECONDS_AT_STOP)

    async def test(self, recipient_id: str) -> Status:
        recipient = await self._db.read(Reader.get, recipients, recipient_id)
        project = await self._db.read(Reader.get, projects, recipient.project_id)
        bundle = Bundle(project.name, [_TEST], {(_TEST.agent_name, _TEST.title): 1})
        try:
            error = await asyncio.wait_for(self._send(recipient, bundle), SECONDS)
        except TimeoutError:
            error = TIMEOUT
        await self._db.write(record_attempt, recipient, error)
        return status_of(error, self._db.clock())

    async def _serve(self, recipient_id: str) -> None:
        try:
            # The recipient may be deleted meanwhile.
            with suppress(NotFound):
                await self._deliver(recipient_id)
        except Exception:
            log.exception("Notifying %s met a fault in Wakeful.", recipient_id)
        finally:
            del self._busy[recipient_id]

    async def _deliver(self, recipient_id: str) -> None:
        db = self._db.patient()
        # Read again: the sweep's reading may be older than the last delivery.
        if (due := await db.read(due_delivery, recipient_id)) is None:
            return
        recipient = due.recipient
        if recipient.sealed_url in self._overdue:
            delivery, sending = self._overdue.pop(recipient.sealed_url)
        else:
            delivery, sending = due, asyncio.create_task(self._send(recipient, due.bundle))
        await asyncio.wait([sending], timeout=SECONDS)
        error = sending.result() if sending.done() else TIMEOUT
        if not sending.done():
            self._overdue[recipient.sealed_url] = delivery, sending
        if error is None or not await asyncio.to_thread(_is_cut_off, recipient):
            await db.write(record_delivery, delivery, error)

    async def _send(self, recipient: Row, bundle: Bundle) -> str | None:
        try:
            url = self._vault.unseal(recipient.sealed_url)
            return await anyio.to_thread.run_sync(
                send, url, bundle, self._app_url, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
            )
        except WakefulError as error:
            return str(error)
        except Exception:
            log.exception("Writing to %s met a fault in Wakeful.", recipient.id)
            return "The message met a fault in Wakeful. The server's log has the details."


def _ready(db: Reader) -> list[Row]:
    return [recipient for recipient in due_recipients(db) if not _is_cut_off(recipient)]


def _is_cut_off(recipient: Row) -> bool:
    return not recipient.is_on_loopback and network.is_offline()
