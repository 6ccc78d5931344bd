"""Whom a project notifies, of what, and when."""

from typing import Annotated, Literal, get_args

import sqlalchemy as sa
from pydantic import Field, StringConstraints

from wakeful.chats.notifications.deliveries import stop_asking_to_mend
from wakeful.chats.notifications.destinations import Destination
from wakeful.chats.notifications.letters import Kind
from wakeful.chats.notifications.outbox import WAITING
from wakeful.errors import Conflict, Invalid
from wakeful.projects.secrets import Vault
from wakeful.shapes import Instant, Name, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, outbox, projects, recipients
from wakeful.store.transactions import Reader, Row, Transaction

MOST_RECIPIENTS = 50


class RecipientUrl(Shape):
    url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)] = Field(
        description="An Apprise URL. It is stored sealed, and never shown again.", repr=False
    )


class RecipientFields(Shape):
    name: Name
    kinds: list[Kind] = Field(
        list(get_args(Kind)), min_length=1, max_length=3, description="Approvals count as decisions."
    )
    agent_ids: list[Name] | None = Field(None, min_length=1, max_length=200, description="Null for all.")
    digest_hour: int | None = Field(
        None, ge=0, le=23, description="Of a daily digest, in the project's time zone. Null for at once."
    )


class NewRecipient(RecipientUrl, RecipientFields):
    pass


class Status(Shape):
    state: Literal["sent", "failed"]
    error: str | None
    at: Instant


class Recipient(RecipientFields):
    id: str
    project_id: str
    label: str = Field(description="The URL's service, and its host if that is no secret.")
    status: Status | None = Field(description="Of the latest attempt or test.")
    waiting: int = Field(description="How many notifications have yet to go out.")
    created_at: Instant


def create_recipient(
    tx: Transaction, vault: Vault, project_id: str, fields: RecipientFields, destination: Destination
) -> Recipient:
    tx.lock_project(project_id)
    if tx.scalar(sa.select(sa.func.count()).where(recipients.c.project_id == project_id)) >= MOST_RECIPIENTS:
        raise Conflict(f"A project may have {MOST_RECIPIENTS} recipients. Remove one, or use a mailing list.")
    _refuse_unknown_agents(tx, project_id, set(fields.agent_ids or ()))
    values = dict(RecipientFields.of(fields)) | _columns(vault, destination)
    return get_recipient(tx, tx.create(recipients, "rcp", project_id=project_id, **values))


def change_recipient(
    tx: Transaction, vault: Vault, id: str, patch: dict[str, object], destination: Destination | None
) -> Recipient:
    old = tx.get_locked(recipients, id)
    fields = RecipientFields.of(old).patched(patch)
    _refuse_unknown_agents(tx, old.project_id, set(fields.agent_ids or ()) - set(old.agent_ids or ()))
    tx.update(recipients, id, **dict(fields))
    if destination:
        tx.update(recipients, id, **_columns(vault, destination), tried_at=None, error=None, retry_at=None)
        stop_asking_to_mend(tx, old)
    return get_recipient(tx, id)


def delete_recipient(tx: Transaction, id: str) -> None:
    stop_asking_to_mend(tx, tx.get_locked(recipients, id))
    tx.execute(recipients.delete().where(recipients.c.id == id))


def get_recipient(db: Reader, id: str) -> Recipient:
    return _recipient(db, db.get(recipients, id))


def list_recipients(db: Reader, project_id: str, paging: Paging) -> Page[Recipient]:
    db.get(projects, project_id)
    query = recipients.select().where(recipients.c.project_id == project_id)
    return page_of(db, query, paging, lambda row: _recipient(db, row))


def status_of(error: str | None, at: Instant) -> Status:
    return Status(state="failed" if error else "sent", error=error, at=at)


def _recipient(db: Reader, row: Row) -> Recipient:
    waiting = db.scalar(sa.select(sa.func.count()).where(outbox.c.recipient_id == row.id, WAITING))
    return Recipient.of(row, status=row.tried_at and status_of(row.error, row.tried_at), waiting=waiting)


def _columns(vault: Vault, destination: Destination) -> dict[str, object]:
    return {
        "sealed_url": vault.seal(destination.url),
        "label": destination.label,
        "is_on_loopback": destination.is_on_loopback,
    }


def _refuse_unknown_agents(db: Reader, project_id: str, ids: set[str]) -> None:
    known = sa.select(agents.c.id).where(agents.c.project_id == project_id)
    if unknown := ids - set(db.scalars(known)):
        raise Invalid(f"The project has no agent with the id {min(unknown)!r}.", field="agentIds")
