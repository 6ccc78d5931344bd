"""Search Console: a service account's key, or exports."""

import asyncio
from typing import Any

from fastapi import Request

from wakeful.checks.search.exports import MOST_BYTES, read_export
from wakeful.library.search_console import stored
from wakeful.library.search_console.console import SearchConsole
from wakeful.library.search_console.google import Key
from wakeful.library.search_console.stored import Connection
from wakeful.web.api.routing import api_router
from wakeful.web.requests import read_body
from wakeful.web.services import Db, Parts

router = api_router("Search Console")
_PATH = "/projects/{project_id}/search-console"


def _a_file(media_type: str) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {}}}}


@router.get(_PATH)
async def get_search_console(db: Db, project_id: str) -> Connection:
    return await db.read(stored.load_connection, project_id)


@router.post(f"{_PATH}/exports", openapi_extra=_a_file("application/octet-stream"))
async def upload_search_export(
    db: Db, request: Request, project_id: str, name: str = "The file"
) -> Connection:
    """The body is the zip or one CSV file. An earlier upload becomes the period before."""
    figures = await asyncio.to_thread(read_export, name, await read_body(request, MOST_BYTES))
    await db.write(stored.save_export, project_id, figures)
    return await db.read(stored.load_connection, project_id)


@router.delete(f"{_PATH}/exports", status_code=204)
async def forget_search_exports(db: Db, project_id: str) -> None:
    await db.write(stored.forget_exports, project_id)


@router.put(f"{_PATH}/key", openapi_extra=_a_file("application/json"))
async def connect_search_console(parts: Parts, request: Request, project_id: str) -> Connection:
    """The body is a service account's key file. It is kept only if it can read the site's figures."""
    console = SearchConsole(parts.db, parts.vault, parts.kit.settings.allow_private)
    await console.connect(project_id, Key.read(await read_body(request)))
    return await parts.db.read(stored.load_connection, project_id)


@router.delete(f"{_PATH}/key", status_code=204)
async def disconnect_search_console(db: Db, project_id: str) -> None:
    await db.write(stored.forget_key, project_id)
