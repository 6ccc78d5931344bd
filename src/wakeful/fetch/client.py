"""The one HTTP client for addresses that Wakeful does not control."""

import asyncio
import os
import ssl
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

import aiohttp
from aiohttp.connector import Connection
from multidict import CIMultiDict
from yarl import URL

from wakeful.fetch.encodings import ACCEPTED, Damaged, decoded
from wakeful.fetch.failures import FetchError, explain, not_an_address, too_large, too_many_redirects
from wakeful.fetch.guard import is_allowed, public_socket
from wakeful.fetch.responses import Certificate, Response, is_html
from wakeful.fetch.urls import origin_of, resolve_if_valid

__all__ = ["MAX_REDIRECTS", "USER_AGENT", "Credentials", "FetchError", "Fetcher", "Response"]

USER_AGENT = "Mozilla/5.0 (compatible; Wakeful/0.1)"
MAX_BYTES = 10_000_000
MAX_REDIRECTS = 10
_HEADERS = {"User-Agent": USER_AGENT, "Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
# Content security policies outgrow aiohttp's 8 KB.
_MAX_HEADER_BYTES = 65_536
# aiohttp does not count idle connections. At its 15 seconds, a sweep of many hosts runs out of sockets.
_IDLE_SECONDS = 2

MayFollow = Callable[[str], bool]
Prepare = Callable[[str], Awaitable[Mapping[str, str]]]
"""Awaited before each request, redirects included, and outside the time limit. It gives extra headers."""


@dataclass(frozen=True)
class Credentials:
    """Headers for one origin. Once a redirect has left that origin, they are not sent again."""

    origin: str
    headers: Mapping[str, str] = field(repr=False)


class Fetcher:
    """Refuses private addresses, and limits each answer's size and time. No cookie outlives a request."""

    def __init__(
        self,
        allow_private: Collection[str] = (),
        credentials: Credentials | None = None,
        *,
        seconds: float = 30,
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self._allow_private = allow_private
        self._credentials = credentials
        self._seconds = seconds
        self._max_bytes = max_bytes

    async def __aenter__(self) -> Self:
        # A socket factory sees addresses and not names, so allowed hosts get a pool of their own.
        self._guarded = _session(public_socket)
        self._trusted = _session(None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(self._guarded.close(), self._trusted.close())

    def using(self, allow_private: Collection[str], credentials: Credentials | None) -> Self:
        """The same open connections, for someone with other rights."""
        view = copy(self)
        view._allow_private, view._credentials = allow_private, credentials
        return view

    async def get(
        self,
        url: str,
        may_follow: MayFollow | None = None,
        *,
        html_only: bool = False,
        prepare: Prepare | None = None,
    ) -> Response:
        """The answer, whatever its status. A redirect that `may_follow` declines is itself the answer.

        With `html_only`, any other kind of body is left unread, so a download costs only its headers.
        """
        return await self._follow("GET", url, may_follow, html_only, prepare)

    async def head(self, url: str, may_follow: MayFollow | None = None) -> Response:
        return await self._follow("HEAD", url, may_follow, html_only=False, prepare=None)

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: bytes | None) -> Response:
        """One request just as it is given, with no credentials added and no redirect followed."""
        return await self._request(method, url, headers, body, html_only=False, seconds=self._seconds)

    async def _follow(
        self, method: str, url: str, may_follow: MayFollow | None, html_only: bool, prepare: Prepare | None
    ) -> Response:
        hop = resolve_if_valid(url, url)
        if hop is None:
            raise not_an_address(url)
        credentials, seconds_left = self._credentials, self._seconds
        # Some sites set a cookie, and redirect to the same address to see it come back.
        cookies, visited = _ChainCookies(), set[tuple[str, str]]()
        while (hop, cookies.header_for(hop)) not in visited and len(visited) <= MAX_REDIRECTS:
            visited.add((hop, cookie := cookies.header_for(hop)))
            if credentials and origin_of(credentials.origin) != origin_of(hop):
                credentials = None
            headers = CIMultiDict(await prepare(hop) if prepare else {})
            headers.update(credentials.headers if credentials else {})
            if cookie:
                headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), cookie]))
            started = time.monotonic()
            response = await self._request(method, hop, headers, None, html_only, seconds_left)
            seconds_left -= time.monotonic() - started
            if response.location is None or (may_follow and not may_follow(response.location)):
                return response
            cookies.learn(response)
            hop = response.location
        raise too_many_redirects(url, MAX_REDIRECTS)

    async def _request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        sent: bytes | None,
        html_only: bool,
        seconds: float,
    ) -> Response:
        started = time.monotonic()
        try:
            async with asyncio.timeout(seconds), await self._open(method, url, headers, sent) as answer:
                assert isinstance(answer, _CertifiedResponse)
                waited = time.monotonic() - started
                body = b"" if html_only and not is_html(answer.headers) else await self._read(answer, url)
                return Response(url, answer.status, answer.headers.copy(), body, waited, answer.certificate)
        except (aiohttp.ClientError, OSError, ValueError, Damaged) as error:
            raise explain(error, url) from error

    async def _open(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> aiohttp.ClientResponse:
        address = URL(url, encoded=True)
        session = self._trusted if is_allowed(address, self._allow_private) else self._guarded
        return await session.request(method, address, headers=headers, data=body, allow_redirects=False)

    async def _read(self, answer: aiohttp.ClientResponse, url: str) -> bytes:
        chunks, size = [], 0
        while chunk := await answer.content.readany():
            size += len(chunk)
            if size > self._max_bytes:
                raise too_large(url, self._max_bytes)
            chunks.append(chunk)
        body = decoded(b"".join(chunks), answer.headers.get("Content-Encoding", ""), self._max_bytes)
        if len(body) > self._max_bytes:
            raise too_large(url, self._max_bytes)
        return body


class _ChainCookies:
    """Those that the redirects of one request set."""

    _jar: aiohttp.CookieJar | None = None

    def learn(self, response: Response) -> None:
        if given := [value for name, value in response.headers.items() if name.lower() == "set-cookie"]:
            if self._jar is None:
                self._jar = aiohttp.CookieJar(unsafe=True)
            self._jar.update_cookies_from_headers(given, URL(response.url, encoded=True))

    def header_for(self, url: str) -> str:
        fitting = self._jar.filter_cookies(URL(url, encoded=True)).values() if self._jar else ()
        return "; ".join(f"{cookie.key}={cookie.coded_value}" for cookie in fitting)


class _CertifiedResponse(aiohttp.ClientResponse):
    """Notes the certificate at the start, since a short answer gives its connection back at once."""

    certificate: Certificate | None = None

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        if connection.transport and (peer := connection.transport.get_extra_info("peercert")):
            times = (ssl.cert_time_to_seconds(peer[key]) for key in ("notBefore", "notAfter"))
            self.certificate = Certificate(*(datetime.fromtimestamp(seconds, UTC) for seconds in times))
        return await super().start(connection)


@lru_cache(maxsize=1)
def _tls(authorities: str | None) -> ssl.SSLContext:
    """Reading the authorities is slow, so it is done once. OpenSSL finds `SSL_CERT_FILE` by itself."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    return context


def _session(socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
    tls = _tls(os.environ.get("SSL_CERT_FILE"))
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            socket_factory=socket_factory, ssl=tls, keepalive_timeout=_IDLE_SECONDS
        ),
        headers=_HEADERS | {"Accept-Encoding": ACCEPTED},
        auto_decompress=False,
        cookie_jar=aiohttp.DummyCookieJar(),
        response_class=_CertifiedResponse,
        timeout=aiohttp.ClientTimeout(),
        max_field_size=_MAX_HEADER_BYTES,
        max_line_size=_MAX_HEADER_BYTES,
    )
