"""The requests of one check: plain, in the browser, or through the owner's relay."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from wakeful.fetch.browser import Browser
from wakeful.fetch.client import Credentials, Fetcher, FetchError, Response
from wakeful.fetch.network import require_network
from wakeful.fetch.relay import Relay
from wakeful.fetch.urls import origin_of
from wakeful.fetch.validators import Validators
from wakeful.watcher.manners import Manners
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.redirects import is_a_way_out, is_same_page
from wakeful.watcher.results import Failure

Way = Callable[[str, Validators], Awaitable[Response]]


@dataclass(frozen=True)
class Ways:
    """The ways to a page, which all checks share."""

    fetcher: Fetcher
    browser: Browser
    relay: Relay | None
    manners: Manners
    allow_private: frozenset[str]


class Visit:
    """Each way gives a good answer, or a 304 to a condition. Anything else is a `Failure`."""

    def __init__(self, ways: Ways, spec: Spec, allowed_host: str | None, *, by_hand: bool) -> None:
        self.spec = spec
        self._ways = ways
        self._by_hand = by_hand
        self._allowed = ways.allow_private | ({allowed_host} if allowed_host else set())
        self._credentials = _credentials(spec)

    @property
    def can_be_relayed(self) -> bool:
        return self._ways.relay is not None and self._ways.relay.can_carry(self._credentials)

    async def plain(self, url: str, known: Validators) -> Response:
        fetcher = self._ways.fetcher.using(self._allowed, self._credentials)
        prepare = partial(self._prepare, url, known)
        return await self._judged(url, known, partial(fetcher.get, url, prepare=prepare))

    async def rendered(self, url: str, _known: Validators) -> Response:
        """Raises `NoBrowser`."""

        async def may_follow(hop: str) -> bool:
            await self._prepare(url, {}, hop)
            return True

        async def render() -> Response:
            await self._prepare(url, {}, url)
            return await self._ways.browser.render(
                url, self._allowed, self._credentials, wait_for=_awaited(self.spec), may_follow=may_follow
            )

        return await self._judged(url, {}, render)

    async def relayed(self, url: str, _known: Validators) -> Response:
        assert self._ways.relay
        prepare = partial(self._prepare, url, {})
        get = partial(self._ways.relay.get, url, self._allowed, self._credentials, prepare=prepare)
        return await self._judged(url, {}, get)

    async def ask_leave(self, url: str) -> None:
        """Raises `Failure` or `FetchError`."""
        fetcher = self._ways.fetcher.using(self._allowed, None)
        await self._ways.manners.ask_leave(fetcher, url, by_hand=self._by_hand)

    async def _prepare(self, asked: str, known: Validators, hop: str) -> Mapping[str, str]:
        try:
            await self.ask_leave(hop)
        except Failure as failure:
            # Sites keep robots from their login page, and that is not the news.
            if failure.result == "disallowed" and not is_same_page(asked, hop):
                raise moved_to(hop) from None
            raise
        await self._ways.manners.take_turn(hop)
        return known[hop].conditions if hop in known else {}

    async def _judged(
        self, url: str, known: Validators, request: Callable[[], Awaitable[Response]]
    ) -> Response:
        try:
            response = await request()
        except FetchError as error:
            if error.cause in ("dns", "connection", "timeout"):
                require_network(url)
            raise Failure("error", str(error)) from None
        self._ways.manners.heed(response)
        if response.status == 304 and response.url in known:
            return response
        if failure := failure_in(response, url):
            raise failure
        return response


def failure_in(response: Response, asked: str) -> Failure | None:
    if response.is_challenge:
        return Failure("blocked", "The site answered with a test for robots in place of the page.", response)
    if is_a_way_out(asked, response.url):
        return moved_to(response.url)
    if response.ok:
        return None
    phrase = next((f" {status.phrase}" for status in HTTPStatus if status == response.status), "")
    reason = f"The site answered {response.status}{phrase}."
    if response.is_refusal:
        return Failure("blocked", reason, response)
    return Failure("gone" if response.status in (404, 410) else "error", reason, response)


def moved_to(url: str) -> Failure:
    return Failure("moved", f"The address leads to a different page, {url}")


def _credentials(spec: Spec) -> Credentials | None:
    cookie = "; ".join(f"{name}={value}" for name, value in spec.cookies.items())
    headers = {**spec.headers, **({"Cookie": cookie} if cookie else {})}
    return Credentials(origin_of(spec.url), headers) if headers else None


def _awaited(spec: Spec) -> str | None:
    """The element whose coming shows that the page's scripts have done their work."""
    selectors = [*(rows.each for rows in spec.extract.values() if not isinstance(rows, str)), spec.select]
    return next((one for one in selectors if one and not one.startswith("$")), None)
