"""What a feature's queries run on. The time is fixed when the reading or the transaction begins."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from wakeful.errors import NotFound
from wakeful.store.columns import new_id
from wakeful.store.tables import projects

Row: TypeAlias = "sa.Row[*tuple[Any, ...]]"
VALUES_AT_ONCE = 5000
"""A statement can take only so many."""


class Segment(NamedTuple):
    """A turn, from one of the times that it became live until it next concludes."""

    turn_id: str
    number: int


class Reader:
    def __init__(self, connection: sa.Connection, now: datetime) -> None:
        self.connection = connection
        self.now = now

    def all(self, query: sa.Executable, /, **values: object) -> Sequence[Row]:
        return self.connection.execute(query, values).all()

    def all_in(
        self, query: "sa.Select[*tuple[Any, ...]]", column: sa.ColumnElement[Any], values: Sequence[object]
    ) -> Iterator[Row]:
        """The rows whose column has one of the values."""
        for start in range(0, len(values), VALUES_AT_ONCE):
            yield from self.all(query.where(column.in_(values[start : start + VALUES_AT_ONCE])))

    def stream(self, query: sa.Executable) -> Iterator[Row]:
        """Rows a few at a time, for a result that is too large to hold."""
        with self.connection.execute(query, execution_options={"yield_per": 100}) as result:
            for rows in result.partitions():
                yield from rows

    def first(self, query: sa.Executable, /, **values: object) -> "Row | None":
        return self.connection.execute(query, values).first()

    def scalar(self, query: sa.Executable, /, **values: object) -> Any:
        return self.connection.execute(query, values).scalar()

    def scalars(self, query: sa.Executable, /, **values: object) -> Sequence[Any]:
        return self.connection.execute(query, values).scalars().all()

    def get(self, table: sa.Table, id: str) -> Row:
        row = self.first(_select_by_id(table), id=id)
        if row is None:
            raise not_found(table, id)
        return row


class Transaction(Reader):
    def __init__(self, connection: sa.Connection, now: datetime) -> None:
        super().__init__(connection, now)
        self.changed_projects: set[str] = set()
        self.work: list[Segment] = []
        self._last_steps: dict[Hashable, Callable[[], None]] = {}

    def lock_project(self, project_id: str) -> None:
        """Changes to one project happen one after another. Every change begins here, or in `get_locked`."""
        if project_id not in self.changed_projects:
            if self.first(_LOCK_PROJECT, id=project_id) is None:
                raise not_found(projects, project_id)
            self.changed_projects.add(project_id)

    def get_locked(self, table: sa.Table, id: str) -> Row:
        """A row as it is once its project is locked."""
        row = self.get(table, id)
        if self.connection.dialect.name == "sqlite" or row.project_id in self.changed_projects:
            # SQLite's one writer already holds every lock.
            self.changed_projects.add(row.project_id)
            return row
        self.lock_project(row.project_id)
        return self.get(table, id)

    def execute(self, statement: sa.Executable, /, **values: object) -> int:
        """Run a statement, and count the rows that it touched."""
        return self.connection.execute(statement, values).rowcount

    def create(self, table: sa.Table, prefix: str, /, **values: object) -> str:
        """Insert a thing with a new id, which is returned."""
        id = new_id(prefix)
        self.insert(table, id=id, created_at=self.now, **values)
        return id

    def insert(self, table: sa.Table, /, **values: object) -> None:
        self.connection.execute(_insert(table), values)

    def insert_all(self, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            self.connection.execute(_insert(table), rows)

    def insert_new(self, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
        """Insert the rows that no unique key refuses."""
        if rows:
            self.connection.execute(_insert_new(table, self.connection.dialect.name), rows)

    def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
        """Insert whole rows, replacing those with the same primary key."""
        if rows:
            self.connection.execute(_upsert(table, self.connection.dialect.name), rows)

    def update(self, table: sa.Table, id: str, /, **values: object) -> None:
        if values:
            self.connection.execute(_update_by_id(table), {"row_id": id, **values})

    def begin_work(self, segment: Segment) -> None:
        """Tell the worker, if this transaction commits."""
        self.work.append(segment)

    def before_commit(self, key: Hashable, step: Callable[[], None]) -> None:
        """Take a step once for each key, after all other changes."""
        self._last_steps.setdefault(key, step)

    def take_last_steps(self) -> None:
        for step in self._last_steps.values():
            step()


def not_found(table: sa.Table, id: str) -> NotFound:
    noun = table.name.removesuffix("es" if table.name.endswith("ches") else "s")
    return NotFound(f"There is no {noun} with the id {id[:80]!r}.")


# Building a statement costs more than running it, so the common ones are built once.
_LOCK_PROJECT = (
    sa.select(projects.c.id).where(projects.c.id == sa.bindparam("id")).with_for_update(key_share=True)
)


@cache
def _select_by_id(table: sa.Table) -> sa.Executable:
    return table.select().where(table.c.id == sa.bindparam("id"))


@cache
def _update_by_id(table: sa.Table) -> sa.Executable:
    return table.update().where(table.c.id == sa.bindparam("row_id"))


@cache
def _insert(table: sa.Table) -> sa.Executable:
    return table.insert().inline()


def _dialect_insert(table: sa.Table, dialect: str) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _insert_new(table: sa.Table, dialect: str) -> sa.Executable:
    return _dialect_insert(table, dialect).inline().on_conflict_do_nothing()


@cache
def _upsert(table: sa.Table, dialect: str) -> sa.Executable:
    insert = _dialect_insert(table, dialect)
    others = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)
