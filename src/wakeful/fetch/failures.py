"""Why a request got no answer, in words."""

import errno
import os
import socket
from typing import Literal
from urllib.parse import urlsplit

import aiohttp

from wakeful.errors import WakefulError
from wakeful.fetch.guard import PrivateAddress, private_words
from wakeful.fetch.urls import host_of

Cause = Literal["private", "dns", "connection", "tls", "timeout", "answer", "size", "redirects", "address"]


class FetchError(WakefulError):
    def __init__(self, message: str, cause: Cause, url: str) -> None:
        super().__init__(message)
        self.cause = cause
        self.url = url
        """The address that failed, which after a redirect is not the one that was asked for."""


def not_an_address(text: str) -> FetchError:
    return FetchError(f"{text!r} is not a web address. Write it like https://example.com.", "address", text)


def too_large(url: str, limit: int) -> FetchError:
    return FetchError(f"{url} is larger than the limit of {limit:,} bytes.", "size", url)


def too_many_redirects(url: str, limit: int) -> FetchError:
    return FetchError(f"{url} redirects in a loop, or more than {limit} times.", "redirects", url)


def crashed(url: str) -> FetchError:
    return FetchError(f"The browser crashed or gave up while it showed {host_of(url)}.", "answer", url)


def explain(error: Exception, url: str) -> FetchError:
    host = host_of(url)
    cause: Cause
    match error:
        case PrivateAddress() | aiohttp.ClientConnectorError(os_error=PrivateAddress()):
            cause, words = "private", private_words(url)
        case socket.gaierror() | aiohttp.ClientConnectorDNSError():
            cause, words = "dns", f"The name {urlsplit(url).hostname} could not be found in DNS."
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "").rstrip(".")
            cause, words = "tls", f"The certificate of {host} is not valid: {reason}."
        case aiohttp.ClientSSLError():
            cause, words = "tls", f"{host} did not complete a TLS handshake. It may serve http:// only."
        case TimeoutError():
            cause, words = "timeout", f"{host} did not answer in time."
        case aiohttp.ClientConnectorError(errno=errno.ECONNREFUSED):
            cause, words = "connection", f"{host} refused the connection."
        case aiohttp.ClientConnectorError():
            reason = f" ({os.strerror(error.errno)})" if error.errno else ""
            cause, words = "connection", f"No connection to {host} could be made{reason}."
        case aiohttp.ClientConnectionError():
            cause, words = "answer", f"{host} closed the connection without a full answer."
        case ValueError():
            cause, words = "address", f"The request to {host} has an address or a header that cannot be sent."
        case _:
            cause, words = "answer", f"The answer from {host} was cut short or is not valid HTTP."
    return FetchError(words, cause, url)
