"""What the API's routes have in common."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import StringConstraints
from starlette.datastructures import MutableHeaders

from wakeful.store.paging import Paging
from wakeful.web.problems import MEDIA_TYPE, Problem
from wakeful.web.requests import parse_json, read_body


class _JsonRequest(Request):
    """Its body is JSON whatever the sender called it, since `curl -d` calls anything a form."""

    async def load(self) -> None:
        MutableHeaders(scope=self.scope)["content-type"] = "application/json"
        self._body = await read_body(self)
        self._json = parse_json(self._body) if self._body else None


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def load_and_handle(request: Request) -> Response:
            loaded = _JsonRequest(request.scope, request.receive)
            await loaded.load()
            return await handle(loaded)

        return load_and_handle if self.body_field else handle


def api_router(tag: str) -> APIRouter:
    problem = {"description": "A problem", "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    return APIRouter(
        tags=[tag],
        route_class=_JsonRoute,
        responses={"4XX": problem},
        generate_unique_id_function=lambda route: route.name,
    )


async def _paging(limit: Annotated[int, Query(ge=1, le=500)] = 50, cursor: str | None = None) -> Paging:
    return Paging.parse({"limit": limit, "cursor": cursor or None})


Paged = Annotated[Paging, Depends(_paging)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000)]
Patch = Annotated[dict[str, Any], Body(description="The fields to change. The others stay as they are.")]
