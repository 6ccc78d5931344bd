"""What was read from each page, kept on disk: its text for this crawl, and its notes for the next."""

import pickle
import sqlite3
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wakeful.checks.profiles import short_digest

_TABLE = "CREATE TABLE IF NOT EXISTS parts (url, name, digest, value, PRIMARY KEY (url, name))"


class Shelf:
    def __init__(self, connection: sqlite3.Connection, lasts: bool) -> None:
        self.lasts = lasts
        self._connection = connection
        self._turn = threading.Lock()

    def put(self, url: str, digest: str, parts: Mapping[str, object]) -> None:
        rows = [(url, name, digest, pickle.dumps(value)) for name, value in parts.items()]
        with self._turn:
            self._connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", rows)

    def names(self, url: str, digest: str) -> set[str]:
        """The parts that were read from this very page."""
        query = "SELECT name FROM parts WHERE url = ? AND digest = ?"
        with self._turn:
            return {name for (name,) in self._connection.execute(query, (url, digest))}

    def take(self, url: str, name: str) -> Any:
        query = "SELECT value FROM parts WHERE url = ? AND name = ?"
        with self._turn:
            row = self._connection.execute(query, (url, name)).fetchone()
        return row and pickle.loads(row[0])

    def keep_only(self, urls: Collection[str]) -> None:
        gone = [
            row for row in self._connection.execute("SELECT DISTINCT url FROM parts") if row[0] not in urls
        ]
        self._connection.executemany("DELETE FROM parts WHERE url = ?", gone)


@contextmanager
def open_shelf(folder: Path | None) -> Iterator[Shelf]:
    """With no folder, it is a temporary file. A crawl that is cut short leaves the shelf as it was."""
    path = folder and _file_in(folder)
    with closing(sqlite3.connect(path or "", check_same_thread=False)) as connection, connection:
        connection.execute(_TABLE)
        yield Shelf(connection, lasts=path is not None)


def _file_in(folder: Path) -> Path:
    """Notes are good only for the code that took them."""
    package = Path(__file__).parents[1]
    sources = sorted(path for part in ("checks", "fetch") for path in (package / part).rglob("*.py"))
    edition = short_digest(b"".join([sys.version.encode(), *map(Path.read_bytes, sources)]))
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.iterdir():
        if not stale.name.startswith(edition):
            stale.unlink()
    return folder / f"{edition}.sqlite"
