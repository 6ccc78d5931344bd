"""A project's stored events, each with its trace."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.errors import NotFound
from wakeful.shapes import Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import events, projects, traces
from wakeful.store.transactions import Reader


class Trace(Shape):
    routine_id: str
    verdict: Literal["matched", "unsure", "unmatched", "held", "paused"]
    reason: str
    run_id: str | None = Field(description="Null for a match whose batch is still open.")


def list_events(db: Reader, project_id: str, paging: Paging, kind: str | None = None) -> Page[dict[str, Any]]:
    db.get(projects, project_id)
    query = sa.select(events.c.seq, events.c.body).where(events.c.project_id == project_id)
    return page_of(db, query.where(events.c.kind == kind) if kind else query, paging, lambda row: row.body)


def trace_of(db: Reader, project_id: str, event_id: str) -> list[Trace]:
    seq = db.scalar(sa.select(events.c.seq).where(events.c.project_id == project_id, events.c.id == event_id))
    if seq is None:
        raise NotFound(f"The project has no event with the id {event_id[:80]!r}.")
    return [Trace.of(row) for row in db.all(traces.select().where(traces.c.event_seq == seq))]
