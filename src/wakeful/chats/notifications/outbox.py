"""Notifications are queued with the chat message that they repeat, and so are never lost or made up."""

from typing import Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.notifications.letters import CHARACTERS, Kind
from wakeful.prose import clipped
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import agents, outbox, recipients
from wakeful.store.transactions import Reader, Row, Transaction

# A literal, so that the databases can tell that the partial index serves.
WAITING = outbox.c.state == sa.literal_column("'waiting'")

_OF_PROJECT = (
    sa.select(*recipients.c["id", "name", "kinds", "agent_ids", "digest_hour"])
    .where(recipients.c.project_id == sa.bindparam("project_id"))
    .order_by(recipients.c.seq)
)
_OF_RUN = (
    sa.select(recipients.c.name.label("recipient"), *outbox.c["state", "attempts", "error", "sent_at"])
    .join_from(outbox, recipients)
    .where(outbox.c.run_id == sa.bindparam("run_id"))
    .order_by(outbox.c.seq)
)


class Notification(Shape):
    recipient: str = Field(description="Its name.")
    state: Literal["waiting", "sent", "failed"]
    attempts: int
    error: str | None = Field(description="Why the latest attempt failed.")
    sent_at: Instant | None


def audience(db: Reader, project_id: str, agent_id: str, kind: Kind) -> list[Row]:
    return [
        row
        for row in db.all(_OF_PROJECT, project_id=project_id)
        if kind in row.kinds and (row.agent_ids is None or agent_id in row.agent_ids)
    ]


def queue(
    tx: Transaction,
    project_id: str,
    agent_id: str,
    kind: Kind,
    title: str,
    text: str,
    *,
    run_id: str | None = None,
    key: str | None = None,
) -> list[Row]:
    """Returns the recipients. `text` is Markdown, and a recipient gets each `key` once."""
    tx.lock_project(project_id)
    if hearing := audience(tx, project_id, agent_id, kind):
        values = {
            "run_id": run_id,
            "key": key,
            "kind": kind,
            "agent_name": tx.get(agents, agent_id).name,
            "title": title,
            "text": clipped(text, CHARACTERS),
            "link": f"/runs/{run_id}" if run_id and kind != "decisions" else f"/agents/{agent_id}",
            "created_at": tx.now,
        }
        tx.insert_new(outbox, [{"recipient_id": row.id, **values} for row in hearing])
    return hearing


def notifications_of(db: Reader, run_id: str) -> list[Notification]:
    return [Notification.of(row) for row in db.all(_OF_RUN, run_id=run_id)]
