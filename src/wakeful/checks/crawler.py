"""Walks a site through its links and sitemaps, and hands each page to the checks."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from wakeful.checks.asking import Answer, ask, ask_patiently, may_pass, stay, visit_of
from wakeful.checks.entrance import LET_IN, Blocked, Down, Entrance, knock
from wakeful.checks.frontier import Errand, Frontier
from wakeful.checks.pages import Anchors, Page, anchors_of
from wakeful.checks.probing import Prober
from wakeful.checks.progress import Progress
from wakeful.checks.reading import Reading
from wakeful.checks.rendering import Rendering
from wakeful.checks.site import Site
from wakeful.checks.traps import Traps
from wakeful.checks.visits import Crawl
from wakeful.fetch.client import Fetcher
from wakeful.fetch.pacing import CONNECTIONS, Pace, says_come_back_later
from wakeful.fetch.responses import Response, is_html
from wakeful.fetch.sitemaps import read_sitemap
from wakeful.fetch.urls import origin_of, resolve_if_valid
from wakeful.prose import counted

T = TypeVar("T")

_MAX_SITEMAPS = 50
# Files, redirects and missing pages do not count as pages, yet they too must end.
_REQUESTS_PER_PAGE = 25
_LEAST_REQUESTS = 5000
_TROUBLES_IN_A_ROW = 10
_LEAST_REFUSALS = 5
# Above this, parsing would hold up the event loop for longer than a thread costs.
_LARGE_BYTES = 250_000


class Crawler:
    def __init__(
        self,
        fetcher: Fetcher,
        site: Site,
        entrance: Entrance,
        traps: Traps,
        progress: Progress,
        reading: Reading,
        rendering: Rendering,
        files: bool,
    ) -> None:
        home = entrance.home
        self._robots = entrance.robots[origin_of(home.url)]
        self._crawl = Crawl(
            home.url,
            frozenset(entrance.robots),
            datetime.now(UTC),
            entrance.folder,
            self._robots,
            home.certificate,
        )
        self._crawl.visits.update((visit.url, visit) for visit in entrance.redirects)
        self.frontier = Frontier(site, self._crawl, entrance.robots, traps, files)
        self._fetcher = fetcher
        self._site = site
        self._entrance = entrance
        self._progress = progress
        self._reading = reading
        self._rendering = rendering
        self._pace = Pace(delay=self._robots.delay)
        self._pages_left = site.max_pages
        self._requests_left = max(_LEAST_REQUESTS, _REQUESTS_PER_PAGE * site.max_pages)
        self._under_way = 0
        self._troubles = 0

    async def run(self, known: Iterable[str]) -> Crawl:
        """Raises `Down` or `Blocked` if the site stops letting the crawl in."""
        # Known pages go first, so that a capped crawl covers the same pages each time.
        self.frontier.add_known(url for url in known if url.startswith(self._entrance.folder))
        await self._record(Errand(self._crawl.home, for_page=True), self._entrance.home)
        await self._read_sitemaps()
        try:
            async with asyncio.TaskGroup() as group:
                workers = [group.create_task(self._work()) for _ in range(CONNECTIONS)]
                await self.frontier.queue.join()
                for worker in workers:
                    worker.cancel()
        except* (Down, Blocked) as stopped:
            raise stopped.exceptions[0] from None
        if self._troubles:
            await self._knock()
        _require_most_pages(self._crawl)
        return self._crawl

    def prober(self) -> Prober:
        return Prober(self._fetcher, self._pace, self._crawl, self.frontier.refusal, self._site.external)

    async def _read_sitemaps(self) -> None:
        home = self._crawl.home
        declared = (resolve_if_valid(home, url) for url in self._robots.sitemaps)
        usual = (f"{self._entrance.folder}sitemap.xml", f"{origin_of(home)}/sitemap.xml")
        sitemaps = list(dict.fromkeys([url for url in declared if url and self._may_read(url)] or usual))
        room = self._site.max_pages
        for position, url in enumerate(sitemaps):
            if position == _MAX_SITEMAPS or room < 0:
                break
            if not self._may_read(url):
                continue
            answer = await ask(self._pace, partial(self._fetcher.get, url, self._may_read))
            self._crawl.sitemaps[url] = answer
            if isinstance(answer, Response) and answer.ok:
                sitemap = await asyncio.to_thread(read_sitemap, answer)
                sitemaps += [more for more in sitemap.sitemaps[:_MAX_SITEMAPS] if more not in sitemaps]
                pages = [page for page in sitemap.pages if page.startswith(self._entrance.folder)]
                # One more than fits, so that the crawl finds out that it is capped.
                self.frontier.add_listed(pages[: self._site.max_pages + 1])
                room -= len(pages)

    def _may_read(self, url: str) -> bool:
        """A sitemap may be kept on another host."""
        return not self.frontier.refusal(url) if self._crawl.owns(url) else self._site.external

    async def _work(self) -> None:
        queue = self.frontier.queue
        while True:
            errand = await queue.get()
            if self._requests_left <= 0 or (errand.for_page and self._pages_left <= 0):
                self._crawl.capped = True
            else:
                self._requests_left -= 1
                self._under_way += 1
                await self._record(errand, await self._ask(errand))
                self._under_way -= 1
                self._progress.step(left=queue.qsize() + self._under_way)
            queue.task_done()

    async def _ask(self, errand: Errand) -> Answer:
        if not errand.for_page:
            answer = await ask(self._pace, partial(self._fetcher.head, errand.url, stay))
            # Many servers get HEAD wrong, so only its good news is believed.
            if isinstance(answer, Response) and answer.ok:
                return answer
        request = partial(self._fetcher.get, errand.url, stay, html_only=True)
        return await ask_patiently(self._pace, request, may_pass)

    async def _record(self, errand: Errand, answer: Answer) -> None:
        visit = visit_of(errand.url, answer)
        if isinstance(answer, Response) and answer.status == 429 and says_come_back_later(answer):
            raise Blocked(f"{errand.url} tells Wakeful to come back much later. {visit.words} {LET_IN}")
        if visit.location:
            self.frontier.add_redirect(errand, visit.location)
        elif (
            errand.for_page
            and visit.state == "ok"
            and isinstance(answer, Response)
            and is_html(answer.headers)
        ):
            visit = replace(visit, url=errand.url, anchors=await self._read(answer))
        self._crawl.visits[errand.url] = visit
        self._troubles = 0 if visit.is_settled else self._troubles + 1
        if self._troubles >= _TROUBLES_IN_A_ROW:
            await self._knock()

    async def _read(self, response: Response) -> Anchors:
        in_folder = response.url.startswith(self._entrance.folder)
        counts = in_folder and self._pages_left > 0
        self._pages_left -= counts
        self._crawl.capped |= in_folder and not counts
        page = Page(response)
        if not counts:
            return await _without_stalling(page, anchors_of)
        page = await self._rendering.shown(page)
        anchors, links = await _without_stalling(page, self._reading.read)
        self._crawl.pages[sys.intern(response.url)] = tuple(links)
        self.frontier.add_links(response.url, links)
        return anchors

    async def _knock(self) -> None:
        """The home page tells a few bad pages from a site that has gone down or begun to block."""
        self._troubles = 0
        await knock(self._fetcher, self._pace, self._crawl.home)


async def _without_stalling(page: Page, read: Callable[[Page], T]) -> T:
    return await asyncio.to_thread(read, page) if len(page.response.body) > _LARGE_BYTES else read(page)


def _require_most_pages(crawl: Crawl) -> None:
    """A cache can keep serving the home page while a firewall refuses the rest."""
    refused = [visit for visit in crawl.visits.values() if visit.state == "refused"]
    if len(refused) >= max(_LEAST_REFUSALS, 2 * len(crawl.pages)):
        raise Blocked(
            f"{crawl.home} gave Wakeful {counted(len(crawl.pages), 'page')} and refused {len(refused):,}, "
            f"such as {refused[0].url}. {refused[0].words} {LET_IN}"
        )
