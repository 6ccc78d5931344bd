"""The two HTTP listeners. Their ports are taken first, so a busy one stops the start before any work."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from wakeful.errors import WakefulError


def take_port(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (UnicodeError, TypeError):
        raise WakefulError(f"{host!r} is not a host name or an address. Check --host.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise WakefulError(
                f"Port {port} is in use. Stop what uses it, or choose another with {flag}."
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise WakefulError(
            f"Wakeful cannot listen on {host} port {port}: {cause}. Check --host and {flag}."
        ) from None


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The app handles signals, and stops its parts in order."""
        yield


@asynccontextmanager
async def listening(app: ASGIApp, port: socket.socket) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        # A hook's address and a sign-in link can hold a secret.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([port]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving
