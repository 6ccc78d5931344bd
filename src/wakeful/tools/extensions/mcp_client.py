"""One exchange with an MCP server, on a connection of its own. The library is slow to import."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import httpx2
from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from wakeful.errors import WakefulError
from wakeful.prose import clipped
from wakeful.tools.extensions.mcp_connections import Connection
from wakeful.tools.extensions.mcp_transports import Clues, over_http, over_stdio

T = TypeVar("T")

SECONDS = 60
_MAX_LISTED = 500

# The library logs a server's faults with their text, which may hold secrets. We report them ourselves.
for _name in ("mcp", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


async def list_tools(connection: Connection) -> list[types.Tool]:
    async def ask(client: Client) -> list[types.Tool]:
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor and len(tools) < _MAX_LISTED:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        return tools[:_MAX_LISTED]

    return await _exchange(connection, ask)


async def call_tool(connection: Connection, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    """The answer, and whether it is the tool's own error. Raises only if the server is at fault."""

    async def ask(client: Client) -> tuple[str, bool]:
        try:
            result = await client.call_tool(name, arguments)
        except MCPError as error:
            if error.error.code != types.INVALID_PARAMS:
                raise
            return error.error.message, True
        text = "\n".join(map(_text_of, result.content))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return text, result.is_error

    text, is_error = await _exchange(connection, ask)
    return connection.without_secrets(text), is_error


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case _:
            return f"[{block.type} left out]"


async def _exchange(connection: Connection, ask: Callable[[Client], Awaitable[T]]) -> T:
    clues = Clues()
    transport = (over_http if connection.url else over_stdio)(connection, clues)
    try:
        async with (
            asyncio.timeout(SECONDS),
            Client(transport, cache=None, validate_tool_results=False) as client,
        ):
            return await ask(client)
    except Exception as error:
        cause = clipped(connection.without_secrets(f"{_in_words(error)} {clues.fault}".strip()), 500)
        complaint = " ".join(connection.without_secrets(clues.stderr).split())[-300:]
        raise WakefulError(f"{cause} Its last words: {complaint}" if complaint else cause) from None


def _in_words(error: BaseException) -> str:
    match error:
        case BaseExceptionGroup():
            return _in_words(error.exceptions[0])
        case WakefulError():
            return str(error)
        case TimeoutError():
            return f"It did not answer within {SECONDS} seconds."
        case ConnectionClosedError():
            return "It stopped before it had answered."
        case httpx2.TransportError():
            return f"It could not be reached ({error or type(error).__name__}). Check that it is up."
        case MCPError() if error.error.code != types.PARSE_ERROR:
            return f"The exchange failed: {error.error.message.rstrip('.')}."
        case _:
            return "Its answer is not valid MCP."
