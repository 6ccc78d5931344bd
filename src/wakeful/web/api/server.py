"""The server itself: its health, its set-up, and sign-in links."""

import asyncio

import sqlalchemy as sa

from wakeful.doctor.diagnoses import Diagnosis
from wakeful.doctor.examination import examine
from wakeful.projects.sign_ins import new_link_code
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.store.tables import mcp_servers
from wakeful.store.transactions import Reader
from wakeful.web.api.routing import api_router
from wakeful.web.services import Db, Parts

router = api_router("Server")
public = api_router("Server")


class Health(Shape):
    status: str


class SignInLink(Shape):
    url: str


@public.get("/health")
async def health(db: Db) -> Health:
    """503 while the database cannot be reached."""
    await db.read(Reader.scalar, sa.select(1))
    return Health(status="ok")


@router.post("/doctor")
async def examine_set_up(parts: Parts) -> Page[Diagnosis]:
    """Calls the model and the judge once, and asks each MCP server for its tools. Notifies no one."""
    server_ids = await parts.db.read(Reader.scalars, sa.select(mcp_servers.c.id))
    # A server that fails has the cause stored, and one that was deleted meanwhile no longer matters.
    await asyncio.gather(*map(parts.kit.extensions.mcp.refresh, server_ids), return_exceptions=True)
    return Page(items=await examine(parts.kit.settings, parts.db), next=None)


@router.post("/sign-in-links", status_code=201)
async def create_sign_in_link(parts: Parts) -> SignInLink:
    """It works once, within a day."""
    return SignInLink(url=parts.addresses.sign_in(await parts.db.write(new_link_code)))
