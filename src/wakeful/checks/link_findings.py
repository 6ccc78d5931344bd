"""The words of the `broken-links` check."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from wakeful.checks.bounds import is_file
from wakeful.checks.findings import Finding, finding_id
from wakeful.checks.links import PAGE_KINDS, Link
from wakeful.checks.nearest import Addresses, Names
from wakeful.checks.visits import Crawl, Visit
from wakeful.fetch.urls import host_of, path_of
from wakeful.prose import clipped, counted

_CHECK = "broken-links"
_NOUNS = {"link": "page", "hint": "page", "frame": "framed page", "style": "stylesheet"}

Rule = Literal[
    "missing",
    "server-error",
    "redirect-loop",
    "malformed",
    "missing-anchor",
    "dead-host",
    "unverified-link",
    "unverified-anchor",
    "disallowed",
    "endless",
]
UNVERIFIED: frozenset[Rule] = frozenset({"unverified-link", "unverified-anchor", "disallowed", "endless"})


@dataclass
class Cause:
    """One thing that is wrong, and every link that runs into it."""

    rule: Rule
    key: str
    landing: Visit
    links: list[tuple[str, Link]] = field(default_factory=list)
    """Each with the page that it is on."""
    targets: set[str] = field(default_factory=set)


class Hints:
    """The live addresses and anchors of a crawl, put in order once and only if a link is broken."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self.anchors_at = lru_cache(maxsize=8)(self._anchors_at)

    @cached_property
    def addresses(self) -> Addresses:
        crawl = self._crawl
        return Addresses(
            url for url, visit in crawl.visits.items() if visit.state == "ok" and crawl.owns(url)
        )

    def _anchors_at(self, url: str) -> Names:
        anchors = self._crawl.visit(url).anchors
        return Names(anchors.names if anchors else ())


def finding_for(cause: Cause, crawl: Crawl, hints: Hints) -> Finding:
    target = cause.key if cause.key in cause.targets else min(cause.targets)
    message, fix = _words(cause, target, crawl, hints)
    is_outside_anchor = cause.rule == "missing-anchor" and not crawl.owns(cause.landing.url)
    is_certain = not (cause.rule in UNVERIFIED or cause.rule == "dead-host" or is_outside_anchor)
    return Finding(
        # Without the rule, so that a page that goes from 404 to 500 is neither fixed nor new.
        id=finding_id(_CHECK, cause.key or cause.rule),
        check=_CHECK,
        rule=cause.rule,
        severity="error" if is_certain else "warning",
        message=message,
        fix=fix,
        evidence=_evidence(cause, target),
        pages=sorted({page for page, _ in cause.links}),
        target=target,
    )


def _words(cause: Cause, target: str, crawl: Crawl, hints: Hints) -> tuple[str, str]:
    url = cause.landing.url
    inside = crawl.owns(url)
    name = clipped(path_of(url) if inside else url, 300)
    anchor = target.partition("#")[2]
    links = counted(len(cause.targets), "address", "addresses")
    kind = cause.links[0][1].kind
    noun = "file" if kind in PAGE_KINDS and is_file(url) else _NOUNS.get(kind, kind)
    match cause.rule:
        case "missing" if inside:
            near = hints.addresses.nearest(url)
            hint = f" The nearest live address is {near}" if near else ""
            return f"The {noun} {name} is missing.", f"Restore it, redirect it, or correct the link.{hint}"
        case "missing":
            return f"The outside {noun} {name} is gone.", "Link to where it is now, or remove the link."
        case "server-error":
            return f"The {noun} {name} fails on the server.", "Look for the cause in the server's error log."
        case "redirect-loop":
            return f"The {noun} {name} redirects without end.", "Correct the rule that redirects it."
        case "malformed":
            return f'"{clipped(target, 300)}" is not a valid address.', "Correct the link."
        case "missing-anchor":
            near = hints.anchors_at(url).nearest(anchor)
            hint = f" The nearest anchor is #{near}" if near else ""
            message = f"The page {name} has no anchor #{clipped(anchor, 200)}."
            return message, f"Give an element that id, or correct the link.{hint}"
        case "dead-host":
            message = f"The outside host {host_of(url)} cannot be reached ({links})."
            return message, "If it stays so, replace or remove the links to it."
        case "unverified-link":
            what = name if len(cause.targets) == 1 else f"{links} on {host_of(url)}"
            return f"{what} could not be verified.", "Try it in a browser."
        case "unverified-anchor":
            message = (
                f"The anchor #{clipped(anchor, 200)} is not in the markup of {name}, but a script may add it."
            )
            return message, "Try it in a browser."
        case "disallowed":
            return (
                f"robots.txt keeps Wakeful from {links}.",
                'To check them, allow "User-agent: Wakeful" there.',
            )
        case "endless":
            message = f"The crawl left out {links} in what looks like an endless calendar, filter or list."
            return message, "If they are real pages, list them in the sitemap."


def _evidence(cause: Cause, target: str) -> str:
    _, link = min(cause.links, key=lambda found: (not found[1].text.strip(), found[0]))
    text = clipped(" ".join(link.text.split()), 80)
    landing = cause.landing
    parts = [
        f"{link.url} redirects to {landing.url}." if link.url != landing.url and landing.status else "",
        landing.words if landing.state != "ok" else "",
        f"One is {target}." if len(cause.targets) > 1 and landing.state not in ("ok", "missing") else "",
        f'Linked as "{text}".' if text else "",
    ]
    return " ".join(part for part in parts if part)
