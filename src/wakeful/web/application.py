"""The app's listener: the API and the pages, behind the gate."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from starlette.responses import RedirectResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from wakeful.errors import WakefulError
from wakeful.web.api import (
    agents,
    changes,
    events,
    extensions,
    findings,
    hooks,
    library,
    memory,
    models,
    needs,
    notifications,
    projects,
    repository,
    routines,
    runs,
    search_console,
    server,
    sources,
    tools,
    triggers,
    visibility,
    watches,
)
from wakeful.web.gate import API, Gate
from wakeful.web.pages import screens, signing_in
from wakeful.web.pages.rendering import error_page
from wakeful.web.problems import HANDLED, problem_of, problem_response
from wakeful.web.services import Services

# fmt: off
_APIS = (
    projects, agents, needs, memory, routines, runs, events, triggers, watches, hooks, notifications, models,
    sources, repository, changes, tools, extensions, server, library, findings, search_console, visibility,
)
# fmt: on


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The gate asks for the token, so no route's signature shows it."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
        schema["paths"][f"{API}/health"]["get"]["security"] = []
        return schema


def build_application(services: Services) -> ASGIApp:
    app = _Application(
        title="Wakeful",
        version=version("wakeful"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
        exception_handlers=dict.fromkeys(HANDLED, _answer),
    )
    app.state.services = services
    for api in _APIS:
        app.include_router(api.router, prefix=API)
    app.include_router(server.public, prefix=API)
    app.include_router(server.public, include_in_schema=False)
    app.add_route("/openapi.json", lambda _: RedirectResponse(f"{API}/openapi.json"), include_in_schema=False)
    for pages in (signing_in, screens):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(screens.__file__).with_name("static")))
    return Gate(_with_a_shortcut_for_events(app), services)


def _with_a_shortcut_for_events(app: FastAPI) -> ASGIApp:
    """Events come by the thousand, and FastAPI's layers would be a third of what each costs."""
    path = re.compile(f"{API}/projects/([^/]+)/events")

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        found = path.fullmatch(scope["path"]) if scope["method"] == "POST" else None
        if found is None:
            return await app(scope, receive, send)
        try:
            response = await events.send_event(found[1], Request({**scope, "app": app}, receive))
        except WakefulError as error:
            response = problem_response(error)
        return await response(scope, receive, send)

    return route


async def _answer(request: Request, error: Exception) -> Response:
    if request.url.path.startswith(API):
        return problem_response(error)
    return error_page(problem_of(error))
