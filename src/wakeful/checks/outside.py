"""Tries the links that leave the site, gently, since those servers belong to others."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from wakeful.checks.asking import Answer, ask, ask_patiently, visit_of
from wakeful.checks.bounds import acts
from wakeful.checks.pages import Page, anchors_of
from wakeful.checks.progress import Progress
from wakeful.checks.visits import Crawl, Visit
from wakeful.fetch.client import Fetcher
from wakeful.fetch.failures import FetchError
from wakeful.fetch.pacing import Pace, says_come_back_later
from wakeful.fetch.responses import Response, is_html
from wakeful.fetch.urls import origin_of

SECONDS = 10
_HOSTS_AT_ONCE = 12
_CONNECTIONS = 2
_MAX_PER_HOST = 500
_REBUFFS_IN_A_ROW = 8
_GIVEN_UP = "It was not tried, since the host kept refusing or failing, or asked for a long pause."
_NO_INTERNET = "No outside host answered, so this machine may have no way to the internet."


@dataclass
class _Host:
    urls: list[str]
    pace: Pace = field(default_factory=lambda: Pace(_CONNECTIONS, patience=SECONDS))
    answered: bool = False
    rebuffs: int = 0
    verdict: Visit | None = None
    """Once set, it stands for every link to the host that has not been tried."""


class Outside:
    def __init__(self, fetcher: Fetcher, crawl: Crawl, urls: Collection[str], progress: Progress) -> None:
        self._fetcher = fetcher
        self._crawl = crawl
        self._progress = progress
        self._with_fragments = {link.url for links in crawl.pages.values() for link in links if link.fragment}
        by_origin = defaultdict(list)
        for url in sorted(urls):
            if not acts(url):
                by_origin[origin_of(url)].append(url)
        self._hosts = [_Host(urls) for urls in sorted(by_origin.values(), key=len, reverse=True)]
        self._left = sum(len(host.urls) for host in self._hosts)

    async def run(self) -> None:
        """Add a visit for each link to the crawl."""
        # Two links to each of the most linked hosts show whether there is an internet to try the rest on.
        scouts = self._hosts[:_HOSTS_AT_ONCE]
        async with asyncio.TaskGroup() as group:
            for host in scouts:
                for url in {host.urls[0], host.urls[-1]}:
                    group.create_task(self._try_links(host, iter([url])))
        if not any(host.answered for host in scouts):
            self._crawl.visits.update(
                (url, Visit(url, "unclear", _NO_INTERNET)) for host in self._hosts for url in host.urls
            )
            return
        hosts = iter(self._hosts)
        async with asyncio.TaskGroup() as group:
            for _ in scouts:
                group.create_task(self._try_hosts(hosts))

    async def _try_hosts(self, hosts: Iterator[_Host]) -> None:
        for host in hosts:
            urls = (url for url in host.urls[:_MAX_PER_HOST] if url not in self._crawl.visits)
            async with asyncio.TaskGroup() as group:
                for _ in range(_CONNECTIONS):
                    group.create_task(self._try_links(host, urls))
            host.verdict = host.verdict or Visit(
                "", "unclear", f"Only {_MAX_PER_HOST} links to a host are tried."
            )
            await self._try_links(host, (url for url in host.urls if url not in self._crawl.visits))

    async def _try_links(self, host: _Host, urls: Iterator[str]) -> None:
        for url in urls:
            visit = host.verdict or await self._try(host, url)
            self._crawl.visits[url] = replace(visit, url=url, location=None)
            self._left -= 1
            self._progress.step(self._left)

    async def _try(self, host: _Host, url: str) -> Visit:
        answer = await self._ask(host, url)
        visit = visit_of(url, answer)
        host.answered |= isinstance(answer, Response)
        host.rebuffs = 0 if visit.is_settled else host.rebuffs + 1
        if visit.state == "unreachable" and host.answered:
            visit = replace(visit, state="unclear")
        if visit.state == "unreachable":
            host.verdict = visit
        elif host.rebuffs >= _REBUFFS_IN_A_ROW or _asks_for_a_pause(answer):
            host.verdict = Visit(url, "unclear", _GIVEN_UP)
        if isinstance(answer, Response) and visit.state == "ok" and answer.body and is_html(answer.headers):
            visit = replace(visit, anchors=await asyncio.to_thread(lambda: anchors_of(Page(answer))))
        return visit

    async def _ask(self, host: _Host, url: str) -> Answer:
        if url not in self._with_fragments:
            answer = await ask(host.pace, partial(self._fetcher.head, url, _is_harmless))
            if isinstance(answer, Response) and (answer.ok or _asks_for_a_pause(answer)):
                return answer
        request = partial(self._fetcher.get, url, _is_harmless, html_only=True)
        return await ask_patiently(host.pace, request, _must_fail_twice)


def _asks_for_a_pause(answer: Answer) -> bool:
    return isinstance(answer, Response) and says_come_back_later(answer, SECONDS)


def _is_harmless(url: str) -> bool:
    return not acts(url)


def _must_fail_twice(answer: Answer) -> bool:
    if isinstance(answer, FetchError):
        return answer.cause in ("dns", "connection")
    return answer.status in (404, 410)
