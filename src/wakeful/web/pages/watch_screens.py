"""The screens of watches: the list, one watch, and choosing what to watch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from fastapi import Request
from starlette.responses import HTMLResponse, Response

from wakeful.errors import NotFound
from wakeful.routines.inventory import watch_names
from wakeful.routines.routines import Routine
from wakeful.store.paging import Paging
from wakeful.store.tables import watches
from wakeful.store.transactions import Reader
from wakeful.triggers.rules import values_listed
from wakeful.watcher import showing
from wakeful.watcher.history import list_sightings, series_of, whole_history
from wakeful.watcher.posts import list_posts
from wakeful.watcher.showing import Current, SightingWithDiff
from wakeful.watcher.telling import routines_hearing
from wakeful.watcher.watches import HIDDEN, Watch, get_watch, list_watches
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, draw, in_frame, visit_of
from wakeful.web.services import Parts

router = ScreenRouter()

_LINES_OF_A_LIST = 15
_PREVIEW_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-same-origin; frame-ancestors 'self'"
)


@router.screen("/projects/{id}/watches")
def watch_list(db: Reader, visit: Visit, id: str) -> Drawing:
    found = list_watches(db, id, visit.paging)
    return in_frame(db, visit, "watches/list", id, watches=found, is_latest=visit.paging.cursor is None)


@router.screen("/projects/{id}/watches/new")
def new_watch(db: Reader, visit: Visit, id: str) -> Drawing:
    return in_frame(db, visit, "watches/choose", id, watch=None, hidden=HIDDEN)


@router.screen("/watches/{id}/pick")
def pick_again(db: Reader, visit: Visit, id: str) -> Drawing:
    watch = get_watch(db, id)
    return in_frame(db, visit, "watches/choose", watch.project_id, watch=watch, hidden=HIDDEN)


@router.get("/samples/{sample_id}/preview")
async def preview(parts: Parts, sample_id: str) -> Response:
    """An outsider's page. It shares our origin, for the picker to reach into, and so must run nothing."""
    html = await parts.sampler.preview(sample_id)
    return HTMLResponse(html, headers={"Content-Security-Policy": _PREVIEW_POLICY})


@router.get("/watches/{id}")
async def show_watch(request: Request, parts: Parts, id: str) -> Response:
    """Snapshots are unpacked by another process, which no transaction should wait for."""
    visit, db, apart = visit_of(request), parts.db, parts.watcher.apart
    current = await showing.current(db, apart, id)
    change_id = visit.query.get("change") or await db.read(_latest_change, id)
    change = await showing.sighting_with_diff(db, apart, change_id) if change_id else None
    if change and change.watch_id != id:
        raise NotFound("That change belongs to another watch.")
    return await draw(partial(_watch, current, change), visit, id)


def _latest_change(db: Reader, watch_id: str) -> str | None:
    latest = list_sightings(db, watch_id, Paging()).items
    return next((one.id for one in latest if one.kind != "baseline"), None)


def _watch(current: Current, change: SightingWithDiff | None, db: Reader, visit: Visit, id: str) -> Drawing:
    watch = get_watch(db, id)
    return in_frame(
        db,
        visit,
        "watches/watch",
        watch.project_id,
        watch=watch,
        current=current,
        change=change,
        query=visit.query,
        series=series_of(whole_history(db, id), current.values),
        history=list_sightings(db, id, _paging(visit.query, "before")),
        entries=list_posts(db, id, _paging(visit.query, "entries")),
        hearing=routines_hearing(db, db.get(watches, id)),
    )


def _paging(query: Mapping[str, str], name: str) -> Paging:
    return Paging.parse({"limit": _LINES_OF_A_LIST, "cursor": query.get(name)})


@dataclass(frozen=True)
class Watched:
    named: list[Watch]
    hears_all: bool


def watched_by(db: Reader, routine: Routine) -> Watched:
    clauses = routine.event.rule.when if routine.event else []
    by_clause = [
        [id for part in clause.where or () for id in values_listed(part.choices, "watchId")]
        for clause in clauses
        if clause.on.startswith("external.")
    ]
    # A rule may still name a watch that has been deleted.
    living = watch_names(db, routine.project_id, [id for ids in by_clause for id in ids])
    return Watched([get_watch(db, id) for id in living], hears_all=not all(by_clause))
