"""Wakeful itself: inside the test's process with a clock that the test moves, or as a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from anyio.from_thread import start_blocking_portal

from tests.api import TOKEN, Api, eventually
from tests.ports import free_port
from wakeful.app import running
from wakeful.routines.sweep import wake_what_is_due
from wakeful.settings import Settings

MONDAY = datetime(2030, 1, 7, 12, 1, tzinfo=UTC)


class App(Api):
    """Its clock stands still until the test moves it."""

    def __init__(self, **settings):
        self.now = MONDAY
        ports = {"port": free_port(), "hook_port": free_port()}
        self.settings = {"token": TOKEN, "host_delay": 0, **ports, **settings}
        super().__init__(f"http://127.0.0.1:{self.settings['port']}")
        self.start()

    def start(self):
        with ExitStack() as parts:
            self.portal = parts.enter_context(start_blocking_portal(backend_options={"use_uvloop": True}))
            app = running(Settings.load(**self.settings), clock=lambda: self.now)
            self.services = parts.enter_context(self.portal.wrap_async_context_manager(app))
            self.stop = parts.pop_all().close
        eventually(self.is_up)

    def is_up(self):
        return self.http.get("/health").is_success

    def restart(self, settings=None, **downtime):
        self.stop()
        self.settings |= settings or {}
        self.now += timedelta(**downtime)
        self.start()

    def later(self, **time):
        """Move the clock on, and let what is due wake."""
        self.now += timedelta(**time)
        self.portal.call(wake_what_is_due, self.services.db)
        # The first round lets a host that was busy end, and the second takes up what it left.
        for step in 2 * (self.services.watcher.sweep, self.services.watcher.settled):
            self.portal.call(step)


class Process(Api):
    """`wakeful serve`, as its users run it."""

    def __init__(self, folder, *arguments, **environment):
        port, hook_port = free_port(), free_port()
        super().__init__(f"http://127.0.0.1:{port}")
        self.arguments = ["serve", "--port", str(port), "--hook-port", str(hook_port), *arguments]
        self.environment = {"WAKEFUL_DATA": str(folder / "data"), "WAKEFUL_TOKEN": TOKEN, **environment}
        self.log = folder / "serve.log"
        self.process = None

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "wakeful", *self.arguments],
                env=os.environ | self.environment,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: "Model " in self.log.read_text() or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.log.read_text()
        self.sign_in_link = re.search(r"Sign in +(\S+)", self.log.read_text())[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)


def command(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "wakeful", *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
        timeout=60,
    )
