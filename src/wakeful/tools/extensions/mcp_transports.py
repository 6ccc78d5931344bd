"""The two ways to an MCP server. Each bounds what it reads, and says why it broke."""

import asyncio
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import anyio
import httpx2
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from wakeful.errors import TooLarge, WakefulError
from wakeful.processes import child, last_words, plain_environment
from wakeful.tools.extensions.mcp_connections import Connection

MAX_BYTES = 5_000_000
_TOO_MUCH = f"It sent more than {MAX_BYTES // 1_000_000} MB."
_NOT_MCP = "It wrote something that is not MCP."


@dataclass
class Clues:
    """What the MCP library's own errors leave out."""

    fault: str = ""
    stderr: str = ""


@asynccontextmanager
async def over_stdio(connection: Connection, clues: Clues) -> AsyncIterator[Any]:
    """The library's own transport reads without a limit, and leaves a server's children running."""
    command = [connection.command or "", *connection.arguments]
    environment = plain_environment() | connection.environment
    incoming, read = anyio.create_memory_object_stream[SessionMessage | Exception]()
    write, outgoing = anyio.create_memory_object_stream[SessionMessage]()
    async with incoming, read, write, outgoing, AsyncExitStack() as stack:
        try:
            process = await stack.enter_async_context(child(command, environment, stdin=PIPE, stderr=PIPE))
        except OSError as error:
            advice = " Put its arguments in `arguments`." if " " in command[0] else ""
            raise WakefulError(f"{command[0]!r} could not be started: {error.strerror}.{advice}") from None
        complaints = asyncio.create_task(last_words(process.stderr))
        tasks = [
            complaints,
            asyncio.create_task(_receive(process, incoming, clues)),
            asyncio.create_task(_send(process, outgoing)),
        ]
        try:
            yield read, write
        finally:
            try:
                # The end of its input asks a server to stop, and it has a moment to do so.
                write.close()
                if (await asyncio.wait([complaints], timeout=1))[0]:
                    clues.stderr = complaints.result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)


async def _receive(
    process: Process, incoming: ObjectSendStream[SessionMessage | Exception], clues: Clues
) -> None:
    assert process.stdout
    size, strays, rest = 0, 0, b""
    async with incoming:
        while chunk := await process.stdout.read(262_144):
            if (size := size + len(chunk)) > MAX_BYTES:
                clues.fault = _TOO_MUCH
                return
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                try:
                    message = jsonrpc_message_adapter.validate_json(line, by_name=False)
                except ValueError:
                    # Many servers print a banner, so a few such lines are passed over.
                    clues.fault = _NOT_MCP
                    if (strays := strays + 1) > 1000:
                        return
                    continue
                clues.fault = ""
                with suppress(anyio.BrokenResourceError):
                    await incoming.send(SessionMessage(message))


async def _send(process: Process, outgoing: ObjectReceiveStream[SessionMessage]) -> None:
    assert process.stdin
    async for one in outgoing:
        if not process.stdin.is_closing():
            process.stdin.write(
                one.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
            )
    process.stdin.close()


@asynccontextmanager
async def over_http(connection: Connection, clues: Clues) -> AsyncIterator[Any]:
    async def look_at(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        if response.headers.get("Content-Encoding", "identity") != "identity":
            raise WakefulError("It sent a compressed answer, though it was asked not to.")
        response.stream = _Bounded(response.stream, clues)
        if response.request.method == "POST":
            advice = " Check its headers." if response.status_code in (401, 403) else ""
            clues.fault = f"It answered with status {response.status_code}.{advice}" * response.is_error

    headers = {name: value.strip() for name, value in connection.headers.items()}
    # Making a client reads the certificate authorities.
    http = await asyncio.to_thread(
        httpx2.AsyncClient,
        headers=headers,
        timeout=None,
        trust_env=False,
        event_hooks={"response": [look_at]},
    )
    http.headers["Accept-Encoding"] = "identity"
    async with http, streamable_http_client(connection.url or "", http_client=http) as streams:
        yield streams


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, clues: Clues) -> None:
        self._stream = stream
        self._clues = clues

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_BYTES:
                self._clues.fault = _TOO_MUCH
                raise TooLarge(_TOO_MUCH)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
