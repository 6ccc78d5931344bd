"""The few more requests that a check may make after the crawl, with the crawl's manners."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

from wakeful.checks.asking import Answer, ask_patiently, may_pass, stay, visit_of
from wakeful.checks.bounds import acts
from wakeful.checks.visits import Crawl, State, Visit
from wakeful.fetch.client import MAX_REDIRECTS, Fetcher
from wakeful.fetch.pacing import Pace

MAX_VISITS = 500


class Prober:
    def __init__(
        self,
        fetcher: Fetcher,
        pace: Pace,
        crawl: Crawl,
        refusal: Callable[[str], State | None],
        external: bool,
    ) -> None:
        self._fetcher = fetcher
        self._pace = pace
        self._crawl = crawl
        self._refusal = refusal
        self._external = external

    async def get(self, url: str, *, html_only: bool = False) -> Answer | None:
        """None for an address that the crawl may not fetch. No redirect is followed."""
        if self._refusal(url) if self._crawl.owns(url) else acts(url) or not self._external:
            return None
        request = partial(self._fetcher.get, url, stay, html_only=html_only)
        return await ask_patiently(self._pace, request, may_pass)

    async def landings(self, urls: Iterable[str]) -> dict[str, Visit]:
        """Where each address ends up. What the crawl has not met is tried, up to a limit."""
        wanted = list(dict.fromkeys(urls))
        # The crawl's own visits stay as they are, so that no check's result depends on which others ran.
        tried: dict[str, Visit] = {}
        unmet = [url for url in wanted if self._crawl.landing(url).state == "skipped"][:MAX_VISITS]
        await asyncio.gather(*(self._follow(url, tried) for url in unmet))
        return {url: self._crawl.landing(url, tried) for url in wanted}

    async def _follow(self, url: str | None, tried: dict[str, Visit]) -> None:
        for _ in range(MAX_REDIRECTS + 1):
            if url is None or url in tried:
                return
            visit = self._crawl.visits.get(url)
            if visit is None and (answer := await self.get(url, html_only=True)):
                visit = tried[url] = visit_of(url, answer)
            url = visit.location if visit else None
