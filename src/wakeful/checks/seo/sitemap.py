"""The `sitemap` check: it is declared and valid, and lists the pages that can be listed, and no others."""

import asyncio
from collections import Counter
from typing import NamedTuple

from wakeful.checks.asking import visit_of
from wakeful.checks.probing import Prober
from wakeful.checks.seo.addresses import (
    BROKEN,
    IN_DOUBT,
    Grouped,
    engines_kept_from,
    is_the_previews_slash,
    is_utility,
    landings_of,
    locator,
    outcome,
    shown,
)
from wakeful.checks.seo.sitemap_dates import date_faults
from wakeful.checks.seo.sitemap_files import declared_in_robots, file_faults, is_web_page, sitemaps_of
from wakeful.checks.seo.sitemap_rules import DOUBTS, RULES
from wakeful.checks.seo.soft_404s import not_found_notice
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Visit
from wakeful.fetch.responses import Response
from wakeful.fetch.urls import origin_of, path_of

_CHECK = "sitemap"


class Listing(NamedTuple):
    """One sitemap, with its addresses as they are in this crawl."""

    pages: list[str]
    """Those in the folder that was crawled."""
    foreign: list[str]
    sitemaps: list[str]
    dates: dict[str, str]
    is_whole: bool


class Probed(NamedTuple):
    listings: dict[str, Listing]
    landings: dict[str, Visit]


async def probe(prober: Prober, evidence: Evidence[None]) -> Probed:
    listings = await asyncio.to_thread(_listings, evidence)
    urls = (url for listing in listings.values() for url in listing.pages)
    return Probed(listings, await landings_of(prober, evidence.crawl, urls))


def conclude(evidence: Evidence[None]) -> Verdict:
    probed: Probed = evidence.probed
    causes, doubts = Grouped(_CHECK, RULES), Grouped(_CHECK, DOUBTS)
    is_all_read = _add_files(causes, doubts, evidence, probed.listings)
    for url, landing in probed.landings.items():
        if fault := _entry_fault(url, landing, evidence):
            (doubts if fault[0] in DOUBTS else causes).about(fault[0], url, url, fault[1])
    dates: dict[str, str] = {}
    for file, listing in probed.listings.items():
        dates |= listing.dates
        for url in listing.foreign:
            causes.about("lists-other-origin", url, file, f"{len(listing.foreign):,}, such as {url}")
        for url, times in Counter(listing.pages).items():
            if times > 1:
                causes.add("lists-twice", url)
    for rule, url, detail in date_faults(dates, evidence.crawl.at):
        causes.add(rule, url, detail)
    if is_all_read and probed.landings:
        _add_unlisted(causes, evidence, probed)
    unverified = doubts.findings()
    is_in_doubt = any(doubt.rule == "unverified-sitemap" for doubt in unverified)
    undecided = set(RULES) if is_in_doubt else set() if is_all_read else {"unlisted"}
    return Verdict(
        causes.findings(),
        unverified=unverified,
        undecided=undecided,
        of_addresses=RULES.keys() - {"unlisted"},
    )


def _listings(evidence: Evidence[None]) -> dict[str, Listing]:
    crawl, listings = evidence.crawl, {}
    for file, sitemap in sitemaps_of(crawl):
        here = locator(evidence, set(sitemap.pages))
        pages = [here(url) for url in sitemap.pages]
        dates = {here(url): details.date for url, details in sitemap.details.items() if details.date}
        foreign = [url for url in pages if origin_of(url) != origin_of(crawl.home)]
        listings[file] = Listing(
            [url for url in pages if url.startswith(crawl.folder)],
            foreign,
            sitemap.sitemaps,
            {url: date for url, date in dates.items() if url.startswith(crawl.folder)},
            sitemap.is_whole,
        )
    return listings


def _add_files(
    causes: Grouped, doubts: Grouped, evidence: Evidence[None], listings: dict[str, Listing]
) -> bool:
    """Returns whether every sitemap was read to its end."""
    crawl = evidence.crawl
    declared = declared_in_robots(crawl)
    indexed = {url for listing in listings.values() for url in listing.sitemaps}
    named = {*declared, *indexed}
    files = list(dict.fromkeys([*declared, *crawl.sitemaps, *sorted(indexed)]))
    files = [url for url in files if url in named or _may_be_there(url, evidence)]
    if not declared and not files:
        causes.add("no-sitemap", crawl.home)
    elif not declared and (found := listings.keys() & files) and not evidence.site.staging:
        causes.about("not-declared", min(found), crawl.home, path_of(min(found)))
    read = {path_of(url) for url in listings}
    # In a local build, the live sitemap that robots.txt names was read from this host.
    files = [url for url in files if url in crawl.sitemaps or crawl.owns(url) or path_of(url) not in read]
    for url in files:
        for rule, detail in _faults_of(url, evidence):
            (doubts if rule in DOUBTS else causes).about(rule, url, url, detail)
        if url in indexed and url in listings and listings[url].sitemaps:
            causes.about("nested-index", url, url)
    return all(url in listings and listings[url].is_whole for url in files)


def _may_be_there(url: str, evidence: Evidence[None]) -> bool:
    """For a usual address that nothing names. Many sites answer any address with a page."""
    answer = evidence.crawl.sitemaps[url]
    if not isinstance(answer, Response):
        return True
    return not is_web_page(answer) if answer.ok else answer.status == 429 or answer.status >= 500


def _faults_of(url: str, evidence: Evidence[None]) -> list[tuple[str, str]]:
    crawl = evidence.crawl
    if engines_kept_from(url, evidence):
        return [("unreadable", "is disallowed by robots.txt")]
    if (answer := crawl.sitemaps.get(url)) is None:
        return [] if crawl.capped else [("unverified-sitemap", "is beyond what this crawl may fetch")]
    if isinstance(answer, Response) and answer.ok:
        return list(file_faults(answer))
    visit = visit_of(url, answer)
    return [("unreadable" if visit.state in BROKEN else "unverified-sitemap", outcome(visit))]


def _entry_fault(url: str, landing: Visit, evidence: Evidence[None]) -> tuple[str, str] | None:
    crawl, index = evidence.crawl, evidence.index
    if engines_kept_from(url, evidence):
        return "lists-blocked", ""
    if landing.state in BROKEN and crawl.owns(landing.url):
        return "lists-broken", outcome(landing)
    if landing.url != url:
        return (
            None
            if is_the_previews_slash(url, landing, index)
            else ("lists-redirect", f"→ {shown(landing.url, crawl)}")
        )
    if landing.state in IN_DOUBT:
        return "unverified-entry", outcome(landing)
    if url not in index.profiles:
        return None
    if index.profiles[url].forwards:
        return "lists-redirect", "by a meta refresh"
    if index.is_noindex(url):
        return "lists-noindex", ""
    return (
        None if index.is_canonical(url) else ("lists-non-canonical", f"names {index.profiles[url].canonical}")
    )


def _add_unlisted(causes: Grouped, evidence: Evidence[None], probed: Probed) -> None:
    """A page that is listed under a wrong address has been told of already."""
    index = evidence.index
    listed = {landing.url for landing in probed.landings.values()}
    for url in listed & index.profiles.keys():
        listed.add(index.twin_of(url) or index.here(index.profiles[url].canonical) or url)
    misplaced = {path_of(url) for listing in probed.listings.values() for url in listing.foreign} - {"/"}
    for url, profile in index.pages.items():
        if url in listed or index.here(profile.canonical) in listed or path_of(url) in misplaced:
            continue
        if not (is_utility(url) or engines_kept_from(url, evidence) or not_found_notice(url, evidence)):
            causes.add("unlisted", url)


EXAMINER = Examiner(conclude, probe=probe)
