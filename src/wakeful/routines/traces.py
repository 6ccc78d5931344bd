"""A project's stored events, and what each listening routine made of each."""

from collections.abc import Sequence
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.errors import NotFound
from wakeful.routines.answers import Heard, load_heard
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import batches, events, projects, traces
from wakeful.store.transactions import Reader
from wakeful.triggers.events import Event
from wakeful.triggers.match import Match, match
from wakeful.triggers.rules import Rule

TraceVerdict = Literal["matched", "unsure", "unmatched", "held", "paused"]


class Trace(Shape):
    routine_id: str
    verdict: TraceVerdict
    reason: str
    answers: list[Heard] = Field(description="The judge's.")
    run_id: str | None
    waits_until: Instant | None = Field(description="For a match with no run yet: when its batch is due.")


class TracedEvent(Shape):
    event: dict[str, Any]
    received_at: Instant
    traces: list[Trace]


def trace_line(verdict: TraceVerdict, reason: str) -> dict[str, Any]:
    """The columns of a trace that wakes nothing."""
    return {"verdict": verdict, "reason": reason, "item": None, "to_judge": None}


def match_line(rule: Rule, event: Event, item: str) -> dict[str, Any]:
    result = match(rule, event)
    line = trace_line(result.verdict, result.reason)
    if result.verdict != "unmatched":
        line.update(item=item, to_judge=open_clauses(rule, result) or None)
    return line


def open_clauses(rule: Rule, result: Match) -> list[int]:
    return [rule.when.index(clause) for clause in result.to_judge]


def list_events(db: Reader, project_id: str, paging: Paging, kind: str | None = None) -> Page[dict[str, Any]]:
    return page_of(db, _events(db, project_id, kind), paging, lambda row: row.body)


def list_traced(db: Reader, project_id: str, paging: Paging, kind: str | None = None) -> Page[TracedEvent]:
    page = page_of(db, _events(db, project_id, kind), paging, lambda row: row)
    found = _traces(db, [row.seq for row in page.items])
    traced = [
        TracedEvent(event=row.body, received_at=row.received_at, traces=found[row.seq]) for row in page.items
    ]
    return Page(items=traced, next=page.next)


def trace_of(db: Reader, project_id: str, event_id: str) -> list[Trace]:
    row = db.first(_events(db, project_id, None).where(events.c.id == event_id))
    if row is None:
        raise NotFound(f"The project has no event with the id {event_id[:80]!r}.")
    return _traces(db, [row.seq])[row.seq]


def _events(db: Reader, project_id: str, kind: str | None) -> "sa.Select[*tuple[Any, ...]]":
    db.get(projects, project_id)
    query = sa.select(*events.c["seq", "body", "received_at"]).where(events.c.project_id == project_id)
    return query.where(events.c.kind == kind) if kind else query


def _traces(db: Reader, seqs: Sequence[int]) -> dict[int, list[Trace]]:
    waiting = sa.and_(
        batches.c.routine_id == traces.c.routine_id, traces.c.item.is_not(None), traces.c.run_id.is_(None)
    )
    query = sa.select(traces, batches.c.due_at.label("waits_until")).outerjoin(batches, waiting)
    rows = db.all(query.where(traces.c.event_seq.in_(seqs)).order_by(traces.c.routine_id))
    found: dict[int, list[Trace]] = {seq: [] for seq in seqs}
    for row, answers in zip(rows, load_heard(db, [row.heard for row in rows]), strict=True):
        found[row.event_seq].append(Trace.of(row, answers=answers))
    return found
