"""What each host allows, and how often it is asked."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from wakeful.fetch.client import Fetcher, FetchError, Response
from wakeful.fetch.pacing import retry_after
from wakeful.fetch.robots import Robots, read_robots
from wakeful.fetch.urls import host_of, origin_of
from wakeful.store.database import Clock
from wakeful.watcher.results import Failure

ROBOTS_LIFE = timedelta(hours=24)
# Past these, a site's wish would silence watches without a word: its own page, and those beside it.
LONGEST_REST = timedelta(days=1)
LONGEST_REST_OF_A_HOST = timedelta(hours=6)
# A longer Crawl-delay is kept between checks, by `is_resting`, and not by a check that sleeps.
_LONGEST_SLEEP = 60
_WORTH_WAITING = 5


@dataclass
class _Host:
    next_turn: float = 0
    rests_until: datetime | None = None
    robots: dict[str, tuple[Robots, datetime]] = field(default_factory=dict)
    """By origin, with when it was read."""
    reading_robots: asyncio.Lock = field(default_factory=asyncio.Lock)


class Manners:
    def __init__(self, delay: float, clock: Clock) -> None:
        self._delay = delay
        self._clock = clock
        self._hosts: dict[str, _Host] = {}

    async def ask_leave(self, fetcher: Fetcher, url: str, *, by_hand: bool) -> None:
        """Raises `Failure` if robots.txt keeps us from `url`."""
        host, origin = self._host(url), origin_of(url)
        async with host.reading_robots:
            known, read_at = host.robots.get(origin, (None, self._clock()))
            # A person who checks again may just have had the rule lifted.
            if known is None or self._clock() - read_at >= ROBOTS_LIFE or (by_hand and not known.allows(url)):
                known = await self._read_robots(fetcher, origin, known)
                host.robots[origin] = known, self._clock()
        if not known.allows(url):
            raise Failure("disallowed", f"The robots.txt of {host_of(url)} forbids fetching {url}")

    async def take_turn(self, url: str) -> None:
        host, now = self._host(url), time.monotonic()
        delay = max([self._delay, *(robots.delay for robots, _ in host.robots.values())])
        wait = min(max(0, host.next_turn - now), _LONGEST_SLEEP)
        host.next_turn = now + wait + min(delay, LONGEST_REST.total_seconds())
        if wait:
            await asyncio.sleep(wait)

    def heed(self, response: Response) -> None:
        if until := rest_asked_by(response, self._clock()):
            self._host(response.url).rests_until = min(until, self._clock() + LONGEST_REST_OF_A_HOST)

    def is_resting(self, name: str) -> bool:
        """Whether the host has asked for a longer pause than a worker should sit out."""
        host = self._hosts.get(name)
        if host is None:
            return False
        is_asked = host.rests_until is not None and host.rests_until > self._clock()
        return is_asked or host.next_turn - time.monotonic() > _WORTH_WAITING

    async def forget_idle_hosts(self) -> None:
        stale = self._clock() - ROBOTS_LIFE
        self._hosts = {
            name: host
            for name, host in self._hosts.items()
            if host.reading_robots.locked()
            or self.is_resting(name)
            or any(read_at > stale for _, read_at in host.robots.values())
        }

    def _host(self, url: str) -> _Host:
        return self._hosts.get(host_of(url)) or self._hosts.setdefault(host_of(url), _Host())

    async def _read_robots(self, fetcher: Fetcher, origin: str, stale: Robots | None) -> Robots:
        url = f"{origin}/robots.txt"
        await self.take_turn(url)
        try:
            response = await fetcher.get(url)
        except FetchError as error:
            if error.cause in ("redirects", "size"):
                return stale or Robots()
            raise
        self.heed(response)
        if response.is_refusal:
            return stale or Robots()
        if robots := read_robots(response) or stale:
            return robots
        reason = f"{url} answered {response.status}, and until it works nothing there may be fetched."
        raise Failure("error", reason, response)


def rest_asked_by(response: Response, now: datetime) -> datetime | None:
    if response.status not in (429, 503):
        return None
    seconds = retry_after(response.headers.get("Retry-After", ""), now)
    return now + timedelta(seconds=min(seconds, LONGEST_REST.total_seconds())) if seconds else None
