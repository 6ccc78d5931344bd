"""Hooks. A routine's hook makes one run of one delivery, with the payload as data."""

from collections.abc import Sequence
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from wakeful.errors import Conflict, NotAuthorised, WakefulError
from wakeful.projects.secrets import digest, new_secret
from wakeful.routines.deliveries import Delivered, Delivery, Taken, answer_all
from wakeful.routines.runs import Wake, start_run
from wakeful.shapes import Instant, Shape, when_set
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import hooks, projects, routines
from wakeful.store.transactions import Reader, Row, Transaction

PerMinute = Annotated[int, Field(ge=1, le=1_000_000)]

_WITH_ITS_SITE = (
    sa.select(hooks, projects.c.site_url).join_from(hooks, projects).where(hooks.c.id == sa.bindparam("id"))
)


class HookFields(Shape):
    per_minute: PerMinute = 60


class Hook(HookFields):
    id: str
    project_id: str
    routine_id: str | None = when_set("The routine that it starts.")
    source: str | None = when_set("The provider whose payloads it turns into events.")
    paused: bool
    has_pasted_secret: bool
    created_at: Instant


def create_hook(tx: Transaction, routine_id: str, fields: HookFields) -> tuple[Hook, str]:
    """The hook, and its secret, which cannot be read again."""
    owners = {"routine_id": routine_id, "project_id": tx.get_locked(routines, routine_id).project_id}
    secret = new_secret()
    hook_id = tx.create(hooks, "hok", secret_digest=digest(secret), **owners, **dict(fields))
    return Hook.of(tx.get(hooks, hook_id)), secret


def delete_hook(tx: Transaction, hook_id: str) -> None:
    tx.get_locked(hooks, hook_id)
    tx.execute(hooks.delete().where(hooks.c.id == hook_id))


def list_hooks(db: Reader, routine_id: str, paging: Paging) -> Page[Hook]:
    db.get(routines, routine_id)
    return page_of(db, hooks.select().where(hooks.c.routine_id == routine_id), paging, Hook.of)


def find_hook(db: Reader, hook_id: str) -> "Row | None":
    """With its project's `site_url`."""
    return db.first(_WITH_ITS_SITE, id=hook_id)


def wrong_secret() -> NotAuthorised:
    return NotAuthorised(
        "The hook, its secret or the signature is wrong. "
        "Send the secret as `Authorization: Bearer SECRET`, or give it to the provider to sign with."
    )


def deliver(
    tx: Transaction, hook_id: str, arrivals: Sequence[Delivery[object] | WakefulError]
) -> list[Delivered | WakefulError]:
    hook = tx.get_locked(hooks, hook_id)
    routine, wake = tx.get(routines, hook.routine_id), Wake(kind="webhook", hook_id=hook_id)
    closed = Conflict("The routine is paused. Turn it on, and send this again.") if routine.paused else None

    def start(payload: object) -> Taken:
        return Taken("accepted", run_id=start_run(tx, routine, wake, payload=payload))

    return answer_all(tx, hook, arrivals, start, closed)
