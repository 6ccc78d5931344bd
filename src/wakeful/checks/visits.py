"""What a crawl learned about each address, and about the site as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from http.client import responses
from typing import Literal, Self

from wakeful.checks.links import Link
from wakeful.checks.pages import Anchors
from wakeful.fetch.client import MAX_REDIRECTS
from wakeful.fetch.failures import FetchError
from wakeful.fetch.responses import Certificate, Response
from wakeful.fetch.robots import Robots
from wakeful.fetch.urls import origin_of

State = Literal[
    "ok",
    "redirect",
    "missing",
    "failing",  # The server reports a fault of its own.
    "loop",
    "refused",  # A bot block or a sign-in.
    "unreachable",  # No connection to the host.
    "unclear",  # Any other way of not knowing.
    "disallowed",  # By robots.txt.
    "endless",
    "skipped",  # On purpose, and not worth a word.
]
# A gateway that is busy or timed out says nothing about the page behind it.
_PASSING_FAULTS = range(502, 505)


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    state: State
    words: str = ""
    """What happened, as a sentence."""
    status: int = 0
    location: str | None = None
    replaces_fragment: bool = False
    """The redirect names a fragment of its own, which wins over the link's."""
    seconds: float = 0
    """Until the answer began."""
    anchors: Anchors | None = None
    """Of a page that was read."""

    @classmethod
    def answered(cls, response: Response) -> Self:
        status = response.status
        if response.is_challenge:
            return cls(response.url, "refused", f"It answers {status} with a test for bots.", status)
        words = _answers(status)
        replaces_fragment = "#" in response.headers.get("Location", "")
        return cls(
            response.url,
            _state(response),
            words,
            status,
            response.location,
            replaces_fragment,
            response.seconds,
        )

    @classmethod
    def failed(cls, url: str, error: FetchError) -> Self:
        no_host = error.cause in ("dns", "connection", "tls") and origin_of(error.url) == origin_of(url)
        return cls(url, "unreachable" if no_host else "unclear", str(error))

    @property
    def is_settled(self) -> bool:
        """Whether the address is now known to be there, or known not to be."""
        return self.state in ("ok", "redirect", "missing")


@cache
def _answers(status: int) -> str:
    return f"It answers {status} {responses.get(status, '')}".rstrip() + "."


def _state(response: Response) -> State:
    if response.ok:
        return "ok"
    if response.location:
        return "redirect"
    if response.is_refusal:
        return "refused"
    if response.status in (404, 410):
        return "missing"
    return "failing" if 500 <= response.status < 520 and response.status not in _PASSING_FAULTS else "unclear"


@dataclass
class Crawl:
    home: str
    """The first page, after redirects."""
    origins: frozenset[str]
    """The home page's, and any that redirected to it."""
    at: datetime
    folder: str
    """Only pages whose address starts with this were read."""
    robots: Robots
    certificate: Certificate | None = None
    pages: dict[str, Sequence[Link]] = field(default_factory=dict)
    """Each page that was read, with its links."""
    visits: dict[str, Visit] = field(default_factory=dict)
    sitemaps: dict[str, Response | FetchError] = field(default_factory=dict)
    """Each that was asked for: those in robots.txt or else the usual ones, and those in an index."""
    capped: bool = False

    def owns(self, url: str) -> bool:
        return origin_of(url) in self.origins

    def visit(self, url: str, more: Mapping[str, Visit] | None = None) -> Visit:
        return self.visits.get(url) or (more and more.get(url)) or Visit(url, "skipped")

    def landing(self, url: str, more: Mapping[str, Visit] | None = None) -> Visit:
        """Where a reader ends up, after redirects."""
        visit, hops = self.visit(url, more), [url]
        replaces_fragment = False
        while visit.location:
            if visit.location in hops or len(hops) > MAX_REDIRECTS:
                # Every way into a circle names the same address, so that it is one cause.
                circle = hops[hops.index(visit.location) :] if visit.location in hops else [url]
                return Visit(min(circle), "loop", " → ".join([*hops, visit.location]))
            hops.append(visit.location)
            replaces_fragment |= visit.replaces_fragment
            visit = self.visit(visit.location, more)
        return replace(visit, anchors=None) if replaces_fragment else visit
