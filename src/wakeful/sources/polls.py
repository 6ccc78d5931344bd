"""What each polled source last saw, and when it looks again."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.needs import ask_for_a_connection, withdraw_need
from wakeful.projects.secrets import digest
from wakeful.prose import escaped
from wakeful.shapes import Instant, Shape
from wakeful.sources.looks import Look, PolledSource, SoughtSource
from wakeful.sources.recording import record, record_baseline
from wakeful.store.tables import polls, projects
from wakeful.store.transactions import Reader, Row, Transaction

FIRST_AFTER = timedelta(seconds=30)
"""A new project's first check has the site to itself, and its settings can still be mended."""
FAILURES_TOLD = 3
LONGEST_PAUSE = timedelta(minutes=15)


class Poll(Shape):
    source: str
    title: str
    polled_at: Instant | None = Field(None, description="When a look last succeeded.")
    trouble: str | None = Field(None, description="Why the last look failed, if it did.")
    notes: list[str] = []


def due(db: Reader, sources: Sequence[PolledSource]) -> list[tuple[str, str]]:
    """Also a source that was taken away while in trouble, so that its trouble is forgotten."""
    waiting = db.all(sa.select(*polls.c["project_id", "source", "subject"]).where(polls.c.due_at > db.now))
    not_yet = set(map(tuple, waiting))
    troubled = set(
        map(tuple, db.all(sa.select(*polls.c["project_id", "source"]).where(polls.c.trouble.is_not(None))))
    )

    def is_due(project: Row, source: PolledSource) -> bool:
        if subject := source.subject(project):
            return (project.id, source.name, digest(subject)) not in not_yet
        return (project.id, source.name) in troubled

    return [
        (project.id, source.name)
        for project in db.all(projects.select().where(projects.c.created_at <= db.now - FIRST_AFTER))
        for source in sources
        if is_due(project, source)
    ]


def last_poll(db: Reader, project_id: str, name: str, subject: str) -> "Row | None":
    which = (polls.c.project_id == project_id, polls.c.source == name, polls.c.subject == digest(subject))
    return db.first(polls.select().where(*which))


def list_polls(db: Reader, project_id: str, sources: Sequence[PolledSource]) -> list[Poll]:
    project = db.get(projects, project_id)
    listed = []
    for source in sources:
        if subject := source.subject(project):
            last = last_poll(db, project_id, source.name, subject)
            if isinstance(source, SoughtSource) and not (
                last and (last.trouble or source.is_found(last.state))
            ):
                continue
            named = {"source": source.name, "title": source.title}
            listed.append(Poll.of(last, **named) if last else Poll.parse(named))
    return listed


def save_look(
    tx: Transaction,
    project_id: str,
    source: PolledSource,
    subject: str,
    last: "Row | None",
    look: Look,
    started_at: datetime,
) -> None:
    tx.lock_project(project_id)
    if source.subject(tx.get(projects, project_id)) != subject:
        return
    if look.baseline:
        record_baseline(tx, project_id, look.baseline)
    if look.events:
        record(tx, project_id, source.name, look.events, since=last.polled_at if last else None)
    seen = {"state": look.state, "notes": list(look.notes), "trouble": look.trouble, "polled_at": started_at}
    _save(tx, project_id, source, subject, look.again_in or source.every, failures=0, **seen)
    withdraw_need(tx, project_id, _need_key(source))


def save_trouble(
    tx: Transaction,
    project_id: str,
    source: PolledSource,
    subject: str,
    last: "Row | None",
    trouble: str,
    counts: bool,
) -> None:
    tx.lock_project(project_id)
    failures = (last.failures if last else 0) + counts
    kept: dict[str, object] = {"state": None, "notes": [], "polled_at": None}
    kept = {name: getattr(last, name) for name in kept} if last else kept
    pause = min(source.every * max(failures, 1), max(source.every, LONGEST_PAUSE))
    _save(tx, project_id, source, subject, pause, trouble=trouble, failures=failures, **kept)
    if counts and failures == FAILURES_TOLD:
        how = (
            f"{escaped(trouble)} Nothing is lost: Wakeful keeps trying, and catches up. "
            f"See [Sources](/projects/{project_id}/sources)."
        )
        ask_for_a_connection(tx, project_id, _need_key(source), f"{source.title} cannot be read", how)


def forget_trouble(tx: Transaction, project_id: str, source: PolledSource) -> None:
    tx.lock_project(project_id)
    which = (polls.c.project_id == project_id, polls.c.source == source.name)
    tx.execute(polls.update().where(*which).values(trouble=None, failures=0))
    withdraw_need(tx, project_id, _need_key(source))


def _save(
    tx: Transaction, project_id: str, source: PolledSource, subject: str, pause: timedelta, **values: object
) -> None:
    key = {"project_id": project_id, "source": source.name}
    tx.upsert(polls, [{**key, "subject": digest(subject), "due_at": tx.now + pause, **values}])


def _need_key(source: PolledSource) -> str:
    return f"connection/source/{source.name}"
