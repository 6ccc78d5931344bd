"""What is said in a chat."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.cards import Card
from wakeful.prose import counted
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, messages
from wakeful.store.transactions import Reader, Transaction

MessageKind = Literal["person", "reply", "tool", "report", "decision", "change", "quiet", "failure", "notice"]

_LAST = (
    sa.select(messages.c.id, messages.c.kind, messages.c.run_count)
    .where(messages.c.agent_id == sa.bindparam("agent_id"))
    .order_by(messages.c.seq.desc())
    .limit(1)
)


class Message(Shape):
    id: str
    agent_id: str
    kind: MessageKind
    title: str | None = Field(description="The routine that speaks, if one does.")
    text: str = Field(description="Markdown, except for a person's message and a tool call.")
    run_id: str | None = Field(description="The run that it tells of; the latest, for a line of quiet runs.")
    run_count: int
    need_id: str | None = Field(description="What it asks, or what a person's message answers.")
    card: Card | None = Field(description="Of a tool call.")
    created_at: Instant
    updated_at: Instant


def post(
    tx: Transaction,
    agent_id: str,
    kind: MessageKind,
    text: str,
    *,
    title: str | None = None,
    run_id: str | None = None,
    need_id: str | None = None,
    key: str | None = None,
    turn_id: str | None = None,
    card: Card | None = None,
) -> str:
    return tx.create(
        messages,
        "msg",
        agent_id=agent_id,
        kind=kind,
        title=title,
        text=text,
        run_id=run_id,
        run_count=1 if run_id else 0,
        need_id=need_id,
        key=key,
        turn_id=turn_id,
        card=card and card.to_json(),
        updated_at=tx.now,
    )


def post_once(
    tx: Transaction, agent_id: str, kind: MessageKind, text: str, *, key: str, **others: Any
) -> None:
    if tx.first(messages.select().where(messages.c.key == key)) is None:
        post(tx, agent_id, kind, text, key=key, **others)


def post_quiet(tx: Transaction, agent_id: str, run_id: str) -> None:
    """Quiet runs in a row share one line."""
    last = tx.first(_LAST, agent_id=agent_id)
    if last is None or last.kind != "quiet":
        post(tx, agent_id, "quiet", _quiet_line(1), run_id=run_id)
        return
    count = last.run_count + 1
    tx.update(messages, last.id, text=_quiet_line(count), run_count=count, run_id=run_id, updated_at=tx.now)


def get_message(db: Reader, message_id: str) -> Message:
    return Message.of(db.get(messages, message_id))


def list_messages(db: Reader, agent_id: str, paging: Paging) -> Page[Message]:
    db.get(agents, agent_id)
    return page_of(db, messages.select().where(messages.c.agent_id == agent_id), paging, Message.of)


def _quiet_line(count: int) -> str:
    return f"{counted(count, 'quiet run')}, nothing new"
