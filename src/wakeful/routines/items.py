"""The items of a run: its batch's events, with several changes to one entry as one."""

from collections.abc import Sequence
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.routines.answers import Heard, load_heard
from wakeful.routines.runs import Wake, run_row
from wakeful.shapes import Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import events, traces
from wakeful.store.transactions import Reader, Row
from wakeful.triggers.entries import merge_item
from wakeful.triggers.events import Event

SHOWN_IN_FULL = 50


class Item(Shape):
    event_ids: list[str]
    event: dict[str, Any]
    verdict: Literal["matched", "unsure"]
    reason: str
    answers: list[Heard] = Field(description="The judge's.")


def list_items(db: Reader, run_id: str, paging: Paging) -> Page[Item]:
    run = run_row(db, run_id)
    batch = sa.and_(
        traces.c.routine_id == run.routine_id, traces.c.run_id == (Wake.parse(run.wake).again_of or run_id)
    )
    latest = (
        sa.select(traces.c.item, sa.func.max(traces.c.event_seq).label("seq"))
        .where(batch)
        .group_by(traces.c.item)
    )
    page = page_of(db, latest.subquery().select(), paging, lambda row: str(row.item))
    matches: dict[str, list[Row]] = {item: [] for item in page.items}
    query = sa.select(
        traces.c.item, traces.c.verdict, traces.c.reason, traces.c.heard, events.c.seq, events.c.body
    ).join_from(traces, events)
    for row in sorted(db.all(query.where(batch, traces.c.item.in_(page.items))), key=lambda row: row.seq):
        matches[row.item].append(row)
    answers = load_heard(db, [rows[-1].heard for rows in matches.values()])
    return Page(items=list(map(_item, matches.values(), answers)), next=page.next)


def events_by_seq(db: Reader, seqs: Sequence[int]) -> dict[int, Event]:
    query = sa.select(events.c.seq, events.c.body)
    return {row.seq: Event.from_json(row.body) for row in db.all_in(query, events.c.seq, seqs)}


def _item(rows: Sequence[Row], answers: list[Heard]) -> Item:
    changes = [Event.from_json(row.body) for row in rows]
    surest = max(reversed(rows), key=lambda row: row.verdict == "matched")
    return Item(
        event_ids=[event.id for event in changes],
        event=merge_item(changes).to_json(),
        verdict=surest.verdict,
        reason=surest.reason,
        answers=answers,
    )
