"""The `hreflang` check: a page's versions name each other, in a way that search engines read."""

import asyncio
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from wakeful.checks.alternates import alternates_of
from wakeful.checks.directives import is_noindex
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.seo.addresses import (
    BROKEN,
    IN_DOUBT,
    Grouped,
    engines_kept_from,
    is_the_previews_slash,
    landings_of,
    outcome,
    shown,
)
from wakeful.checks.seo.hreflang_codes import X_DEFAULT, fault_of
from wakeful.checks.seo.hreflang_rules import DOUBTS, RULES
from wakeful.checks.seo.hreflang_sets import Alternates, Note, Sets, read, sets_of
from wakeful.checks.seo.sitemap_files import lacks_a_sitemap
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Visit
from wakeful.fetch.responses import Response, is_html

_CHECK = "hreflang"
_MOST_FETCHED = 50
_NORWEGIAN = {"nb": "no", "nn": "no"}


class Fetched(NamedTuple):
    alternates: Alternates
    noindex: bool


class Probed(NamedTuple):
    sets: Sets
    landings: dict[str, Visit]
    fetched: dict[str, Fetched]
    """Versions that the crawl did not read: on another host, outside the folder, or linked from nowhere."""


async def probe(prober: Prober, evidence: Evidence[Note | None]) -> Probed:
    crawl, here = evidence.crawl, evidence.index.here
    sets = await asyncio.to_thread(sets_of, evidence)
    in_use = {alternates for url, alternates in sets.alternates.items() if url in crawl.pages}
    landings = await landings_of(prober, crawl, {url for alternates in in_use for _, url in alternates})
    unread = sorted({visit.url for visit in landings.values() if visit.state == "ok"} - crawl.pages.keys())

    def taken_from(page: Page) -> Fetched:
        named = tuple((code, here(url)) for code, url in alternates_of(page))
        return Fetched(named, is_noindex(page) and not evidence.site.staging)

    fetched = {}
    for url in [] if crawl.capped else unread[:_MOST_FETCHED]:
        answer = await prober.get(url, html_only=True)
        if isinstance(answer, Response) and answer.ok and is_html(answer.headers):
            fetched[url] = await asyncio.to_thread(taken_from, Page(answer))
    return Probed(sets, landings, fetched)


def conclude(evidence: Evidence[Note | None]) -> Verdict:
    probed: Probed = evidence.probed
    causes, doubts = Grouped(_CHECK, RULES), Grouped(_CHECK, DOUBTS)
    versions = _Versions(evidence)
    for rule, url, detail in probed.sets.faults:
        if url in evidence.crawl.pages:
            causes.add(rule, url, detail)
    for url, alternates in sorted(probed.sets.alternates.items()):
        if url not in evidence.index.profiles or not alternates:
            continue
        for code, _ in alternates:
            if fault := fault_of(code):
                causes.add(
                    fault.rule, url, fault.advice, cause="" if fault.rule == "underscore" else code.lower()
                )
        # A copy repeats the set of its canonical, and is not expected to be in it.
        if url in evidence.index.pages:
            for rule, detail in versions.set_faults(url, alternates):
                causes.add(rule, url, detail)
            for rule, target, detail in versions.target_faults(url, alternates):
                (doubts if rule in DOUBTS else causes).about(rule, target, url, detail)
    unverified = doubts.findings()
    undecided = {target for target, landing in probed.landings.items() if landing.state in IN_DOUBT}
    if lacks_a_sitemap(evidence.crawl):
        undecided |= RULES.keys()
    return Verdict(causes.findings(), unverified=unverified, undecided=undecided)


class _Versions:
    def __init__(self, evidence: Evidence[Note | None]) -> None:
        self._evidence = evidence
        self._probed: Probed = evidence.probed
        self._lacks_a_sitemap = lacks_a_sitemap(evidence.crawl)
        self._page_at = cache(self._find_page)
        self._fault_at = cache(self._find_fault)
        self._pages_in = cache(lambda alternates: frozenset(self._page_at(url) for _, url in alternates))
        self._named_by = cache(self._find_named)

    def set_faults(self, url: str, alternates: Alternates) -> Iterator[tuple[str, str]]:
        crawl = self._evidence.crawl
        named: dict[str, str] = {}
        for code, target in alternates:
            if self._page_at(first := named.setdefault(code.lower(), target)) != self._page_at(target):
                yield "conflict", f"{code}: {shown(first, crawl)} and {shown(target, crawl)}"
        own = [code for code, target in alternates if self._page_at(target) == url]
        if not own or (
            all(code.lower() == X_DEFAULT for code in own) and self._is_a_version(url, alternates)
        ):
            yield "missing-self", ""
        if X_DEFAULT not in named and len(self._pages_in(alternates) | {url}) > 1:
            yield "missing-x-default", ""
        declared = self._evidence.index.profiles[url].language
        codes = [code for code in own if code.lower() != X_DEFAULT and not fault_of(code)]
        if declared and codes and _language(declared) not in map(_language, codes):
            yield "language-mismatch", f'hreflang="{codes[0]}" and lang="{declared}"'

    def target_faults(self, url: str, alternates: Alternates) -> Iterator[tuple[str, str, str]]:
        crawl = self._evidence.crawl
        for code, target in alternates:
            if fault := self._fault_at(target):
                # The x-default may be a page that sends each reader to a language.
                if fault[0] != "target-redirects" or code.lower() != X_DEFAULT:
                    yield fault[0], target, f"{code}: {shown(target, crawl)} {fault[1]}"
            elif (page := self._page_at(target)) != url:
                named = self._named_by(page)
                if named is not None and url not in named:
                    # The return link may be in another host's sitemap, or in one that was not read.
                    is_past_the_limit = crawl.capped and self._evidence.notes.get(url) is None
                    is_sure = crawl.owns(page) and not (is_past_the_limit or self._lacks_a_sitemap)
                    rule = "missing-return" if is_sure else "unverified-target"
                    yield rule, target, f"{code}: {shown(target, crawl)} does not name it"

    def _is_a_version(self, url: str, alternates: Alternates) -> bool:
        """Whether others give the page a language. One that only offers the choice has none."""
        sets = {self._probed.sets.alternates.get(page, ()) for page in self._pages_in(alternates)}
        return any(
            code.lower() != X_DEFAULT and self._page_at(target) == url for one in sets for code, target in one
        )

    def _find_page(self, url: str) -> str:
        """The page that an address stands for, so that one wrong address is one fault."""
        index = self._evidence.index
        url = self._probed.landings[url].url if url in self._probed.landings else url
        if url not in index.profiles:
            folder = url.removesuffix("index.html")
            return folder if folder in index.pages else url
        twin = index.twin_of(url)
        if twin or index.is_canonical(url):
            return twin or url
        canonical = index.here(index.profiles[url].canonical)
        # A translation whose canonical is the original is still another page.
        is_copy = (
            canonical in index.profiles
            and index.profiles[canonical].text_digest == index.profiles[url].text_digest
        )
        return canonical if is_copy else url

    def _find_named(self, page: str) -> frozenset[str] | None:
        """None if the page was not read."""
        fetched = self._probed.fetched.get(page)
        if fetched is None and page not in self._evidence.notes:
            return None
        return self._pages_in(
            self._probed.sets.alternates.get(page, ()) + (fetched.alternates if fetched else ())
        )

    def _find_fault(self, url: str) -> tuple[str, str] | None:
        evidence, index = self._evidence, self._evidence.index
        landing, fetched = self._probed.landings[url], self._probed.fetched.get(url)
        if landing.state == "missing" or (landing.state in BROKEN and evidence.crawl.owns(url)):
            return "target-broken", outcome(landing)
        if landing.state in (*IN_DOUBT, *BROKEN):
            return "unverified-target", outcome(landing)
        if landing.url != url and not is_the_previews_slash(url, landing, index):
            return "target-redirects", f"→ {shown(landing.url, evidence.crawl)}"
        if engines_kept_from(url, evidence):
            return "target-not-indexable", "is disallowed by robots.txt"
        if (fetched and fetched.noindex) or (url in index.profiles and index.is_noindex(url)):
            return "target-not-indexable", "is noindex"
        if url in index.profiles and not index.is_canonical(url):
            return "target-not-indexable", f"has the canonical {index.profiles[url].canonical}"
        return None


def _language(code: str) -> str:
    language = code.lower().partition("-")[0]
    return _NORWEGIAN.get(language, language)


EXAMINER = Examiner(conclude, read, probe)
