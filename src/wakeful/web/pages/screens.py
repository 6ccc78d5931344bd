"""The screens of projects, agents, routines and runs."""

from functools import partial

from starlette.responses import RedirectResponse, Response

from wakeful.chats.agents import first_agent_id, get_agent
from wakeful.library.switches import library_agents
from wakeful.projects.projects import list_projects
from wakeful.routines.deliveries import list_deliveries
from wakeful.routines.hooks import list_hooks
from wakeful.routines.inventory import names_in, routine_names
from wakeful.routines.items import list_items
from wakeful.routines.routines import get_routine, list_routines
from wakeful.routines.runs import get_receipt, list_project_runs, list_runs
from wakeful.routines.traces import list_traced
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.tools.toolbox import list_tools
from wakeful.triggers.catalog import KINDS, kind_named
from wakeful.web.event_streams import event_stream
from wakeful.web.pages import (
    change_screens,
    chat_screens,
    finding_screens,
    need_screens,
    settings_screens,
    source_screens,
    visibility_screens,
    watch_screens,
)
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.rendering import render
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, in_frame, of_agent
from wakeful.web.services import Db

router = ScreenRouter()
for area in (
    change_screens,
    chat_screens,
    finding_screens,
    need_screens,
    settings_screens,
    source_screens,
    visibility_screens,
    watch_screens,
):
    router.include_router(area.router)


@router.screen("/")
def home(db: Reader, visit: Visit, _: str) -> Drawing:
    projects = list_projects(db, Paging(limit=1)).items
    if not projects:
        return partial(RedirectResponse, "/projects/new", 303)
    agent_id = first_agent_id(db, projects[0].id)
    return partial(
        RedirectResponse, f"/agents/{agent_id}" if agent_id else f"/projects/{projects[0].id}", 303
    )


@router.screen("/projects/new")
def new_project(db: Reader, visit: Visit, _: str) -> Drawing:
    return partial(render, "new_project", is_first=not list_projects(db, Paging(limit=1)).items)


@router.screen("/projects/{id}")
def project(db: Reader, visit: Visit, id: str) -> Drawing:
    runs = list_project_runs(db, id, visit.paging)
    names, library = routine_names(db, id), library_agents(db, id)
    return in_frame(db, visit, "project", id, runs=runs, routine_names=names, library=library)


@router.screen("/projects/{id}/events")
def events(db: Reader, visit: Visit, id: str) -> Drawing:
    kind = kind_named(visit.query["on"]).name if visit.query.get("on") else None
    traced = list_traced(db, id, visit.paging, kind)
    return in_frame(
        db,
        visit,
        "events",
        id,
        events=traced,
        names=names_in(db, id, [one.event for one in traced.items]),
        kind=kind,
        kinds=KINDS,
        routine_names=routine_names(db, id),
    )


@router.screen("/projects/{id}/agents/new")
def new_agent(db: Reader, visit: Visit, id: str) -> Drawing:
    return in_frame(db, visit, "new_agent", id)


@router.screen("/agents/{id}/routines")
def routines(db: Reader, visit: Visit, id: str) -> Drawing:
    return of_agent(db, visit, "agent", get_agent(db, id), routines=list_routines(db, id, ALL).items[::-1])


@router.screen("/agents/{id}/routines/new")
def new_routine(db: Reader, visit: Visit, id: str) -> Drawing:
    return of_agent(db, visit, "new_routine", get_agent(db, id))


@router.screen("/routines/{id}")
def routine(db: Reader, visit: Visit, id: str) -> Drawing:
    found = get_routine(db, id)
    hooks = [
        (hook, visit.services.addresses.hook(hook.id), list_deliveries(db, hook.id, Paging(limit=10)).items)
        for hook in list_hooks(db, id, ALL).items
    ]
    return of_agent(
        db,
        visit,
        "routine",
        get_agent(db, found.agent_id),
        routine=found,
        hooks=hooks,
        tools=list_tools(visit.services.kit, db, found.agent_id),
        watched=watch_screens.watched_by(db, found),
        runs=list_runs(db, id, visit.paging),
    )


@router.screen("/runs/{id}")
def receipt(db: Reader, visit: Visit, id: str) -> Drawing:
    run, items = get_receipt(db, id), list_items(db, id, visit.paging)
    return of_agent(
        db,
        visit,
        "receipt",
        get_agent(db, run.agent_id),
        run=run,
        routine=get_routine(db, run.routine_id),
        items=items,
        names=names_in(db, run.project_id, [item.event for item in items.items]),
    )


@router.get("/projects/{project_id}/changes")
async def changes(db: Db, project_id: str) -> Response:
    """Server-sent events that tell an open page to read itself again."""
    signals = ("event: changed\ndata: null" async for _ in db.changes.follow(project_id, at_most_every=0.5))
    return event_stream(signals)
