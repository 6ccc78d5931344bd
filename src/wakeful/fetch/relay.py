"""The fallback fetcher that the owner configures: a fetch service or a proxy."""

from collections.abc import Collection, Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from http import HTTPStatus
from typing import Self
from urllib.parse import quote

import aiohttp
from yarl import URL

from wakeful.fetch.client import Credentials, Fetcher, FetchError, Prepare, Response
from wakeful.fetch.failures import explain
from wakeful.fetch.guard import require_public

_SHORTEST_KEY = 8


class Relay:
    """The service or proxy may be private, since the owner named it. What is asked of it may not."""

    def __init__(self, service: str | None, proxy: str | None) -> None:
        self._service = _ServiceFetcher(service) if service else None
        self._proxy = _ProxyFetcher(proxy) if proxy else None
        self._fetchers = AsyncExitStack()

    async def __aenter__(self) -> Self:
        for fetcher in filter(None, (self._service, self._proxy)):
            await self._fetchers.enter_async_context(fetcher)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._fetchers.aclose()

    def can_carry(self, credentials: Credentials | None) -> bool:
        """A service is never given credentials, and without them it would see another page."""
        return credentials is None or self._proxy is not None

    async def get(
        self,
        url: str,
        allow_private: Collection[str],
        credentials: Credentials | None,
        *,
        prepare: Prepare | None = None,
    ) -> Response:
        fetcher: Fetcher
        if self._proxy and (credentials or not self._service):
            fetcher = self._proxy.using(allow_private, credentials)
        else:
            assert self._service, "Neither a service nor a proxy is set."
            fetcher = self._service.using(allow_private, None)
        try:
            # The certificate that was seen may be the relay's own.
            return replace(await fetcher.get(url, prepare=prepare), certificate=None)
        except FetchError as error:
            # aiohttp's errors quote the address that was asked for, key and all.
            error.__cause__ = error.__context__ = None
            raise


class _ServiceFetcher(Fetcher):
    """A redirect that the service passes on is the page's, and is followed through the service."""

    def __init__(self, template: str) -> None:
        super().__init__()
        self._template = template

    async def _open(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> aiohttp.ClientResponse:
        await require_public(url, self._allow_private)
        address = URL(self._template.replace("{url}", quote(url, safe="")), encoded=True)
        try:
            answer = await self._trusted.request(method, address, headers=headers, allow_redirects=False)
        except aiohttp.ClientError as error:
            raise _blame("fetch service", address, error, url) from None
        if self._is_own(answer.headers.get("Location", "")):
            answer.close()
            words = "The fetch service has moved. Set WAKEFUL_FETCH_SERVICE to its new address."
            raise FetchError(words, "answer", url)
        return answer

    def _is_own(self, location: str) -> bool:
        """Taken for the page's new address, such a redirect would show the key to whoever reads it."""
        service = URL(self._template)
        parts = (*service.query.values(), *service.parts)
        keys = [part for part in parts if len(part) >= _SHORTEST_KEY and "{url}" not in part]
        target = URL(location)
        is_same_host = (target.host, target.explicit_port) == (service.host, service.explicit_port)
        return is_same_host or any(key in target.query.values() or key in target.parts for key in keys)


class _ProxyFetcher(Fetcher):
    def __init__(self, proxy: str) -> None:
        super().__init__()
        self._proxy = URL(proxy)

    async def _open(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> aiohttp.ClientResponse:
        await require_public(url, self._allow_private)
        try:
            answer = await self._trusted.request(
                method, URL(url, encoded=True), headers=headers, proxy=self._proxy, allow_redirects=False
            )
        except aiohttp.ClientHttpProxyError as error:
            raise _declined(error.status, url) from None
        except aiohttp.ClientConnectorError as error:
            if (error.host, error.port) == (self._proxy.raw_host, self._proxy.port):
                raise _blame("proxy", self._proxy, error, url) from None
            raise
        if answer.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            answer.close()
            raise _declined(answer.status, url)
        return answer


def _blame(relay: str, address: URL, error: Exception, url: str) -> FetchError:
    failure = explain(error, str(address.origin()))
    return FetchError(f"The {relay} failed: {failure}", failure.cause, url)


def _declined(status: int, url: str) -> FetchError:
    words = f"The proxy declined with status {status}. Check the name and password in WAKEFUL_FETCH_PROXY."
    return FetchError(words, "connection", url)
