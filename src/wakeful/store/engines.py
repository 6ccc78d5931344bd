"""Connections to SQLite or PostgreSQL."""

import sqlite3
import threading
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.pool import ConnectionPoolEntry

from wakeful.errors import Invalid

READERS = 4


@dataclass(frozen=True)
class Engines:
    writer: sa.Engine
    reader: sa.Engine
    writers: int
    """How many transactions can be open at once."""
    label: str
    """Names the database in a message, without its password."""


def open_engines(url: str | None, folder: Path) -> Engines:
    return _postgresql(url) if url else _sqlite(folder / "wakeful.sqlite3")


def _json_text(value: object) -> str:
    return to_json(value, inf_nan_mode="null").decode()


def _engine(url: sa.URL, **options: Any) -> sa.Engine:
    return sa.create_engine(
        url, json_serializer=_json_text, json_deserializer=from_json, hide_parameters=True, **options
    )


def _postgresql(text: str) -> Engines:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise Invalid(
            "This is not a PostgreSQL address. Write it like postgresql://user:password@host:5432/wakeful, "
            "or leave it unset to use SQLite.",
            field="WAKEFUL_DATABASE_URL",
        )
    engine = _engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=16,
        pool_pre_ping=True,
        connect_args={"connect_timeout": 5},
    )
    label = url.set(query={}).render_as_string(hide_password=True)
    return Engines(engine, engine, writers=6, label=label)


def _sqlite(path: Path) -> Engines:
    url = sa.URL.create("sqlite", database=str(path))
    options = {"check_same_thread": False, "timeout": 30, "isolation_level": "IMMEDIATE"}
    writer = _engine(url, poolclass=_OneAtATime, pool_size=1, max_overflow=0, connect_args=options)
    reader = _engine(url, pool_size=READERS, connect_args=options)
    _on_connect(writer, "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "cache_size=-16000")
    _on_connect(reader, "query_only=ON")
    return Engines(writer, reader, writers=1, label=str(path))


def _on_connect(engine: sa.Engine, *pragmas: str) -> None:
    @sa.event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")


class _OneAtATime(sa.QueuePool):
    """SQLite's one writing connection, shared with DBOS and handed out first come, first served.

    With the stock pool a busy thread takes the connection straight back, and the others starve.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._line: deque[tuple[int, threading.Event]] = deque()
        self._line_lock = threading.Lock()

    def _do_get(self) -> ConnectionPoolEntry:
        thread, called = threading.get_ident(), threading.Event()
        with self._line_lock:
            if self._line and self._line[0][0] == thread:
                raise RuntimeError("A transaction asked for a second connection, and would wait for ever.")
            self._line.append((thread, called))
            is_first = len(self._line) == 1
        if not is_first:
            called.wait()
        try:
            return super()._do_get()
        except BaseException:
            self._call_next()
            raise

    def _do_return_conn(self, record: ConnectionPoolEntry) -> None:
        super()._do_return_conn(record)
        self._call_next()

    def _call_next(self) -> None:
        with self._line_lock:
            self._line.popleft()
            if self._line:
                self._line[0][1].set()
