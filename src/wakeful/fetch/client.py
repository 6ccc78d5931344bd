"""The one HTTP client for addresses that Wakeful does not control."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

from wakeful.fetch.failures import FetchError, explain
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

MayFollow = Callable[[str], bool]
Prepare = Callable[[str], Awaitable[Mapping[str, str]]]
"""Awaited before each request, redirects included, and outside the time limit. It gives extra headers."""


@dataclass(frozen=True)
class Credentials:
    """Headers for one origin. Once a redirect has left that origin, they are not sent again."""

    origin: str
    headers: Mapping[str, str] = field(repr=False)


class Fetcher:
    """Refuses private addresses, and limits the size and time of every answer. It keeps no cookies."""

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
        self._guarded = _session(aiohttp.TCPConnector(socket_factory=public_socket))
        self._trusted = _session(aiohttp.TCPConnector())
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

    async def _follow(
        self, method: str, url: str, may_follow: MayFollow | None, html_only: bool, prepare: Prepare | None
    ) -> Response:
        hop = resolve_if_valid(url, url)
        if hop is None:
            raise FetchError(
                f"{url!r} is not a web address. Write it like https://example.com.", "address", url
            )
        credentials, seconds_left, visited = self._credentials, self._seconds, set[str]()
        while hop not in visited and len(visited) <= MAX_REDIRECTS:
            visited.add(hop)
            if credentials and origin_of(credentials.origin) != origin_of(hop):
                credentials = None
            headers = {
                **(await prepare(hop) if prepare else {}),
                **(credentials.headers if credentials else {}),
            }
            started = time.monotonic()
            try:
                async with asyncio.timeout(seconds_left):
                    response = await self._request(method, hop, headers, html_only)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                raise explain(error, hop) from error
            seconds_left -= time.monotonic() - started
            if response.location is None or (may_follow and not may_follow(response.location)):
                return response
            hop = response.location
        raise FetchError(f"{url} redirects in a loop, or more than {MAX_REDIRECTS} times.", "redirects", url)

    async def _request(self, method: str, url: str, headers: Mapping[str, str], html_only: bool) -> Response:
        address = URL(url, encoded=True)
        session = self._trusted if is_allowed(address, self._allow_private) else self._guarded
        started = time.monotonic()
        async with session.request(method, address, headers=headers, allow_redirects=False) as answer:
            assert isinstance(answer, _CertifiedResponse)
            seconds = time.monotonic() - started
            body = b"" if html_only and not is_html(answer.headers) else await self._read(answer, url)
            return Response(url, answer.status, answer.headers.copy(), body, seconds, answer.certificate)

    async def _read(self, answer: aiohttp.ClientResponse, url: str) -> bytes:
        chunks, size = [], 0
        while chunk := await answer.content.readany():
            size += len(chunk)
            if size > self._max_bytes:
                raise FetchError(f"{url} is larger than the limit of {self._max_bytes:,} bytes.", "size", url)
            chunks.append(chunk)
        return b"".join(chunks)


class _CertifiedResponse(aiohttp.ClientResponse):
    """Notes the certificate at the start, since a short answer gives its connection back at once."""

    certificate: Certificate | None = None

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        if connection.transport and (peer := connection.transport.get_extra_info("peercert")):
            times = (ssl.cert_time_to_seconds(peer[key]) for key in ("notBefore", "notAfter"))
            self.certificate = Certificate(*(datetime.fromtimestamp(seconds, UTC) for seconds in times))
        return await super().start(connection)


def _session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        headers=_HEADERS,
        cookie_jar=aiohttp.DummyCookieJar(),
        response_class=_CertifiedResponse,
        timeout=aiohttp.ClientTimeout(),
        max_field_size=_MAX_HEADER_BYTES,
        max_line_size=_MAX_HEADER_BYTES,
    )
