"""Lists, newest first, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import sqlalchemy as sa
from pydantic import AfterValidator, Field

from wakeful.errors import Invalid
from wakeful.shapes import Shape
from wakeful.store.transactions import Reader, Row

T = TypeVar("T")


def _cursor(text: str) -> str:
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise Invalid("This is not a cursor. Pass the `next` of the previous page.")
    return text


class Paging(Shape):
    limit: int = Field(50, ge=1, le=500)
    cursor: Annotated[str, AfterValidator(_cursor)] | None = None


class Page(Shape, Generic[T]):
    items: list[T]
    next: str | None


def part_of(items: Sequence[T], paging: Paging) -> Page[T]:
    """A page of a list that is already in order. Its cursor is a position."""
    start = int(paging.cursor or 0)
    end = start + paging.limit
    return Page(items=list(items[start:end]), next=str(end) if end < len(items) else None)


def page_of(
    db: Reader, query: "sa.Select[*tuple[Any, ...]]", paging: Paging, build: Callable[[Row], T]
) -> Page[T]:
    """A page of a query that selects a `seq` column."""
    seq = query.selected_columns.seq
    if paging.cursor:
        query = query.where(seq < int(paging.cursor))
    rows = db.all(query.order_by(seq.desc()).limit(paging.limit + 1))
    shown = rows[: paging.limit]
    cursor = str(shown[-1].seq) if len(rows) > len(shown) else None
    return Page(items=[build(row) for row in shown], next=cursor)
