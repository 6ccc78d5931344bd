"""changedetection.io and urlwatch, each in a virtual environment of its own, with its default settings."""

import asyncio
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import psutil

from benchmarks.peers import from_pypi
from benchmarks.watcher.meters import tree_cpu, until

CHANGEDETECTION = "changedetection.io==0.60.10"
URLWATCH = "urlwatch==2.29"

Urls = Mapping[str, Sequence[str]]
"""By band."""

# A store that it makes by itself watches two public sites.
_SEED_STORE = """
import sys
from changedetectionio import __version__, store
store.ChangeDetectionStore(sys.argv[1], include_default_watches=False, version_tag=__version__)
"""

# The clock runs from its first job to the end of its report. So it pays nothing for starting, for reading
# its settings and jobs, or for closing its cache.
_TIMED_URLWATCH = """
import sys, time
from urlwatch import cli, handler, main

def timed(work):
    def run(self):
        began = time.process_time()
        work(self)
        spent.append(time.process_time() - began)
    return run

spent = []
main.Urlwatch.run_jobs = timed(main.Urlwatch.run_jobs)
handler.Report.finish = timed(handler.Report.finish)
cli.main()
print(sum(spent))
"""


def install_peers() -> None:
    for requirement in CHANGEDETECTION, URLWATCH:
        print(from_pypi(requirement).parent)


@dataclass(frozen=True)
class ChangeDetection:
    http: aiohttp.ClientSession
    process: psutil.Process
    store: Path
    ids: dict[str, list[str]]

    async def check(self, band: str, line: str) -> float:
        wanted = [self.snapshots(id) + 1 for id in self.ids[band]]
        # It names a snapshot by its second.
        await asyncio.sleep(1 - time.time() % 1)
        began = tree_cpu(self.process)
        await self.call("GET", f"watch?recheck_all=1&tag={band}")
        await until(lambda: [self.snapshots(id) for id in self.ids[band]] == wanted)
        spent = tree_cpu(self.process) - began
        for id in self.ids[band]:
            assert line in await self.call("GET", f"watch/{id}/history/latest"), id
        await self.at_rest()
        return spent

    async def at_rest(self) -> None:
        """What it tidies up after its last snapshot is charged to nobody."""
        before = 0.0
        while (now := tree_cpu(self.process)) - before > 0.02:
            before = now
            await asyncio.sleep(0.2)

    async def call(self, method: str, path: str, body: Any = None) -> str:
        async with self.http.request(method, path, json=body) as response:
            assert response.ok, await response.text()
            return await response.text()

    def snapshots(self, id: str) -> int:
        index = self.store / id / "history.txt"
        return len(index.read_text().splitlines()) if index.exists() else 0


@asynccontextmanager
async def changedetection(urls: Urls, select: str) -> AsyncIterator[ChangeDetection]:
    programs, port = from_pypi(CHANGEDETECTION), _free_port()
    settings = os.environ | {"DISABLE_VERSION_CHECK": "true", "ALLOW_IANA_RESTRICTED_ADDRESSES": "true"}
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as log:
        store = Path(name)
        subprocess.run(
            [programs / "python", "-c", _SEED_STORE, store], env=settings, stdout=log, stderr=log, check=True
        )
        saved = json.loads((store / "changedetection.json").read_text())["settings"]["application"]
        command = [str(programs / "changedetection.io"), "-d", name, "-h", "127.0.0.1", "-p", str(port)]
        with subprocess.Popen(command, env=settings, stdout=log, stderr=log) as process:
            try:
                await until(lambda: _is_listening(port), every=0.2, seconds=120)
                headers = {"x-api-key": saved["api_access_token"]}
                async with aiohttp.ClientSession(f"http://127.0.0.1:{port}/api/v1/", headers=headers) as http:
                    peer = ChangeDetection(http, psutil.Process(process.pid), store, {})
                    await _take_baselines(peer, urls, select)
                    yield peer
            finally:
                process.kill()


async def _take_baselines(peer: ChangeDetection, urls: Urls, select: str) -> None:
    assert json.loads(await peer.call("GET", "watch")) == {}, "It has watches of its own."
    for band, of_band in urls.items():
        watches = [{"url": url, "include_filters": [select], "tag": band} for url in of_band]
        peer.ids[band] = [json.loads(await peer.call("POST", "watch", watch))["uuid"] for watch in watches]
    await until(lambda: all(peer.snapshots(id) for ids in peer.ids.values() for id in ids))
    await peer.at_rest()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Urlwatch:
    home: Path
    authority: Path
    urls: Urls

    async def check(self, band: str, line: str) -> float:
        report = await asyncio.to_thread(self.run, band)
        added = [one for one in report if one.startswith("+") and line in one]
        assert len(added) == len(self.urls[band]), "\n".join(report)
        return float(report[-1])

    def run(self, band: str) -> list[str]:
        files = [f"--urls={band}.yaml", f"--cache={band}.db", "--config=settings.yaml", "--hooks=none.py"]
        done = subprocess.run(
            [str(from_pypi(URLWATCH) / "python"), "-c", _TIMED_URLWATCH, *files],
            cwd=self.home,
            env={"HOME": str(self.home), "REQUESTS_CA_BUNDLE": str(self.authority), "PYTHONUTF8": "1"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()


@asynccontextmanager
async def urlwatch(urls: Urls, select: str, authority: Path) -> AsyncIterator[Urlwatch]:
    with tempfile.TemporaryDirectory() as name:
        peer = Urlwatch(Path(name), authority, urls)
        for band, of_band in urls.items():
            jobs = [json.dumps({"url": url, "filter": [{"css": select}, "html2text"]}) for url in of_band]
            (peer.home / f"{band}.yaml").write_text("\n---\n".join(jobs))
            await asyncio.to_thread(peer.run, band)
        yield peer
