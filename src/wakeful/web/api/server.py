"""The server itself: its health, and sign-in links."""

import sqlalchemy as sa

from wakeful.projects.sign_ins import new_link_code
from wakeful.shapes import Shape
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


@router.post("/sign-in-links", status_code=201)
async def create_sign_in_link(parts: Parts) -> SignInLink:
    """It works once, within a day."""
    return SignInLink(url=parts.addresses.sign_in(await parts.db.write(new_link_code)))
