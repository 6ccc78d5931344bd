"""The database, as async code sees it: each reading or transaction is a plain function run on a thread."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from typing import Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa

from wakeful.errors import Conflict, DatabaseUnavailable
from wakeful.store.changes import Changes
from wakeful.store.engines import READERS, Engines
from wakeful.store.migrations import migrate
from wakeful.store.transactions import Reader, Segment, Transaction

P = ParamSpec("P")
T = TypeVar("T")
Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


class Database:
    def __init__(self, engines: Engines, clock: Clock = system_clock) -> None:
        self.clock = clock
        self.changes = Changes()
        self.workers: list[Callable[[list[Segment]], None]] = []
        self._engines = engines
        self._claimant: sa.Connection | None = None
        self._is_patient = False
        self._readers = ThreadPoolExecutor(READERS, "reader")
        self._writers = ThreadPoolExecutor(engines.writers, "writer")

    def open(self) -> None:
        """Claim the database for this server, and bring its tables up to date."""
        self.claim()
        with self._transaction() as connection:
            migrate(connection)

    def claim(self) -> None:
        """Two servers would each resume the other's runs. A SQLite file is claimed with its folder.

        PostgreSQL forgets the claim when it restarts, so this is called again from time to time.
        """
        if self._engines.writer.dialect.name != "postgresql":
            return
        with self._explaining_outages(of=sa.exc.DBAPIError):
            self._claimant = self._claimant or self._engines.writer.connect()
            with self._claimant.begin():
                is_ours = self._claimant.scalar(
                    sa.select(sa.func.pg_try_advisory_lock(sa.func.hashtext("wakeful")))
                )
        if not is_ours:
            raise Conflict(
                f"Another Wakeful is serving the database at {self._engines.label}. Stop it first."
            )

    def close(self) -> None:
        if self._claimant:
            # Closing would only hand the connection back, with its lock.
            self._claimant.invalidate()
        self._writers.shutdown()
        self._readers.shutdown()
        self._engines.writer.dispose()
        self._engines.reader.dispose()

    async def read(self, query: Callable[Concatenate[Reader, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            with self._explaining_outages(), self._engines.reader.connect() as connection:
                return query(Reader(connection, self.clock()), *args, **kwargs)

        return await self._on(self._readers, run)

    async def write(
        self, change: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Make a change in one transaction, together with the work that it causes."""
        loop = asyncio.get_running_loop()

        def run() -> T:
            with self._transaction() as connection:
                tx = Transaction(connection, self.clock())
                result = change(tx, *args, **kwargs)
                tx.take_last_steps()
            for begin in self.workers if tx.work else ():
                loop.call_soon_threadsafe(begin, tx.work)
            if tx.changed_projects and self.changes.has_listeners:
                loop.call_soon_threadsafe(self.changes.announce, tx.changed_projects)
            return result

        return await self._on(self._writers, run)

    def patient(self) -> Self:
        """The same database, for work that nobody could send again: it waits out an outage.

        A commit whose answer was lost is tried again, so each change must be safe to make twice.
        """
        view = copy(self)
        view._is_patient = True
        return view

    async def _on(self, threads: ThreadPoolExecutor, run: Callable[[], T]) -> T:
        pause = 0.25
        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(threads, run)
            except DatabaseUnavailable:
                if not self._is_patient:
                    raise
            await asyncio.sleep(pause)
            pause = min(pause * 2, 5)

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        with self._explaining_outages(), self._engines.writer.begin() as connection:
            if connection.dialect.name == "sqlite":
                # The driver would begin only at the first write, after we have read and decided.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _explaining_outages(self, of: type[Exception] = sa.exc.OperationalError) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            # A damaged SQLite file raises the base class itself.
            is_outage = isinstance(error, of) or type(error) is sa.exc.DatabaseError
            # PostgreSQL's class 54 is a statement past a limit, which no waiting mends.
            if not is_outage or str(getattr(error.orig, "sqlstate", "")).startswith("54"):
                raise
            cause = str(error.orig).strip().splitlines()[0].rstrip(".")
            raise DatabaseUnavailable(
                f"The database at {self._engines.label} cannot be used: {cause}."
            ) from error
