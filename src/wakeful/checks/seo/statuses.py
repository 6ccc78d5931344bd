"""Addresses of the site that answer with an error or a chain of redirects, or that robots.txt forbids."""

import re
from collections.abc import Mapping, Set
from itertools import pairwise
from typing import Any

from wakeful.checks.bounds import acts, is_file
from wakeful.checks.causes import Rule
from wakeful.checks.links import links_in
from wakeful.checks.pages import Page
from wakeful.checks.seo.addresses import (
    BROKEN,
    IN_DOUBT,
    Grouped,
    engines_kept_from,
    is_utility,
    outcome,
    shown,
)
from wakeful.checks.seo.sitemap_files import sitemaps_of
from wakeful.checks.verdicts import Evidence
from wakeful.checks.visits import Crawl
from wakeful.fetch.client import MAX_REDIRECTS
from wakeful.fetch.urls import path_of
from wakeful.prose import listed

RULES = {
    "not-found": Rule(
        "error",
        "The address {page} is not found.",
        "{count} addresses are not found.",
        "Restore or redirect each, or remove what leads to it.",
    ),
    "server-error": Rule(
        "error",
        "The address {page} gives a server error.",
        "{count} addresses give a server error.",
        "Look for the cause in the server's log.",
    ),
    "error-status": Rule(
        "warning",
        "The address {page} answers with an error that may pass.",
        "{count} addresses answer with an error that may pass.",
        "Try it in a browser. If the error stays, look for the cause in the server's log.",
    ),
    "redirect-loop": Rule(
        "error",
        "The address {page} redirects in a loop.",
        "{count} addresses redirect in a loop.",
        "Make the redirects end at a page.",
    ),
    "redirect-chain": Rule(
        "warning",
        "The address {page} redirects more than once.",
        "{count} addresses redirect more than once.",
        "Redirect straight to the last address, and link to that.",
    ),
    "robots-blocks-page": Rule(
        "warning",
        "robots.txt keeps search engines from {page}.",
        "robots.txt keeps search engines from {count} pages.",
        "Unless that is meant, remove the Disallow line.",
    ),
    "robots-blocks-asset": Rule(
        "warning",
        "robots.txt keeps search engines from a file that {page} needs.",
        "robots.txt keeps search engines from files that {count} pages need.",
        "Allow scripts, styles and images, so that pages are seen as readers see them.",
    ),
    "noindex": Rule(
        "warning",
        "The page {page} is noindex.",
        "{count} pages are noindex.",
        "Unless that is meant, remove the directive.",
    ),
    "kept-out": Rule(
        "advice",
        "The page {page} is kept out of search, as is usual for its kind.",
        "{count} pages are kept out of search, as is usual for their kind.",
        "Nothing to do, if that is meant.",
    ),
}
DOUBTS = {
    "unverified-status": Rule(
        "warning", "The address {page} could not be checked.", "{count} addresses could not be checked."
    )
}
OF_ADDRESSES = RULES.keys() - {"robots-blocks-asset", "noindex"}
_LINKED = "linked from"
_FAULTS = {"missing": "not-found", "failing": "server-error"}
# After ten seconds or more, it is a slide show or the end of a session.
_SOON = re.compile(r"\s*\d(?:\.\d*)?\s*[;,]\s*url", re.IGNORECASE)


def refresh_target(page: Page) -> str:
    """The other address to which a meta refresh soon sends every reader, if there is one."""
    meta = page.tree.css_first('head > meta[http-equiv="refresh" i]') if page.forwards else None
    if meta is None or not _SOON.match(meta.attrs.sget("content")):
        return ""
    first = next((link for link in links_in(page.tree, page.base) if link.kind == "link"), None)
    return first.url if first and not (first.text or first.malformed) and first.url != page.url else ""


def add_statuses(
    causes: Grouped, doubts: Grouped, evidence: Evidence[Any], refreshes: Mapping[str, str]
) -> None:
    crawl = evidence.crawl
    for url, source in _ways_in(evidence).items():
        hops = _hops(url, crawl, {})
        landing = crawl.landing(url)
        is_an_error = landing.state == "unclear" and landing.status >= 400
        is_a_broken_link = source.startswith(_LINKED) and landing.state in (*BROKEN, *IN_DOUBT)
        if is_a_broken_link and not is_an_error and "broken-links" in evidence.beside:
            continue
        _add_route(causes, url, source, crawl, refreshes)
        if not crawl.owns(hops[-1]):
            continue
        if rule := "error-status" if is_an_error else _FAULTS.get(landing.state):
            causes.about(rule, url, url, f"{outcome(landing)} ({source})")
        elif landing.state in IN_DOUBT:
            doubts.about("unverified-status", url, url, outcome(landing))
        elif not acts(hops[-1]) and (engines := engines_kept_from(hops[-1], evidence)):
            rule = "kept-out" if is_utility(hops[-1]) else "robots-blocks-page"
            causes.about(rule, hops[-1], hops[-1], f"disallowed for {listed(engines)}")


def add_blocked_assets(causes: Grouped, evidence: Evidence[Any]) -> None:
    pages = evidence.crawl.pages
    assets = {link.url for link in set().union(*pages.values()) if link.kind in ("script", "style", "image")}
    blocked = {url for url in assets if engines_kept_from(url, evidence) and not acts(url)}
    for page in evidence.index.pages if blocked else ():
        needed = sorted(blocked.intersection(link.url for link in pages[page]))
        for url in needed if needed and not engines_kept_from(page, evidence) else ():
            causes.about("robots-blocks-asset", url, page, ", ".join(map(path_of, needed[:5])))


def add_noindex(causes: Grouped, evidence: Evidence[Any], by_header: Set[str]) -> None:
    index = evidence.index
    for url, profile in index.profiles.items():
        if index.is_noindex(url) and not profile.forwards:
            where = "the X-Robots-Tag header" if url in by_header else "a robots meta tag"
            is_usual = is_utility(url) and url != evidence.crawl.home
            causes.add("kept-out" if is_usual else "noindex", url, f"noindex in {where}")


def _add_route(causes: Grouped, url: str, source: str, crawl: Crawl, refreshes: Mapping[str, str]) -> None:
    hops = _hops(url, crawl, refreshes)
    comes_again = hops[-1] in hops[:-1]
    # A plain file server adds the slash to a folder's address, and the site has no say in that.
    slashes = sum(hop + "/" == onward for hop, onward in pairwise(hops))
    is_refreshed = not refreshes.keys().isdisjoint(hops)
    if comes_again or len(hops) - (slashes if is_refreshed else 0) > 2:
        is_loop = comes_again or (crawl.landing(url).state == "loop" and crawl.owns(hops[-1]))
        route = " → ".join(shown(hop, crawl) for hop in hops[1:])
        how = ", with a meta refresh" if is_refreshed else ""
        causes.about("redirect-loop" if is_loop else "redirect-chain", url, url, f"→ {route}{how} ({source})")


def _ways_in(evidence: Evidence[Any]) -> dict[str, str]:
    """Each address of a page that a search engine would try, and what leads it there."""
    crawl = evidence.crawl
    ways = {evidence.site.url: "the site's address"}
    for page in sorted(crawl.pages):
        for link in crawl.pages[page]:
            # A canonical or an alternate that leads nowhere has a rule of its own.
            if link.url not in ways and link.kind in ("link", "frame") and not link.malformed:
                ways[link.url] = f"{_LINKED} {path_of(page)}"
    for _, sitemap in sitemaps_of(crawl):
        for url in sitemap.pages:
            if url.startswith(crawl.folder):
                ways.setdefault(url, "listed in the sitemap")
    return {url: source for url, source in ways.items() if crawl.owns(url) and not is_file(url)}


def _hops(url: str, crawl: Crawl, refreshes: Mapping[str, str]) -> list[str]:
    """Up to the first address on another site, the first that comes again, or where a browser gives up."""
    hops = [url]
    while crawl.owns(hops[-1]) and hops[-1] not in hops[:-1] and len(hops) <= MAX_REDIRECTS + 1:
        if not (onward := crawl.visit(hops[-1]).location or refreshes.get(hops[-1])):
            break
        hops.append(onward)
    return hops
