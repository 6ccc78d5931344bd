"""The pages that search sends clearly fewer people to than it did."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import sqrt

from wakeful.checks.search.figures import Figures, Row

_LEAST_BEFORE = 20
_LEAST_FALL = 0.3


def falls(figures: Figures, here: Callable[[str], str]) -> Iterator[tuple[str, int, int]]:
    """Each page, with its clicks before and now."""
    now = _by_page(figures.now, here)
    for page, before in _by_page(figures.before, here).items() if now else ():
        # Counts vary by about their square root from one period to the next.
        noise = 2 * sqrt(before + now[page])
        if before >= _LEAST_BEFORE and before - now[page] >= max(_LEAST_FALL * before, noise):
            yield page, before, now[page]


def _by_page(rows: Sequence[Row], here: Callable[[str], str]) -> Counter[str]:
    """A row that sums up a page already holds the clicks of its queries."""
    sums: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    for row in rows:
        if row.page:
            (sums if row.query is None else parts)[here(row.page.partition("#")[0])] += row.clicks
    return Counter({**parts, **sums})
