"""Starts `wakeful serve` on a throwaway folder, and calls it as a client would."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
import psutil

TOKEN = "benchmark"


@dataclass
class Server:
    url: str
    http: aiohttp.ClientSession
    process: psutil.Process

    async def call(self, method: str, path: str, body: object = None) -> Any:
        async with self.http.request(method, f"{self.url}/api/v1{path}", data=json.dumps(body)) as response:
            assert response.ok, await response.text()
            return json.loads(await response.read())

    async def page(self, path: str) -> str:
        async with self.http.get(self.url + path) as response:
            assert response.ok, await response.text()
            return await response.text()

    async def deliver(self, hooks: list[dict[str, str]], number: int) -> None:
        hook = hooks[number % len(hooks)]
        async with self.http.post(f"{hook['url']}/{hook['secret']}", json={"order": number}) as response:
            assert response.status == 202, await response.text()

    async def project(self, **fields: object) -> tuple[str, str]:
        """The paths of a new project and of its one agent."""
        project = "/projects/" + (await self.call("POST", "/projects", {"name": "Shop", **fields}))["id"]
        return project, "/agents/" + (await self.call("POST", f"{project}/agents", {"name": "Helper"}))["id"]

    async def routine(self, agent: str, **fields: object) -> str:
        return (
            "/routines/" + (await self.call("POST", f"{agent}/routines", {"name": "Chore", **fields}))["id"]
        )

    async def last_run_ended(self, routine: str) -> dict[str, Any]:
        while True:
            runs = (await self.call("GET", f"{routine}/runs?limit=1"))["items"]
            if runs and runs[0]["endedAt"]:
                assert runs[0]["state"] == "completed", runs[0]
                return dict(runs[0])
            await asyncio.sleep(0.05)

    @property
    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


@asynccontextmanager
async def serving(**environment: str) -> AsyncIterator[Server]:
    """On SQLite, unless WAKEFUL_DATABASE_URL is set."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "wakeful", "serve", "--port=0", "--hook-port=0", f"--data={folder}"]
        settings = os.environ | {"WAKEFUL_TOKEN": TOKEN, "WAKEFUL_MODEL": "", **environment}
        with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = next(
                    found[1] for line in process.stdout or () if (found := re.search(r"(\S+)/sign-in", line))
                )
                async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {TOKEN}"}) as http:
                    yield Server(url, http, psutil.Process(process.pid))
            finally:
                process.terminate()
