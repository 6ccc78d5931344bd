"""Which pages link to which, how far each is from home, and how much weight the links give it."""

from array import array
from collections.abc import Iterable, Sequence
from math import log
from operator import mul, sub

from wakeful.checks.indexing import Index
from wakeful.checks.visits import Crawl

_DAMPING = 0.85
_MOST_ROUNDS = 30
_SETTLED = 1e-4


class LinkGraph:
    """A page is known by its number. Its twins, its copies and the redirects to it count as the page."""

    def __init__(self, crawl: Crawl, index: Index) -> None:
        self._crawl = crawl
        self._index = index
        self.urls = sorted({self._original(url) for url in index.profiles})
        self._numbers = {url: number for number, url in enumerate(self.urls)}
        self._landings: dict[str, int | None] = {}
        self.outbound = [array("I") for _ in self.urls]
        for url, links in crawl.pages.items():
            source = self._numbers[self._original(url)]
            targets = {self.number_of(link.url) for link in links if link.kind in ("link", "frame")}
            self.outbound[source].extend([one for one in targets if one is not None and one != source])
        self.inbound = [array("I") for _ in self.urls]
        for source, ends in enumerate(self.outbound):
            ends[:] = array("I", set(ends))
            for target in ends:
                self.inbound[target].append(source)

    def clicks_from(self, starts: Iterable[int]) -> dict[int, int]:
        """For each page that can be reached."""
        clicks = dict.fromkeys(starts, 0)
        queue = list(clicks)
        for page in queue:
            for target in self.outbound[page]:
                if target not in clicks:
                    clicks[target] = clicks[page] + 1
                    queue.append(target)
        return clicks

    def _original(self, url: str) -> str:
        index = self._index
        canonical = index.here(index.profiles[url].canonical)
        url = canonical if canonical in index.profiles else url
        return index.twin_of(url) or url

    def number_of(self, url: str) -> int | None:
        """Of the page that an address leads to."""
        if url not in self._landings:
            landing = self._crawl.landing(self._index.here(url)).url
            is_read = landing in self._index.profiles
            self._landings[url] = self._numbers[self._original(landing)] if is_read else None
        return self._landings[url]


def link_scores(inbound: Sequence[Sequence[int]], outbound: Sequence[Sequence[int]]) -> list[int]:
    """PageRank on a logarithmic scale: 100 for the strongest page, and 0 for one that nothing links to."""
    count = len(inbound)
    parts = [_DAMPING / len(targets) if targets else 0.0 for targets in outbound]
    ranks, floor = [1 / count] * count, 1 / count
    for _ in range(_MOST_ROUNDS):
        share_of = list(map(mul, ranks, parts)).__getitem__
        received = [sum(map(share_of, sources)) for sources in inbound]
        # What damping and dead ends hold back is spread over all pages.
        floor = (1 - sum(received)) / count
        before, ranks = ranks, [floor + weight for weight in received]
        if sum(map(abs, map(sub, ranks, before))) < _SETTLED:
            break
    span = log(max(ranks) / floor) or 1
    return [round(100 * log(rank / floor) / span) for rank in ranks]
