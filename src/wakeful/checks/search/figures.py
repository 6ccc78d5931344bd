"""A site's figures in search, for one period and the one before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    query: str | None
    """None in a row that sums up a page."""
    page: str | None
    """None in a row that sums up a query."""
    clicks: int
    impressions: int
    position: float


@dataclass(frozen=True)
class Figures:
    now: Sequence[Row]
    before: Sequence[Row] = ()
