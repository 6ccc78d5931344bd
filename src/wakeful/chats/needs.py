"""What needs a person: decisions, approvals, changes to review, and connections to make."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.agents import first_agent_id
from wakeful.chats.outcomes import Question
from wakeful.chats.turns import Turn, is_a_run
from wakeful.projects.secrets import digest
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import needs, projects
from wakeful.store.transactions import Reader, Row, Transaction

NeedKind = Literal["decision", "approval", "change", "connection"]
NO_MODEL = "connection/model"

_OPEN = needs.c.closed_at.is_(None)


class Need(Shape):
    id: str
    project_id: str
    agent_id: str
    run_id: str | None
    kind: NeedKind
    title: str
    detail: dict[str, Any] = Field(
        description="A decision's `options`, `recommendation`, `confidence` and `topic`; "
        "an approval's `tool`, `arguments` and `reason`; a connection's `how`; "
        "a change's `changeId`, `revision`, `trouble` and the start of its `diff`."
    )
    answer: str | None
    created_at: Instant
    closed_at: Instant | None


def raise_need(
    tx: Transaction, turn: Turn, kind: NeedKind, key: str, title: str, detail: dict[str, Any]
) -> str:
    """Open an item, or update the open one with the same key."""
    return _raise(tx, turn.project_id, turn.agent_id, kind, key, title=title, detail=detail, turn_id=turn.id)


def _raise(tx: Transaction, project_id: str, agent_id: str, kind: NeedKind, key: str, **values: Any) -> str:
    same = sa.select(needs.c.id).where(needs.c.project_id == project_id, needs.c.key == key, _OPEN)
    if need_id := tx.scalar(same):
        tx.update(needs, need_id, **values)
        return str(need_id)
    return tx.create(needs, "ned", project_id=project_id, agent_id=agent_id, kind=kind, key=key, **values)


def raise_question(tx: Transaction, turn: Turn, asked: Question) -> str:
    """The same question from the same routine or chat updates the one that is open."""
    key = f"decision/{turn.thread_id}/{digest(' '.join(asked.question.casefold().split()))}"
    form = asked.model_dump(include={"options", "recommendation", "confidence", "topic"})
    return raise_need(tx, turn, "decision", key, asked.question, form)


def ask_for_a_model(tx: Transaction, turn: Turn) -> None:
    tx.lock_project(turn.project_id)
    how = f"Add one under [Settings](/projects/{turn.project_id}/settings#models). Checks run without one."
    raise_need(tx, turn, "connection", NO_MODEL, "Connect a model", {"how": how})


def stop_asking_for_a_model(tx: Transaction) -> None:
    _close(tx, needs.c.key == NO_MODEL)


def ask_for_a_connection(tx: Transaction, project_id: str, key: str, title: str, how: str) -> None:
    """For what no turn met. The project's first agent shows it."""
    if agent_id := first_agent_id(tx, project_id):
        _raise(tx, project_id, agent_id, "connection", key, title=title, detail={"how": how})


def connection_for(check: str) -> str:
    """The key of the item that asks for what a check lacks."""
    return f"connection/{check}"


def withdraw_need(tx: Transaction, project_id: str, key: str) -> None:
    _close(tx, needs.c.project_id == project_id, needs.c.key == key)


def withdraw_approvals(tx: Transaction, turn_id: str) -> None:
    _close(tx, needs.c.turn_id == turn_id, needs.c.kind == "approval")


def get_need(db: Reader, need_id: str) -> Need:
    return _need(db.get(needs, need_id))


def list_needs(db: Reader, project_id: str, paging: Paging, agent_id: str | None = None) -> Page[Need]:
    db.get(projects, project_id)
    query = needs.select().where(needs.c.project_id == project_id, _OPEN)
    return page_of(db, query.where(needs.c.agent_id == agent_id) if agent_id else query, paging, _need)


def _close(tx: Transaction, *which: sa.ColumnElement[bool]) -> None:
    tx.execute(needs.update().where(_OPEN, *which).values(closed_at=tx.now))


def _need(row: Row) -> Need:
    return Need.of(row, run_id=row.turn_id if is_a_run(row.turn_id) else None)
