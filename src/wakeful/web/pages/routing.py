"""A screen reads what it shows, and is then drawn on a thread that no hook or run is waiting for."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from fastapi import APIRouter, Request
from starlette.responses import Response

from wakeful.chats.agents import Agent
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.web.pages.frames import load_frame
from wakeful.web.pages.rendering import render
from wakeful.web.services import Services, services_of


@dataclass(frozen=True)
class Visit:
    services: Services
    zone: str
    paging: Paging
    query: Mapping[str, str]


Drawing = Callable[[], Response]
_Screen = Callable[[Reader, Visit, str], Drawing]


class ScreenRouter(APIRouter):
    def screen(self, path: str) -> Callable[[_Screen], _Screen]:
        def register(read: _Screen) -> _Screen:
            @self.get(path)
            async def show(request: Request) -> Response:
                return await draw(read, visit_of(request), request.path_params.get("id", ""))

            return read

        return register


def visit_of(request: Request) -> Visit:
    paging = Paging.parse({"cursor": request.query_params.get("before")})
    return Visit(services_of(request), unquote(request.cookies.get("zone", "")), paging, request.query_params)


async def draw(read: _Screen, visit: Visit, id: str) -> Response:
    return await asyncio.to_thread(await visit.services.db.read(read, visit, id))


def in_frame(db: Reader, visit: Visit, template: str, project_id: str, **context: object) -> Drawing:
    frame = load_frame(db, project_id, visit.zone)
    return partial(
        render,
        template,
        frame=frame,
        screen=template,
        has_model=visit.services.models.name_for() is not None,
        has_judge=bool(visit.services.asking.model),
        **{"agent": None, **context},
    )


def of_agent(db: Reader, visit: Visit, template: str, agent: Agent, **context: object) -> Drawing:
    return in_frame(db, visit, template, agent.project_id, agent=agent, **context)
