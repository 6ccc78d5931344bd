"""Column types that behave the same on SQLite and PostgreSQL."""

import re
import secrets
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_N_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_index",
    }
)

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Text(sa.TypeDecorator[str]):
    """PostgreSQL cannot hold NUL, and neither database half a surrogate pair, so those get a stand-in."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        if value is None or (value.isascii() and "\x00" not in value):
            return value
        return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)


class Time(sa.TypeDecorator[datetime]):
    """An instant. SQLite forgets offsets, so everything is stored and read in UTC."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        # `combine` is several times as quick as `replace`, which counts when a back-test reads every event.
        return value.astimezone(UTC) if value.tzinfo else datetime.combine(value, value.time(), UTC)


Json = sa.JSON(none_as_null=True)
# SQLite numbers rows by itself only for a key whose type is spelled INTEGER.
Seq = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def required(name: str, type_: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False, **options)


def optional(name: str, type_: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=True, **options)


def owner(name: str, target: str, **options: Any) -> sa.Column[Any]:
    """A reference to the row that this one is deleted with."""
    return sa.Column(name, sa.ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


def mention(name: str, target: str) -> sa.Column[Any]:
    """A reference to a row that this one outlives."""
    return sa.Column(name, sa.ForeignKey(target, ondelete="SET NULL"), index=True)


def sequence() -> sa.Column[Any]:
    """The order of arrival. Lists and queues follow it, because clocks can jump."""
    return sa.Column("seq", Seq, primary_key=True)


def identity() -> tuple[sa.Column[Any], ...]:
    """The columns of a thing that the API names."""
    return sequence(), required("id", Text, unique=True), required("created_at", Time)


def where(condition: str) -> dict[str, Any]:
    """The options of a partial index."""
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"
