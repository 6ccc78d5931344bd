"""What a server answered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from w3lib.encoding import html_to_unicode

from wakeful.fetch import challenges
from wakeful.fetch.urls import resolve_if_valid

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
# 999 is what LinkedIn answers to any robot.
_REFUSALS = frozenset({401, 403, 429, 999})
_LINK = re.compile(r"<([^<>]*+)>([^<]*+)")
_LINK_PARAMETER = re.compile(r'; *+(\w++) *+= *+"?([^";,]*+)')


def is_html(headers: Mapping[str, str]) -> bool:
    """An answer that names no type counts, since browsers show it as a page."""
    return headers.get("Content-Type", "text/html").lower().startswith(("text/html", "application/xhtml+xml"))


@dataclass(frozen=True)
class Certificate:
    issued: datetime
    expires: datetime


@dataclass(frozen=True)
class Response:
    url: str
    """Where the answer came from, after any redirects that were followed."""
    status: int
    headers: Mapping[str, str]
    """Names match in any case."""
    body: bytes
    seconds: float
    """Until the headers arrived."""
    certificate: Certificate | None = None
    is_rendered: bool = False
    """Whether the body is what a browser made of the page."""

    @cached_property
    def text(self) -> str:
        return html_to_unicode(self.headers.get("Content-Type"), self.body, url=self.url)[1]

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def location(self) -> str | None:
        """The web address that this answer redirects to, if it does."""
        if self.status not in _REDIRECTS or "Location" not in self.headers:
            return None
        return resolve_if_valid(self.url, self.headers["Location"])

    @cached_property
    def links(self) -> list[dict[str, str]]:
        """The parameters of each link in the Link headers, with its address as `url`."""
        given = ", ".join(value for name, value in self.headers.items() if name.lower() == "link")
        return [
            {name.lower(): value.strip() for name, value in _LINK_PARAMETER.findall(rest)} | {"url": url}
            for url, rest in _LINK.findall(given)
        ]

    @property
    def sent_at(self) -> datetime | None:
        """By the server's own clock."""
        try:
            return parsedate_to_datetime(self.headers.get("Date", "")).replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    @cached_property
    def is_challenge(self) -> bool:
        """Whether this is a bot test in place of the page. Those come with any status."""
        if self.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in self.headers:
            return True
        return (
            is_html(self.headers)
            and challenges.may_be_a_challenge(self.body)
            and challenges.is_challenge_page(self.text, ok=self.ok)
        )

    @property
    def is_refusal(self) -> bool:
        return self.status in _REFUSALS or self.is_challenge
