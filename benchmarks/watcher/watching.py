"""A Wakeful server with a project, whose watches can be made due without waiting a quarter of an hour."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.server import Server, serving
from benchmarks.watcher.meters import tree_cpu, until
from benchmarks.watcher.sites import Sites


@dataclass(frozen=True)
class Watching:
    server: Server
    project: str
    database: Path

    @property
    def cpu_seconds(self) -> float:
        return tree_cpu(self.server.process)

    async def add(self, spec: dict[str, Any]) -> str:
        """The id of a new watch. It is paused, so that nothing checks it unasked."""
        body = {"spec": spec, "paused": True}
        return str((await self.server.call("POST", f"{self.project}/watches", body))["id"])

    async def check(self, watch_id: str, expected: str) -> Any:
        checked = await self.server.call("POST", f"/watches/{watch_id}/check")
        assert checked["result"] == expected, (expected, checked["result"], checked["reason"])
        return checked["event"]

    async def all(self) -> list[dict[str, Any]]:
        path = f"{self.project}/watches?limit=500"
        pages = [await self.server.call("GET", path)]
        while cursor := pages[-1]["next"]:
            pages.append(await self.server.call("GET", f"{path}&cursor={cursor}"))
        return [watch for page in pages for watch in page["items"]]

    def make_due(self, watch_ids: Sequence[str]) -> None:
        """Resumed and due, all in one moment. No request can do that, so this writes to the database."""
        rows = [(watch_id,) for watch_id in watch_ids]
        with closing(sqlite3.connect(self.database, timeout=30)) as db, db:
            db.executemany("UPDATE watches SET paused = 0 WHERE id = ?", rows)
            db.executemany(
                "UPDATE pages SET due_at = created_at WHERE id = (SELECT page_id FROM watches WHERE id = ?)",
                rows,
            )

    async def none_due(self, every: float = 0.02) -> None:
        """It asks the database, so that waiting costs the server nothing."""

        def is_done() -> bool:
            with closing(sqlite3.connect(self.database, timeout=30)) as db:
                return not db.execute("SELECT 1 FROM pages WHERE due_at = created_at LIMIT 1").fetchone()

        await until(is_done, every=every, seconds=1800)


@asynccontextmanager
async def watching(sites: Sites) -> AsyncIterator[Watching]:
    async with serving(
        WAKEFUL_ALLOW_PRIVATE=",".join(sites.hosts),
        WAKEFUL_HOST_DELAY="0",
        SSL_CERT_FILE=str(sites.authority),
    ) as server:
        project, _ = await server.project()
        files = [Path(file.path) for file in server.process.open_files()]
        yield Watching(server, project, next(file for file in files if file.name == "wakeful.sqlite3"))
