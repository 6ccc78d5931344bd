"""Which addresses a crawl has met, and which of them it will ask for."""

import asyncio
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wakeful.checks.bounds import acts, is_excluded, is_file
from wakeful.checks.links import PAGE_KINDS, Link
from wakeful.checks.site import Site
from wakeful.checks.traps import Traps
from wakeful.checks.visits import Crawl, State, Visit
from wakeful.fetch.client import MAX_REDIRECTS
from wakeful.fetch.robots import Robots
from wakeful.fetch.urls import origin_of


class Errand(NamedTuple):
    url: str
    for_page: bool
    """Whether to read what is there, rather than only see that it is."""
    hops: int = 0


class Frontier:
    def __init__(
        self, site: Site, crawl: Crawl, robots: Mapping[str, Robots], traps: Traps, files: bool
    ) -> None:
        self.queue: asyncio.Queue[Errand] = asyncio.Queue()
        self.outside: set[str] = set()
        self._site = site
        self._crawl = crawl
        self._robots = robots
        self._traps = traps
        self._files = files
        self._met = {crawl.home, *crawl.visits}

    def add_known(self, urls: Iterable[str]) -> None:
        """Pages of the last crawl."""
        for url in urls:
            self._traps.know(url)
            self._add(Errand(url, for_page=True))

    def add_listed(self, urls: Iterable[str]) -> None:
        """Pages that a sitemap vouches for, and so are no trap."""
        for url in map(sys.intern, urls):
            self._add(Errand(url, for_page=not is_file(url)))

    def add_links(self, source: str, links: Iterable[Link]) -> None:
        for link in links:
            if link.url not in self._met and not link.malformed:
                self._add(Errand(link.url, link.kind in PAGE_KINDS and not is_file(link.url)), source)

    def add_redirect(self, errand: Errand, location: str) -> None:
        if errand.hops <= MAX_REDIRECTS:
            self._add(Errand(location, errand.for_page, errand.hops + 1))

    def refusal(self, url: str) -> State | None:
        """Why an address on the site may not be fetched, if it may not."""
        if acts(url) or is_excluded(url, self._site.exclude):
            return "skipped"
        return None if self._robots[origin_of(url)].allows(url) else "disallowed"

    def _add(self, errand: Errand, source: str | None = None) -> None:
        url = errand.url
        if url in self._met or not (errand.for_page or self._files):
            return
        self._met.add(url)
        if not self._crawl.owns(url):
            self.outside.add(url)
        elif refusal := self.refusal(url):
            self._crawl.visits[url] = Visit(url, refusal)
        elif source and errand.for_page and not self._traps.admits(url, source):
            self._crawl.visits[url] = Visit(url, "endless")
        else:
            self.queue.put_nowait(errand)
