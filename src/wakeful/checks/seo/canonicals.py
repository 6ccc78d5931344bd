"""Canonicals that are missing, at odds, or that name a page which cannot be listed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import Any

from wakeful.checks.causes import Rule
from wakeful.checks.directives import canonicals_in
from wakeful.checks.entrance import is_same_site
from wakeful.checks.findings import Severity
from wakeful.checks.pages import Page
from wakeful.checks.profiles import Profile
from wakeful.checks.seo.addresses import (
    BROKEN,
    IN_DOUBT,
    Grouped,
    engines_kept_from,
    is_preview,
    is_the_previews_slash,
    is_utility,
    outcome,
    shown,
)
from wakeful.checks.verdicts import Evidence
from wakeful.checks.visits import Visit
from wakeful.fetch.urls import host_of, resolve_if_valid
from wakeful.prose import clipped

_LEAST_SHARING = 3


def _rule(severity: Severity, fault: str, fix: str) -> Rule:
    return Rule(
        severity, f"The canonical of {{page}} {fault}.", f"On {{count}} pages, the canonical {fault}.", fix
    )


_NAME_ITSELF = "Name the page's own address, or that of the live, indexable page that it copies."
RULES = {
    "canonical-missing": Rule(
        "advice",
        "The page {page} has no canonical.",
        "{count} pages have no canonical.",
        'Add <link rel="canonical"> with the page\'s own full address.',
    ),
    "canonical-several": Rule(
        "error",
        "The page {page} has canonicals that disagree.",
        "{count} pages have canonicals that disagree.",
        "Keep one, in the head or in the Link header.",
    ),
    "canonical-off-scheme": _rule("error", "is not a web address", "Give the page's full https:// address."),
    "canonical-in-body": _rule(
        "warning",
        "is outside the head, where it is ignored",
        "Move it up, before any element that does not belong in the head.",
    ),
    "canonical-other-scheme": _rule(
        "warning", "has another scheme than the page", "Use https:// for both, and redirect http:// to it."
    ),
    "canonical-other-host": _rule(
        "warning", "names another host", "Unless the page is a copy of that one, name this host."
    ),
    "canonical-broken": _rule("error", "leads to an error", _NAME_ITSELF),
    "canonical-redirects": _rule("warning", "redirects", "Name the address that the redirect ends at."),
    "canonical-not-indexable": _rule("warning", "names a page that cannot be listed", _NAME_ITSELF),
    "canonical-shared": _rule("warning", "names one page for many with other texts", _NAME_ITSELF),
}
DOUBTS = {"unverified-canonical": _rule("warning", "could not be checked", "")}


def markup_faults(page: Page) -> Iterator[tuple[str, str]]:
    """Each rule that the page's canonicals break as they are written, with the detail."""
    written = canonicals_in(page)
    resolved = {resolve_if_valid(page.base, address) or address: address for address in written}
    if odd := [address for address in written if not resolve_if_valid(page.base, address)]:
        yield "canonical-off-scheme", clipped(odd[0], 150)
    elif len(resolved) > 1:
        yield "canonical-several", clipped(" and ".join(resolved.values()), 250)
    elif written and not "".join(written).strip():
        yield "canonical-missing", "Its href is empty."
    elif written and page.tree.body and page.tree.body.css_first('link[rel~="canonical" i][href]'):
        yield "canonical-in-body", ""


def targets_of(evidence: Evidence[Any]) -> dict[str, str]:
    """By page, its canonical as an address of this crawl, where that is another."""
    index = evidence.index
    named = {url: index.here(profile.canonical) for url, profile in index.profiles.items()}
    return {url: target for url, target in named.items() if target not in ("", url)}


def add_canonicals(
    causes: Grouped, doubts: Grouped, evidence: Evidence[Any], landings: Mapping[str, Visit], told: Set[str]
) -> None:
    """`told` are the pages with a fault that says more."""
    index = evidence.index
    sharing: defaultdict[str, list[str]] = defaultdict(list)
    for url, profile in index.profiles.items():
        if url in told or profile.forwards or index.is_noindex(url):
            continue
        target = index.here(profile.canonical)
        if not target:
            if url in index.pages:
                causes.add("canonical-missing", url)
        elif fault := _fault(url, landings.get(target), evidence):
            rule, detail = fault
            (doubts if rule in DOUBTS else causes).about(rule, profile.canonical, url, detail)
        elif not is_utility(url) and _is_another_page(profile, index.profiles.get(target)):
            sharing[target].append(url)
    for target, pages in sharing.items():
        for url in pages if len(pages) >= _LEAST_SHARING else ():
            causes.about("canonical-shared", target, url, f"names {shown(target, evidence.crawl)}")


def _is_another_page(page: Profile, named: Profile | None) -> bool:
    return named is not None and named.text_digest != page.text_digest and named.title != page.title


def _fault(url: str, landing: Visit | None, evidence: Evidence[Any]) -> tuple[str, str] | None:
    crawl, index = evidence.crawl, evidence.index
    written = index.profiles[url].canonical
    target = index.here(written)
    name = shown(target, crawl)
    if host_of(written) == host_of(url) and written[:5] != url[:5]:
        return "canonical-other-scheme", written
    if landing and landing.state in BROKEN and (crawl.owns(target) or landing.state == "missing"):
        return "canonical-broken", f"{name} {outcome(landing)}"
    names_the_live_site = crawl.owns(target) and (is_preview(evidence) or is_same_site(url, written))
    if not (crawl.owns(written) or names_the_live_site):
        return "canonical-other-host", written
    if landing is None:
        return None
    if landing.state in IN_DOUBT:
        return "unverified-canonical", f"{name} {outcome(landing)}"
    if landing.url != target and not is_the_previews_slash(target, landing, index):
        return "canonical-redirects", f"{name} → {shown(landing.url, crawl)}"
    if engines_kept_from(target, evidence):
        return "canonical-not-indexable", f"{name} is disallowed by robots.txt"
    if target in index.profiles and index.is_noindex(target):
        return "canonical-not-indexable", f"{name} is noindex"
    if target in index.profiles and not index.is_canonical(target):
        return "canonical-not-indexable", f"{name} has the canonical {index.profiles[target].canonical}"
    return None
