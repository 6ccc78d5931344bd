"""The screens. Each reads what it shows, and is then drawn on a thread that no hook or run is waiting for."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response, StreamingResponse

from wakeful.chats.agents import Agent, get_agent, list_agents
from wakeful.chats.messages import list_messages
from wakeful.chats.needs import get_need
from wakeful.chats.replies import is_answering
from wakeful.projects.projects import list_projects
from wakeful.routines.hooks import list_deliveries, list_hooks
from wakeful.routines.inventory import routine_names
from wakeful.routines.items import list_items
from wakeful.routines.routines import get_routine, list_routines
from wakeful.routines.runs import get_receipt, list_project_runs, list_runs
from wakeful.routines.traces import list_traced
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.triggers.catalog import KINDS, kind_named
from wakeful.web.pages.frames import ALL, load_frame
from wakeful.web.pages.rendering import render
from wakeful.web.services import Db, Services, services_of

router = APIRouter()


@dataclass(frozen=True)
class Visit:
    services: Services
    zone: str
    paging: Paging
    query: Mapping[str, str]


_Drawing = Callable[[], Response]
_Screen = Callable[[Reader, Visit, str], _Drawing]


def screen(path: str) -> Callable[[_Screen], _Screen]:
    def register(read: _Screen) -> _Screen:
        @router.get(path)
        async def show(request: Request) -> Response:
            paging = Paging.parse({"cursor": request.query_params.get("before")})
            visit = Visit(
                services_of(request), unquote(request.cookies.get("zone", "")), paging, request.query_params
            )
            drawing = await visit.services.db.read(read, visit, request.path_params.get("id", ""))
            return await asyncio.to_thread(drawing)

        return read

    return register


def _in_frame(db: Reader, visit: Visit, template: str, project_id: str, **context: object) -> _Drawing:
    frame = load_frame(db, project_id, visit.zone)
    return partial(
        render,
        template,
        frame=frame,
        screen=template,
        has_model=bool(visit.services.model_name),
        has_judge=bool(visit.services.asking.model),
        **{"agent": None, **context},
    )


def _of_agent(db: Reader, visit: Visit, template: str, agent: Agent, **context: object) -> _Drawing:
    return _in_frame(db, visit, template, agent.project_id, agent=agent, **context)


@screen("/")
def home(db: Reader, visit: Visit, _: str) -> _Drawing:
    projects = list_projects(db, Paging(limit=1)).items
    if not projects:
        return partial(RedirectResponse, "/projects/new", 303)
    agents = list_agents(db, projects[0].id, ALL).items
    return partial(
        RedirectResponse, f"/agents/{agents[-1].id}" if agents else f"/projects/{projects[0].id}", 303
    )


@screen("/projects/new")
def new_project(db: Reader, visit: Visit, _: str) -> _Drawing:
    return partial(render, "new_project", is_first=not list_projects(db, Paging(limit=1)).items)


@screen("/projects/{id}")
def project(db: Reader, visit: Visit, id: str) -> _Drawing:
    runs = list_project_runs(db, id, visit.paging)
    return _in_frame(db, visit, "project", id, runs=runs, routine_names=routine_names(db, id))


@screen("/projects/{id}/events")
def events(db: Reader, visit: Visit, id: str) -> _Drawing:
    kind = kind_named(visit.query["on"]).name if visit.query.get("on") else None
    return _in_frame(
        db,
        visit,
        "events",
        id,
        events=list_traced(db, id, visit.paging, kind),
        kind=kind,
        kinds=KINDS,
        routine_names=routine_names(db, id),
    )


@screen("/projects/{id}/agents/new")
def new_agent(db: Reader, visit: Visit, id: str) -> _Drawing:
    return _in_frame(db, visit, "new_agent", id)


@screen("/agents/{id}")
def chat(db: Reader, visit: Visit, id: str) -> _Drawing:
    messages = list_messages(db, id, visit.paging)
    return _of_agent(
        db,
        visit,
        "chat",
        get_agent(db, id),
        messages=messages,
        is_latest=visit.paging.cursor is None,
        needs={
            message.need_id: get_need(db, message.need_id) for message in messages.items if message.need_id
        },
        routines=list_routines(db, id, ALL).items[::-1],
        is_answering=is_answering(db, id),
    )


@screen("/agents/{id}/routines")
def routines(db: Reader, visit: Visit, id: str) -> _Drawing:
    return _of_agent(db, visit, "agent", get_agent(db, id), routines=list_routines(db, id, ALL).items[::-1])


@screen("/agents/{id}/routines/new")
def new_routine(db: Reader, visit: Visit, id: str) -> _Drawing:
    return _of_agent(db, visit, "new_routine", get_agent(db, id))


@screen("/routines/{id}")
def routine(db: Reader, visit: Visit, id: str) -> _Drawing:
    found = get_routine(db, id)
    hooks = [
        (hook, visit.services.addresses.hook(hook.id), list_deliveries(db, hook.id, Paging(limit=10)).items)
        for hook in list_hooks(db, id, ALL).items
    ]
    return _of_agent(
        db,
        visit,
        "routine",
        get_agent(db, found.agent_id),
        routine=found,
        hooks=hooks,
        runs=list_runs(db, id, visit.paging),
    )


@screen("/runs/{id}")
def receipt(db: Reader, visit: Visit, id: str) -> _Drawing:
    run = get_receipt(db, id)
    return _of_agent(
        db,
        visit,
        "receipt",
        get_agent(db, run.agent_id),
        run=run,
        routine=get_routine(db, run.routine_id),
        items=list_items(db, id, visit.paging),
        routine_names=routine_names(db, run.project_id),
    )


@router.get("/projects/{project_id}/changes")
async def changes(db: Db, project_id: str) -> Response:
    """Server-sent events that tell an open page to read itself again."""
    signals = ("data: changed\n\n" async for _ in db.changes.follow(project_id, at_most_every=0.5))
    return StreamingResponse(signals, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
