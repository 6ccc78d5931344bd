"""An agent's MCP servers, each stored with the tools that it last listed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import AfterValidator, Field

from wakeful.errors import Conflict, Invalid, NotFound
from wakeful.prose import hyphenated
from wakeful.shapes import Instant, Name, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, mcp_servers
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.tools.extensions.mcp_connections import Connection, Outline

MAX_SERVERS = 20
# OpenAI takes 128 in all.
MAX_TOOLS = 100
LISTING_LASTS = timedelta(hours=6)


def _name(typed: str) -> str:
    """With no underscore in it, two servers cannot give a tool the same name."""
    name = hyphenated(typed)
    if not (name.isascii() and 1 <= len(name) <= 24):
        raise Invalid("A name has 1 to 24 letters from a to z, digits and hyphens.")
    return name


class NewMcpServer(Connection):
    name: Annotated[Name, AfterValidator(_name)]


class McpTool(Shape):
    name: str = Field(description="As the model and `permissions` know it.")
    description: str
    read_only: bool = Field(description="The server's own claim.")


class StoredTool(McpTool):
    own_name: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Listing:
    tools: Sequence[StoredTool]
    left_out: dict[str, str]


class McpServer(Outline):
    id: str
    agent_id: str
    name: str
    state: Literal["working", "failing"]
    error: str | None = Field(description="Why the last call or listing failed.")
    tools: list[McpTool]
    left_out: dict[str, str] = Field(description="Tools that are not offered, each with the reason.")
    listed_at: Instant = Field(description="When it was last asked for its tools.")
    created_at: Instant


def save_server(
    tx: Transaction, agent_id: str, name: str, sealed: str, outline: Outline, listing: Listing
) -> McpServer:
    """It replaces the agent's server of the same name."""
    agent = tx.get_locked(agents, agent_id)
    ids = {row.name: row.id for row in servers_of(tx, agent_id)}
    values = {
        "sealed_connection": sealed,
        "outline": outline.to_json(),
        **_listed(tx, agent_id, name, listing),
    }
    if server_id := ids.get(name):
        tx.update(mcp_servers, server_id, **values)
    elif len(ids) >= MAX_SERVERS:
        raise Conflict(f"An agent may have {MAX_SERVERS} MCP servers. Delete one first.")
    else:
        owners = {"project_id": agent.project_id, "agent_id": agent_id}
        server_id = tx.create(mcp_servers, "mcp", name=name, **owners, **values)
    return _server(server_row(tx, server_id))


def note_listing(tx: Transaction, asked: Row, listing: Listing | str) -> McpServer:
    """A server that gave an error in place of a listing keeps its tools, since it may be back soon."""
    tx.lock_project(asked.project_id)
    if isinstance(listing, str):
        _update(tx, asked, error=listing, listed_at=tx.now)
    else:
        _update(tx, asked, **_listed(tx, asked.agent_id, asked.name, listing))
    return _server(server_row(tx, asked.id))


def note_call(tx: Transaction, asked: Row, error: str | None) -> None:
    tx.lock_project(asked.project_id)
    _update(tx, asked, error=error)


def delete_server(tx: Transaction, server_id: str) -> None:
    server = server_row(tx, server_id)
    agent = tx.get_locked(agents, server.agent_id)
    # Another server that takes the name must not inherit what this one was allowed.
    others = {
        name: one for name, one in agent.permissions.items() if not name.startswith(f"mcp_{server.name}_")
    }
    tx.update(agents, agent.id, permissions=others)
    tx.execute(mcp_servers.delete().where(mcp_servers.c.id == server_id))


def server_row(db: Reader, server_id: str) -> Row:
    try:
        return db.get(mcp_servers, server_id)
    except NotFound:
        raise NotFound(f"There is no MCP server with the id {server_id[:80]!r}.") from None


def servers_of(db: Reader, agent_id: str) -> Sequence[Row]:
    return db.all(_OF_AGENT, agent_id=agent_id)


def list_servers(db: Reader, agent_id: str, paging: Paging) -> Page[McpServer]:
    db.get(agents, agent_id)
    return page_of(db, mcp_servers.select().where(mcp_servers.c.agent_id == agent_id), paging, _server)


def stale_servers(db: Reader) -> Sequence[str]:
    return db.scalars(sa.select(mcp_servers.c.id).where(mcp_servers.c.listed_at <= db.now - LISTING_LASTS))


def tools_of(server: Row) -> list[StoredTool]:
    return [StoredTool.parse(one) for one in server.tools]


_OF_AGENT = (
    mcp_servers.select()
    .where(mcp_servers.c.agent_id == sa.bindparam("agent_id"))
    .order_by(mcp_servers.c.name)
)


def _update(tx: Transaction, asked: Row, **values: object) -> None:
    """Unless the server was replaced while it was being asked."""
    same = (mcp_servers.c.id == asked.id, mcp_servers.c.sealed_connection == asked.sealed_connection)
    tx.execute(mcp_servers.update().where(*same).values(**values))


def _listed(db: Reader, agent_id: str, name: str, listing: Listing) -> dict[str, object]:
    room = MAX_TOOLS - sum(len(row.tools) for row in servers_of(db, agent_id) if row.name != name)
    too_many = {one.name: f"An agent may have {MAX_TOOLS} MCP tools." for one in listing.tools[room:]}
    return {
        "tools": [one.to_json() for one in listing.tools[:room]],
        "left_out": listing.left_out | too_many,
        "error": None,
        "listed_at": db.now,
    }


def _server(row: Row) -> McpServer:
    tools = [McpTool.of(one) for one in tools_of(row)]
    return McpServer.of(row, **row.outline, state="failing" if row.error else "working", tools=tools)
