"""A site's figures in search, for one period and the one before it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

Kind = Literal["queries", "pages", "pairs"]
"""What a row stands for. A pair is one query on one page."""


class Row(NamedTuple):
    query: str | None
    """None in a row that sums up a page."""
    page: str | None
    """None in a row that sums up a query."""
    clicks: int
    impressions: int
    position: float

    @property
    def kind(self) -> Kind:
        return "pages" if self.query is None else "queries" if self.page is None else "pairs"


@dataclass(frozen=True)
class Figures:
    """Rows of different kinds count the same clicks, so read one kind at a time."""

    now: Sequence[Row]
    before: Sequence[Row] = ()
    trouble: str = field(default="", kw_only=True)
    """Why Search Console could not be read. There are then no rows, and nothing is known."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls([row for one in parts for row in one.now], [row for one in parts for row in one.before])

    def only(self, kind: Kind) -> "Figures":
        return Figures(*([row for row in rows if row.kind == kind] for rows in (self.now, self.before)))

    def by_query(self) -> "Figures":
        return self._totals("queries", lambda row: row._replace(page=None))

    def by_page(self) -> "Figures":
        return self._totals("pages", lambda row: row._replace(query=None))

    def _totals(self, kind: Kind, widened: Callable[[Row], Row]) -> "Figures":
        """Both periods come from one kind of row, since pairs lack the queries that Google withholds."""
        if (own := self.only(kind)).now:
            return own
        pairs = self.only("pairs")
        return Figures(summed(map(widened, pairs.now)), summed(map(widened, pairs.before)))


def summed(rows: Iterable[Row]) -> list[Row]:
    """One row for each query and page that was shown, the most shown first."""
    groups: dict[tuple[str | None, str | None], list[Row]] = {}
    for row in rows:
        if row.impressions:
            groups.setdefault((row.query, row.page), []).append(row)
    return sorted(map(_sum, groups.values()), key=lambda r: (-r.impressions, r.query or "", r.page or ""))


def _sum(rows: Sequence[Row]) -> Row:
    impressions = sum(row.impressions for row in rows)
    position = sum(row.position * row.impressions for row in rows) / impressions
    return Row(rows[0].query, rows[0].page, sum(row.clicks for row in rows), impressions, round(position, 2))
