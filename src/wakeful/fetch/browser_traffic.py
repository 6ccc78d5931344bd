"""Answers a page's requests with our own guarded client, since Chromium has no network.

This speaks the DevTools protocol, because Playwright's routes never see a request that was redirected.
"""

import asyncio
import re
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from multidict import CIMultiDict
from playwright.async_api import CDPSession, Error

from wakeful.fetch.browser_settling import Loading
from wakeful.fetch.client import MAX_REDIRECTS, Credentials, Fetcher, FetchError, Response
from wakeful.fetch.failures import not_an_address, too_many_redirects
from wakeful.fetch.responses import is_html
from wakeful.fetch.urls import origin_of, resolve_if_valid

MAX_REQUESTS = 500
MAX_PAGE_BYTES = 50_000_000
_REQUESTS_AT_ONCE = 12
_RESOURCE_SECONDS = 10
# Chromium calls a worker's script "Other", as it does the site's icon.
_NEEDED = frozenset({"Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"})
# Bodies arrive whole and unpacked, and nothing is saved as a download.
_NOT_PASSED_ON = frozenset({"content-encoding", "content-length", "transfer-encoding", "content-disposition"})
# Chromium adds these in its network layer, which requests never reach.
_NAVIGATION = {"Sec-Fetch-Dest": "document", "Sec-Fetch-Mode": "navigate"}
_SHOWN_TYPES = re.compile(r"text/|json|xml|pdf", re.IGNORECASE)

Event = dict[str, Any]
MayFollow = Callable[[str], Awaitable[bool]]


class Traffic:
    """The requests of one visit, which starts at `url`."""

    def __init__(
        self,
        session: CDPSession,
        fetcher: Fetcher,
        url: str,
        credentials: Credentials | None,
        may_follow: MayFollow,
        may_load: Callable[[str], bool],
    ) -> None:
        self.frame = ""
        """The id of the main frame."""
        self.document: Response | None = None
        """What the main frame shows."""
        self.ending: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        """Set when the visit ends without a page to show: with a failure, a file or a challenge."""
        self.loading = Loading()
        self._session, self._fetcher, self._credentials = session, fetcher, credentials
        self._may_follow, self._may_load = may_follow, may_load
        self._url = url
        self._hops: list[Response] = []
        self._strayed: set[str] = set()
        self._requests = self._bytes = 0
        self._slots = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self._navigation: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_navigating(self) -> bool:
        return self._navigation is not None and not self._navigation.done()

    async def start(self) -> None:
        self.frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._on_request)
        self._session.on("Page.frameNavigated", self._on_arrival)
        await self._session.send("Page.enable")
        await self._session.send("Fetch.enable")

    async def stop(self) -> None:
        self.ending.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def end(self, outcome: Response | Exception) -> None:
        if self.ending.done():
            return
        if isinstance(outcome, Response):
            self.ending.set_result(outcome)
        else:
            self.ending.set_exception(outcome)

    def _on_request(self, event: Event) -> None:
        if self.ending.done():
            return
        is_main = event["resourceType"] == "Document" and event["frameId"] == self.frame
        task = asyncio.create_task(self._answer(event, self._navigate if is_main else self._load))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if is_main:
            # A page goes only to the last address that it names.
            if self._navigation:
                self._navigation.cancel()
            self._navigation = task

    def _on_arrival(self, event: Event) -> None:
        if event["frame"]["id"] == self.frame and self._hops:
            self.document = self._hops[-1]
            if "unreachableUrl" in event["frame"]:
                self.end(self.document)

    async def _answer(self, event: Event, fetch: Callable[[Event], Awaitable[Response | None]]) -> None:
        try:
            response = await fetch(event)
        except Exception as error:
            self.end(error)
            return
        if response is None or not await self._fulfil(event, response):
            # The page may have withdrawn the request.
            with suppress(Error):
                refusal = {"requestId": event["requestId"], "errorReason": "Aborted"}
                await self._session.send("Fetch.failRequest", refusal)

    async def _navigate(self, event: Event) -> Response | None:
        url = _address(event)
        if len(self._hops) > MAX_REDIRECTS:
            raise too_many_redirects(self._url, MAX_REDIRECTS)
        if self._hops and url != self._hops[-1].url and not await self._may_follow(url):
            if self._hops[-1].location:
                self.end(self._hops[-1])
            return None
        if self._credentials and origin_of(self._credentials.origin) != origin_of(url):
            self._credentials = None
        response = await self._fetch(event, _NAVIGATION)
        if self.document and _is_download(response):
            return None
        self._hops.append(response)
        if response.location or _is_page(response):
            return response
        self.end(response)
        return None

    async def _load(self, event: Event) -> Response | None:
        """A part of the page, which does without whatever cannot be had."""
        request = event["request"]
        is_icon = event["resourceType"] == "Other" and request["headers"].get("Accept", "").startswith(
            "image/"
        )
        if event["resourceType"] not in _NEEDED or is_icon or self._requests >= MAX_REQUESTS:
            return None
        self._requests += 1
        with self.loading.of(request["url"]), suppress(FetchError, TimeoutError):
            async with self._slots, asyncio.timeout(_RESOURCE_SECONDS):
                if self._bytes <= MAX_PAGE_BYTES and self._may_load(_address(event)):
                    response = await self._fetch(event, {})
                    self._bytes += len(response.body)
                    return response
        return None

    async def _fetch(self, event: Event, extra: dict[str, str]) -> Response:
        request, url = event["request"], _address(event)
        headers = CIMultiDict[str]({**request["headers"], **extra})
        if credentials := self._credentials_for(event, url):
            cookies = headers.popall("Cookie", [])
            headers.update(credentials.headers)
            if cookies:
                headers["Cookie"] = "; ".join([*headers.getall("Cookie", []), *cookies])
        body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
        return await self._fetcher.send(request["method"], url, headers, body or None)

    def _credentials_for(self, event: Event, url: str) -> Credentials | None:
        """Neither a frame nor a redirect from elsewhere may act in the owner's name."""
        if (
            self._credentials
            and origin_of(self._credentials.origin) == origin_of(url)
            and event["frameId"] == self.frame
            and event.get("redirectedRequestId") not in self._strayed
        ):
            return self._credentials
        self._strayed.add(event["requestId"])
        return None

    async def _fulfil(self, event: Event, response: Response) -> bool:
        """Whether Chromium took the answer. It refuses a status or a header that is not valid."""
        lines = (
            f"{name}: {value}"
            for name, value in response.headers.items()
            if name.lower() not in _NOT_PASSED_ON
        )
        answer = {
            "requestId": event["requestId"],
            "responseCode": response.status,
            "responsePhrase": "-",
            "binaryResponseHeaders": b64encode("\0".join(lines).encode(errors="surrogateescape")).decode(),
            "body": b64encode(response.body).decode(),
        }
        with suppress(Error):
            await self._session.send("Fetch.fulfillRequest", answer)
            return True
        return False


def _address(event: Event) -> str:
    asked = event["request"]["url"]
    if url := resolve_if_valid(asked, asked):
        return url
    raise not_an_address(asked)


def _is_page(response: Response) -> bool:
    """A challenge is not: to run its scripts would be to solve it."""
    has_page = bool(response.body) and is_html(response.headers) and not response.body.startswith(b"%PDF-")
    return has_page and not 300 <= response.status < 400 and not response.is_challenge


def _is_download(response: Response) -> bool:
    """Whether a browser that is sent here stays on the page that it shows."""
    return response.ok and (
        response.status == 204
        or response.headers.get("Content-Disposition", "").lower().startswith("attachment")
        or not _SHOWN_TYPES.search(response.headers.get("Content-Type", "text/html"))
    )
