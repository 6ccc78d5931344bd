"""The `technical-seo` check: what keeps a search engine from reaching a page, or from listing it once."""

from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from wakeful.checks.alternates import alternates_of
from wakeful.checks.causes import Causes, Rule
from wakeful.checks.directives import is_noindex_by_header
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.seo import canonicals, mixed_content, slowness, soft_404s, statuses, variants
from wakeful.checks.seo.addresses import Grouped, landings_of
from wakeful.checks.seo.duplicates import near_duplicates, sketch_of
from wakeful.checks.seo.sitemap_files import lacks_a_sitemap
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Visit
from wakeful.fetch.urls import path_of

_CHECK = "technical-seo"
_LEAST_CHARACTERS = 50
_RULES = {
    **statuses.RULES,
    **canonicals.RULES,
    **variants.RULES,
    **mixed_content.RULES,
    **soft_404s.RULES,
    **slowness.RULES,
    "duplicate": Rule(
        "warning",
        "The page {page} has the same text as another.",
        "{count} pages have the same text as another.",
        "Keep one of each set, and redirect the others to it or name it as their canonical.",
    ),
    "near-duplicate": Rule(
        "warning",
        "The page {page} has nearly the same text as another.",
        "{count} pages have nearly the same text as another.",
        "Merge them, name one as the canonical, or give each a text of its own.",
    ),
}
_DOUBTS = statuses.DOUBTS | canonicals.DOUBTS | soft_404s.DOUBTS
_LEFT_OPEN_BY = {
    "unverified-canonical": ("canonical-broken", "canonical-redirects"),
    "unverified-404": ("soft-404-site",),
}


class Note(NamedTuple):
    sketch: bytes
    locale: str
    """Its own `hreflang`, which tells regional versions apart where `lang` does not."""
    faults: tuple[tuple[str, str], ...]
    """The rules that its markup breaks, with the detail."""
    noindex_by_header: bool
    upgrades_requests: bool
    refreshes_to: str


class Probed(NamedTuple):
    canonicals: dict[str, Visit]
    variants: list[variants.Variant]
    nowhere: soft_404s.Nowhere | None
    slow: set[str]


def read(page: Page) -> Note:
    faults = list(canonicals.markup_faults(page))
    is_secure = page.url.startswith("https:")
    upgrades = is_secure and mixed_content.upgrades_requests(page)
    if is_secure and not upgrades and (action := mixed_content.insecure_form(page)):
        faults.append(("insecure-form", action))
    path = path_of(page.url)
    own = (code.lower() for code, url in alternates_of(page) if path_of(url) == path)
    locale = next((code[:35] for code in own if code != "x-default"), "")
    onward = statuses.refresh_target(page)
    return Note(sketch_of(page.text), locale, tuple(faults), is_noindex_by_header(page), upgrades, onward)


async def probe(prober: Prober, evidence: Evidence[Note]) -> Probed:
    return Probed(
        await landings_of(prober, evidence.crawl, canonicals.targets_of(evidence).values()),
        await variants.answering_variants(prober, evidence),
        await soft_404s.ask_for_nothing(prober, evidence),
        await slowness.confirmed_slow(prober, evidence),
    )


def conclude(evidence: Evidence[Note]) -> Verdict:
    probed: Probed = evidence.probed
    notes = evidence.notes
    causes, doubts = Grouped(_CHECK, _RULES), Grouped(_CHECK, _DOUBTS)
    refreshes = {url: note.refreshes_to for url, note in notes.items() if note.refreshes_to}
    statuses.add_statuses(causes, doubts, evidence, refreshes)
    statuses.add_blocked_assets(causes, evidence)
    statuses.add_noindex(causes, evidence, {url for url in notes if notes[url].noindex_by_header})
    mixed_content.add_mixed_content(
        causes, evidence.crawl, {url for url in notes if notes[url].upgrades_requests}
    )
    stand_ins = soft_404s.add_soft_404s(causes, doubts, evidence, probed.nowhere)
    _add_duplicates(causes, evidence, stand_ins | variants.add_variants(causes, evidence, probed.variants))
    miswritten = set()
    for url, note in notes.items():
        for rule, detail in note.faults:
            causes.add(rule, url, detail)
            if rule in canonicals.RULES:
                miswritten.add(url)
    canonicals.add_canonicals(causes, doubts, evidence, probed.canonicals, stand_ins | miswritten)
    slow = slowness.add_slow(causes, evidence, probed.slow)
    unverified = doubts.findings()
    undecided = {rule for doubt in unverified for rule in _LEFT_OPEN_BY.get(doubt.rule, ())}
    if lacks_a_sitemap(evidence.crawl):
        undecided |= statuses.OF_ADDRESSES
    return Verdict(
        causes.findings(),
        unverified=unverified,
        undecided=undecided,
        of_addresses=statuses.OF_ADDRESSES,
        memory=[*slow] or None,
    )


def _add_duplicates(causes: Causes, evidence: Evidence[Note], left_out: Set[str]) -> None:
    firsts: dict[tuple[str, str], str] = {}
    sketches: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for url, profile in evidence.index.pages.items():
        note = evidence.notes.get(url)
        if note is None or url in left_out or profile.characters < _LEAST_CHARACTERS:
            continue
        language = note.locale or profile.language
        if (first := firsts.setdefault((language, profile.text_digest), url)) != url:
            _add_pair(causes, "duplicate", url, first)
        elif note.sketch:
            sketches[language][url] = note.sketch

    def text_of(url: str) -> str:
        return "\n".join(block.text for block in evidence.blocks_of(url))

    for of_one_language in sketches.values():
        for url, first in near_duplicates(of_one_language, text_of).items():
            _add_pair(causes, "near-duplicate", url, first)


def _add_pair(causes: Causes, rule: str, url: str, first: str) -> None:
    causes.add(rule, first, f"like {path_of(url)}")
    causes.add(rule, url, f"like {path_of(first)}")


EXAMINER = Examiner(conclude, read, probe)
