"""Tells the addresses that a site makes up without end from the pages that it has."""

import re
from collections import Counter
from collections.abc import Iterable

from wakeful.fetch.urls import path_of

MAX_DATES = 60
MAX_VARIANTS = 100
MAX_CHAIN = 200
_MAX_REPEATS = 3
_MAX_SEGMENTS = 20
_MAX_LENGTH = 2000

_NUMBER = re.compile(r"\d+")
_DATE = re.compile(
    r"[/=](?:19|20)\d\d[-/](?:0?[1-9]|1[0-2])(?:[-/]\d\d?)?(?:/?(?:$|\?)|&|\.\w+$)"
    r"|[?&][\w-]*(?:year|month|week|date)=\d",
    re.IGNORECASE,
)
# Some sites name every page in the query, as in `/?p=12` or `/index.php?title=Home`.
_NAMES_A_PAGE = re.compile(r"[\w-]+=\d+|(?:(?:p|page|id|title|slug|article|post|route|\w+_id)=[^&]*&?){1,2}")


class Traps:
    def __init__(self, endless: Iterable[str] = ()) -> None:
        self.endless = set(endless)
        """The shapes of the chains that were cut."""
        self._counts: Counter[str] = Counter()
        self._steps: dict[str, int] = {}

    def know(self, url: str) -> None:
        """Count a page of the last crawl, so that each crawl does not take a fresh share of the same trap."""
        self._is_within_share(url)
        if _shape(url) in self.endless:
            self._steps[url] = MAX_CHAIN

    def admits(self, url: str, source: str) -> bool:
        """Whether to follow a link from the page `source`. Ask once for each address."""
        return not _is_runaway(url) and self._is_within_share(url) and self._is_within_chain(url, source)

    def _is_within_share(self, url: str) -> bool:
        address, _, query = url.partition("?")
        if _DATE.search(url):
            family, share = _shape(address), MAX_DATES
        elif query and not _NAMES_A_PAGE.fullmatch(query):
            family, share = f"{address}?", MAX_VARIANTS
        else:
            return True
        self._counts[family] += 1
        return self._counts[family] <= share

    def _is_within_chain(self, url: str, source: str) -> bool:
        """A chain is pages that differ only by a number, each found on the one before."""
        shape = _shape(url)
        if shape != _shape(source):
            return True
        self._steps[url] = self._steps.get(source, 0) + 1
        if self._steps[url] > MAX_CHAIN:
            self.endless.add(shape)
        return self._steps[url] <= MAX_CHAIN


def _shape(url: str) -> str:
    return _NUMBER.sub("0", path_of(url))


def _is_runaway(url: str) -> bool:
    """A relative link on a server that answers every path makes `/a/a/a/…`."""
    segments = [segment for segment in path_of(url).partition("?")[0].split("/") if segment]
    if len(url) > _MAX_LENGTH or len(segments) > _MAX_SEGMENTS:
        return True
    return any(segments.count(segment) > _MAX_REPEATS for segment in segments if not segment.isdigit())
