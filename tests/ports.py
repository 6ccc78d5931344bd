"""Ports for servers that a test stops and starts again."""

import itertools
import os
import socket
from contextlib import suppress

# Below the range that the system gives to clients, so that none takes a port while its server is down.
_FIRST = 15_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 16 * 1000
_PORTS = itertools.cycle(range(_FIRST, _FIRST + 1000))


def free_port():
    while True:
        port = next(_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
