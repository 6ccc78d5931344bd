"""Asks MCP servers, and keeps what is stored about them true."""

import asyncio
from contextlib import suppress
from importlib import import_module
from typing import Any

from wakeful.errors import Invalid, NotFound, WakefulError
from wakeful.projects.secrets import Vault
from wakeful.prose import clipped
from wakeful.store.database import Database
from wakeful.store.tables import agents
from wakeful.store.transactions import Reader
from wakeful.tools.extensions import mcp_servers
from wakeful.tools.extensions.mcp_connections import Connection
from wakeful.tools.extensions.mcp_servers import Listing, McpServer, NewMcpServer

CHARACTERS = 20_000


class McpLink:
    def __init__(self, db: Database, vault: Vault) -> None:
        self._db = db
        self._vault = vault

    async def add(self, agent_id: str, new: NewMcpServer) -> McpServer:
        await self._db.read(Reader.get, agents, agent_id)
        connection = Connection.of(new)
        try:
            listing = await _list(new.name, connection)
        except WakefulError as error:
            field = "url" if new.url else "command"
            raise Invalid(f"The server did not list its tools. {error}", field=field) from None
        sealed = self._vault.seal(connection.model_dump_json())
        outline = connection.outline()
        return await self._db.write(mcp_servers.save_server, agent_id, new.name, sealed, outline, listing)

    async def refresh(self, server_id: str) -> McpServer:
        server = await self._db.read(mcp_servers.server_row, server_id)
        try:
            listing: Listing | str = await _list(server.name, self._unsealed(server.sealed_connection))
        except WakefulError as error:
            listing = str(error)
        return await self._db.write(mcp_servers.note_listing, server, listing)

    async def refresh_stale(self) -> None:
        for server_id in await self._db.read(mcp_servers.stale_servers):
            with suppress(NotFound):
                await self.refresh(server_id)

    async def call(self, server_id: str, tool: str, arguments: dict[str, Any]) -> str:
        await _load_the_library()
        from wakeful.tools.extensions.mcp_client import call_tool

        server = await self._db.read(mcp_servers.server_row, server_id)
        try:
            answer, is_error = await call_tool(self._unsealed(server.sealed_connection), tool, arguments)
        except WakefulError as error:
            await self._db.write(mcp_servers.note_call, server, str(error))
            raise WakefulError(f"The MCP server {server.name} failed. {error}") from None
        if server.error:
            await self._db.write(mcp_servers.note_call, server, None)
        if is_error:
            raise WakefulError(clipped(answer, CHARACTERS))
        return clipped(answer, CHARACTERS) or "It answered with nothing."

    def _unsealed(self, sealed: str) -> Connection:
        return Connection.model_validate_json(self._vault.unseal(sealed))


async def _list(name: str, connection: Connection) -> Listing:
    await _load_the_library()
    from wakeful.tools.extensions.mcp_client import list_tools
    from wakeful.tools.extensions.mcp_listings import listing_of

    return await asyncio.to_thread(listing_of, name, connection, await list_tools(connection))


async def _load_the_library() -> None:
    """It takes a second, which the event loop cannot spare."""
    for module in ("mcp_client", "mcp_listings"):
        await asyncio.to_thread(import_module, f"{__package__}.{module}")
