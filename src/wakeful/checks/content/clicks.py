"""The pages that search sends clearly fewer people to than it did."""

from collections.abc import Iterator
from math import sqrt

from wakeful.checks.search.figures import Figures
from wakeful.checks.search.subjects import Subjects

_LEAST_BEFORE = 20
_LEAST_FALL = 0.3


def falls(figures: Figures, subjects: Subjects) -> Iterator[tuple[str, int, int]]:
    """Each page, with its clicks before and now."""
    pages = figures.by_page()
    clicks = {row.page: row.clicks for row in subjects.here(pages.now)}
    for row in subjects.here(pages.before) if clicks else ():
        before, now = row.clicks, clicks.get(row.page, 0)
        # Counts vary by about their square root from one period to the next.
        noise = 2 * sqrt(before + now)
        if row.page and before >= _LEAST_BEFORE and before - now >= max(_LEAST_FALL * before, noise):
            yield row.page, before, now
