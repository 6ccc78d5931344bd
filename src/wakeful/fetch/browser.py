"""Pages as they are once their scripts have run."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from typing import Self

from wakeful.fetch.browser_pool import NoBrowser, Pool, playwright_error
from wakeful.fetch.client import Credentials, Fetcher, Response
from wakeful.fetch.failures import crashed, explain, not_an_address
from wakeful.fetch.urls import resolve_if_valid

__all__ = ["Browser", "NoBrowser"]


class Browser:
    """Starts nothing until the first page. It has the guard and the limits of `Fetcher`."""

    def __init__(self, program: str | None = None, *, seconds: float = 30) -> None:
        self._pool = Pool(program)
        self._seconds = seconds

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close()

    async def render(
        self,
        url: str,
        allow_private: Collection[str],
        credentials: Credentials | None = None,
        *,
        wait_for: str | None = None,
        may_follow: Callable[[str], Awaitable[bool]] | None = None,
        may_load: Callable[[str], bool] = lambda _: True,
    ) -> Response:
        """The page as UTF-8 HTML, with its real status. Any other kind of answer comes as it was sent.

        `may_follow` is asked, outside the time limit, before the page goes to another address. If it
        declines, a redirect is itself the answer, and a page that tried to leave by script stays.
        The page does without any part that `may_load` declines.
        """
        address = resolve_if_valid(url, url)
        if address is None:
            raise not_an_address(url)
        # Scripts may choose what to show by the fragment.
        start = address + "".join(url.partition("#")[1:])
        try:
            async with self._pool.page() as page, Fetcher(allow_private) as fetcher:
                # It imports Playwright.
                from wakeful.fetch.browser_visit import visit

                async with asyncio.timeout(self._seconds) as limit:
                    return await visit(
                        page, fetcher, start, credentials, wait_for, _untimed(may_follow, limit), may_load
                    )
        except TimeoutError as error:
            raise explain(error, address) from None
        except playwright_error() as error:
            raise crashed(address) from error


def _untimed(
    may_follow: Callable[[str], Awaitable[bool]] | None, limit: asyncio.Timeout
) -> Callable[[str], Awaitable[bool]]:
    turn, clock = asyncio.Lock(), asyncio.get_running_loop().time

    async def ask(url: str) -> bool:
        if may_follow is None:
            return True
        async with turn:
            left = (limit.when() or 0) - clock()
            limit.reschedule(None)
            try:
                return await may_follow(url)
            finally:
                limit.reschedule(clock() + left)

    return ask
