"""Sending events, and reading what became of them."""

from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json

from wakeful.routines import traces
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.triggers.catalog import kind_named
from wakeful.triggers.events import event_schema, parse_event
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.requests import parse_json, read_body
from wakeful.web.services import Db, services_of

router = api_router("Events")


class Accepted(Shape):
    id: str
    duplicate: bool


@router.post(
    "/projects/{project_id}/events",
    status_code=202,
    response_model=Accepted,
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/json": {"schema": event_schema()}}}
    },
)
async def send_event(project_id: str, request: Request) -> Response:
    """The answer comes once the event is committed. An `id` that the project has seen is a duplicate."""
    services = services_of(request)
    event = parse_event(parse_json(await read_body(request)), services.db.clock())
    await services.poller.catch_up_before(project_id, [event])
    duplicate = await services.intake.submit(project_id, event)
    return Response(to_json({"id": event.id, "duplicate": duplicate}), 202, media_type="application/json")


@router.get("/projects/{project_id}/events")
async def list_events(db: Db, project_id: str, paging: Paged, on: str | None = None) -> Page[dict[str, Any]]:
    return await db.read(traces.list_events, project_id, paging, on and kind_named(on).name)


@router.get("/projects/{project_id}/events/{event_id:path}/trace")
async def get_trace(db: Db, project_id: str, event_id: str) -> Page[traces.Trace]:
    """What each routine that listens to the event's kind made of it."""
    return Page(items=await db.read(traces.trace_of, project_id, event_id), next=None)
