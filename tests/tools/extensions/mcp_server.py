"""A real MCP server: run this file for stdio, or use `over_http`."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import anyio
import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from starlette.responses import Response

KEY = "the-key-of-the-shop"


def shop(orders):
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def stock(item: str) -> str:
        """How many there are."""
        if item == "unicorn":
            raise ToolError("We have none of those.")
        return "x" * 6_000_000 if item == "everything" else f"3 of {item}" * (9000 if item == "sand" else 1)

    @server.tool()
    def order(item: str) -> str:
        orders.append(item)
        return "Ordered."

    @server.tool()
    async def wait() -> str:
        await anyio.sleep_forever()

    @server.tool()
    def look_around() -> str:
        print("Noise. " * 100_000, file=sys.stderr)
        helper = subprocess.Popen(["sleep", "600"])
        return f"{os.getpid()} {helper.pid} {dict(os.environ)}"

    return server


@contextmanager
def over_http(server):
    """Its address. It wants `KEY` as a bearer token."""
    inner = server.streamable_http_app()

    async def guarded(scope, receive, send):
        is_known = scope["type"] != "http" or (b"authorization", f"Bearer {KEY}".encode()) in scope["headers"]
        await (inner if is_known else Response(status_code=401))(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as port:
        thread = threading.Thread(target=web.run, args=([port],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{port.getsockname()[1]}/mcp"
        finally:
            web.should_exit = True
            thread.join()


if __name__ == "__main__":
    print("The shop is open.", flush=True)
    shop([]).run()
