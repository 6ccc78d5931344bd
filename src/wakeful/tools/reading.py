"""One tool reads all that a project has, a page at a time. It tells only fields that hold no secret."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.memory import list_memory
from wakeful.chats.tools import Done, Shown
from wakeful.prose import clipped
from wakeful.routines.briefing import finding_text
from wakeful.routines.findings.listing import Filter, all_findings
from wakeful.routines.inventory import names_in, routine_names
from wakeful.routines.routines import Routine, get_routine, list_routines
from wakeful.routines.runs import Run, list_project_runs, list_runs, run_row
from wakeful.routines.traces import list_events
from wakeful.store import tables
from wakeful.store.paging import Page, Paging, part_of
from wakeful.store.transactions import Reader, not_found
from wakeful.tools.finding import find_routine, find_watch, the_one
from wakeful.tools.routines import as_lines, details_of
from wakeful.tools.tool import Use, tool
from wakeful.tools.watches import named_watch, values_of
from wakeful.triggers.catalog import kind_named
from wakeful.triggers.events import Event, describe_event
from wakeful.watcher.posts import list_posts, list_project_posts
from wakeful.watcher.watches import Watch, list_watches

AT_A_TIME = 20
CHARACTERS = 20_000
"""Of one page. Each item may have an equal part of it."""

What = Literal["routines", "runs", "watches", "posts", "findings", "events", "entries", "memory"]


@tool(in_chat="allow", in_run="allow", acts=False)
async def read(
    use: Use,
    what: Annotated[What, Field(description="posts: new in watched feeds. entries: the site's content")],
    name: Annotated[str, Field(description="Only this routine, watch or run id")] = "",
    cursor: str = "",
) -> Done:
    """List what this project has, newest first."""
    name, paging = name.strip(), Paging.parse({"limit": AT_A_TIME, "cursor": cursor or None})
    if what == "watches":
        page = await _watches(use, name, paging)
    else:
        page = await use.db.read(_READERS[what], use, name, paging)
    items = [clipped(item, CHARACTERS // len(page.items)) for item in page.items]
    onward = f"Next cursor: {page.next}" if page.next else "That is all." if items else "There are none."
    link = f"/runs/{name}" if what == "runs" and _is_a_run(name) else None
    shown = Shown(title=f"Read the {what}", details={"Only": clipped(name, 200)} if name else {}, link=link)
    return Done("\n\n".join([*items, onward]), shown)


async def _watches(use: Use, name: str, paging: Paging) -> Page[str]:
    project_id = use.turn.project_id
    if name:
        page = Page[Watch](items=[await use.db.read(named_watch, project_id, name)], next=None)
    else:
        page = await use.db.read(list_watches, project_id, paging)
    items = []
    for watch in page.items:
        checked = (
            f"{_time(watch.checked_at)}: {watch.reason or watch.result}" if watch.checked_at else "Never"
        )
        details = {
            "Watch": f"{watch.name} ({watch.id}){', paused' if watch.paused else ''}",
            "Page": watch.spec["url"],
            "Checked": checked,
            "Changed": _time(watch.changed_at) if watch.changed_at else "Never",
        }
        items.append(as_lines(details | await values_of(use, watch.id, 200 if name else 12)))
    return Page(items=items, next=page.next)


def _routines(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    def told(routine: Routine) -> str:
        return as_lines({"Routine": f"{routine.name} ({routine.id})", **details_of(db, routine)})

    if name:
        return Page(items=[told(get_routine(db, find_routine(db, use.turn.agent_id, name)))], next=None)
    page = list_routines(db, use.turn.agent_id, paging)
    return Page(items=[*map(told, page.items)], next=page.next)


def _runs(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    names = routine_names(db, use.turn.project_id)
    if _is_a_run(name):
        page = Page[Run](items=[Run.of(run_row(db, name))], next=None)
        if page.items[0].project_id != use.turn.project_id:
            raise not_found(tables.runs, name)
    elif name:
        page = list_runs(db, the_one("routine", name, names), paging)
    else:
        page = list_project_runs(db, use.turn.project_id, paging)
    items = [
        f"{run.id} of {names.get(run.routine_id)}, {_time(run.created_at)}: {run.outcome or run.state}\n"
        f"{run.report or run.error or run.note or ''}"
        for run in page.items
    ]
    return Page(items=items, next=page.next)


def _posts(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    """A run reads from the last run's start to its own, so that each post falls to one run."""
    since, until = _since_the_last_run(db, use) if use.assignment else (None, db.now)
    if name:
        page = list_posts(db, find_watch(db, use.turn.project_id, name), paging, since)
    else:
        page = list_project_posts(db, use.turn.project_id, paging, since, until)
    items = ["\n".join(filter(None, [post.title, post.link, post.date, post.text])) for post in page.items]
    return Page(items=items, next=page.next)


def _since_the_last_run(db: Reader, use: Use) -> tuple[datetime | None, datetime]:
    """A run that failed has read nothing."""
    turns = tables.turns
    thought = (turns.c.thread_id == use.turn.thread_id, turns.c.state == "completed", turns.c.model_calls > 0)
    since = db.scalar(sa.select(turns.c.started_at).where(*thought).order_by(turns.c.seq.desc()).limit(1))
    return since, db.get(turns, use.turn.id).started_at


def _findings(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    findings = Filter().applied(all_findings(db, use.turn.project_id))
    if name:
        routine_id = the_one("routine", name, routine_names(db, use.turn.project_id))
        findings = [one for one in findings if routine_id in one.routine_ids]
    page = part_of(findings, paging)
    return Page(items=[*map(finding_text, page.items)], next=page.next)


def _events(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    page = list_events(db, use.turn.project_id, paging, kind_named(name).name if name else None)
    names = names_in(db, use.turn.project_id, page.items)
    events = map(Event.from_json, page.items)
    items = [f"{_time(one.at)}. {describe_event(one, names)}. {_json(one.fields)}" for one in events]
    return Page(items=items, next=page.next)


def _entries(db: Reader, use: Use, name: str, paging: Paging) -> Page[str]:
    """A key holds the entry's branch, type, id and locale."""
    entries, start = tables.entries, int(paging.cursor or 0)
    query = entries.select().where(
        entries.c.project_id == use.turn.project_id, entries.c.key.icontains(name, autoescape=True)
    )
    rows = db.all(
        query.order_by(entries.c.changed_at.desc(), entries.c.key).offset(start).limit(AT_A_TIME + 1)
    )
    return _numbered([f"{row.key}, {_time(row.changed_at)}: {_json(row.fields)}" for row in rows], start)


def _memory(db: Reader, use: Use, _name: str, paging: Paging) -> Page[str]:
    page = list_memory(db, use.turn.agent_id, paging)
    return Page(items=[f"A {entry.kind}: {entry.text}" for entry in page.items], next=page.next)


_READERS: Mapping[What, Callable[[Reader, Use, str, Paging], Page[str]]] = {
    "routines": _routines,
    "runs": _runs,
    "posts": _posts,
    "findings": _findings,
    "events": _events,
    "entries": _entries,
    "memory": _memory,
}


def _numbered(items: list[str], start: int) -> Page[str]:
    """A page whose cursor is a position. `items` has one too many if more follow."""
    return Page(items=items[:AT_A_TIME], next=str(start + AT_A_TIME) if len(items) > AT_A_TIME else None)


def _is_a_run(name: str) -> bool:
    return name.startswith("run_")


def _time(instant: datetime) -> str:
    return f"{instant:%Y-%m-%d %H:%M} UTC"


def _json(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, ensure_ascii=False)
