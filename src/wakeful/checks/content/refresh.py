"""The `refresh` check: pages that have gone stale."""

from datetime import date, timedelta
from typing import NamedTuple

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.content.clicks import falls
from wakeful.checks.content.coverage import is_unseen
from wakeful.checks.content.days import stamped_day
from wakeful.checks.content.declared import declared_by, iso_day, own_date
from wakeful.checks.content.lapses import (
    Lapse,
    copyright_year,
    lapses_in_prose,
    offers_in_markup,
    years_in_headlines,
)
from wakeful.checks.content.own_links import cited_links, marked, marks_of
from wakeful.checks.content.purposes import is_history, is_service
from wakeful.checks.directives import title_of
from wakeful.checks.pages import Page
from wakeful.checks.search.subjects import Subjects
from wakeful.checks.seo.sitemap_files import sitemaps_of
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import origin_of, path_of
from wakeful.shapes import Shape

_CHECK = "refresh"
_STALE = timedelta(days=548)
_RULES = {
    "stale-page": Rule(
        "advice",
        "The text of {page} is more than 18 months old.",
        "The text of {count} pages is more than 18 months old.",
        "Check that it still holds, and update what does not. A new date alone changes nothing.",
    ),
    "past-year": Rule(
        "warning",
        "The page {page} presents a past year as current.",
        "{count} pages present a past year as current.",
        "Bring the facts up to date and then the year, or leave the year out.",
    ),
    "dated-fact": Rule(
        "advice",
        "The page {page} states how things are in a year that is long past.",
        "{count} pages state how things are in a year that is long past.",
        "Check that it still holds, and bring it up to date.",
    ),
    "old-copyright": Rule(
        "advice",
        "The copyright notice of {page} ends in a past year.",
        "The copyright notice of {count} pages ends in a past year.",
        "Readers take it for a sign of neglect. Let the template fill in the year.",
    ),
    "expired-offer": Rule(
        "warning",
        "The page {page} has an offer or a deadline that has passed.",
        "{count} pages have an offer or a deadline that has passed.",
        "Remove it, say that it has ended, or give the new date.",
    ),
    "dead-source": Rule(
        "warning",
        "The page {page} cites {cause}, which is gone.",
        "{count} pages cite {cause}, which is gone.",
        "Cite a current source or an archived copy, and check that the claim still holds.",
    ),
    "unverified-source": Rule(
        "advice",
        "A source of {page} could not be checked.",
        "Sources of {count} pages could not be checked.",
        "Open them in a browser.",
    ),
    "falling-clicks": Rule(
        "warning",
        "The page {page} gets fewer clicks from search than it did.",
        "{count} pages get fewer clicks from search than they did.",
        "Unless it is the season, compare the page with those that now rank above it.",
    ),
}


class Note(NamedTuple):
    day: date | None
    lapses: tuple[Lapse, ...]
    """For each rule, the one that ends first."""
    sources: bytes


class Memory(Shape):
    pages: dict[str, tuple[str, date]] = {}
    """By path: the digest of the text, and the day since which it is known to be the same."""


def read(page: Page) -> Note | None:
    declared, title = declared_by(page), title_of(page)[:300]
    lapses = [*offers_in_markup(declared), *copyright_year(page)]
    if not is_history(page.url, title):
        headings = [block.prose[:300] for block in page.blocks if block.tag == "h1"]
        lapses += years_in_headlines([title, *headings, declared.tags.get("description", "")[:300]])
        lapses += lapses_in_prose("\n".join([b.prose for b in page.blocks if b.tag != "blockquote"]))
    first = {lapse.rule: lapse for lapse in sorted(lapses, reverse=True)}
    day = max(filter(None, (own_date(page, declared), stamped_day(page.blocks))), default=None)
    note = Note(day, tuple(first.values()), marks_of(cited_links(page)))
    return note if any(note) else None


def conclude(evidence: Evidence[Note | None]) -> Verdict:
    causes, verdict, pages = Causes(_CHECK, _RULES), Verdict(), evidence.index.pages
    verdict.memory = _ages(evidence, causes).to_json()
    for url, note in evidence.notes.items():
        for lapse in note.lapses if note and url in pages else ():
            if lapse.last_day < evidence.crawl.at.date():
                causes.add(lapse.rule, url, lapse.quote)
    _sources(evidence, causes, verdict)
    if (figures := evidence.site.search) and figures.before:
        for url, before, now in falls(figures, Subjects(evidence)):
            if url in pages:
                causes.add("falling-clicks", url, f"went from {before:,} clicks to {now:,}")
    else:
        verdict.undecided.add("falling-clicks")
    verdict.findings = causes.findings()
    return verdict


def _ages(evidence: Evidence[Note | None], causes: Causes) -> Memory:
    before, today = Memory.model_validate(evidence.memory or {}), evidence.crawl.at.date()
    pages = {path: known for path, known in before.pages.items() if is_unseen(path, evidence.crawl)}
    listed = {
        evidence.index.here(url): iso_day(details.date)
        for _, sitemap in sitemaps_of(evidence.crawl)
        for url, details in sitemap.details.items()
    }
    for url, profile in evidence.index.pages.items():
        note = evidence.notes.get(url)
        first_sight = (
            profile.text_digest,
            min((note.day if note else None) or listed.get(url) or today, today),
        )
        digest, day = before.pages.get(path_of(url), first_sight)
        day = day if digest == profile.text_digest else today
        pages[path_of(url)] = profile.text_digest, day
        if today - day > _STALE and not (is_history(url, profile.title) or is_service(url, profile.title)):
            causes.add("stale-page", url, f"has not changed since {day}")
    return Memory(pages=pages)


def _sources(evidence: Evidence[Note | None], causes: Causes, verdict: Verdict) -> None:
    crawl, doubts = evidence.crawl, Causes(_CHECK, _RULES)
    for url in evidence.index.pages:
        note = evidence.notes.get(url)
        for source in marked(crawl.pages[url], note.sources) if note and note.sources else ():
            visit = crawl.landing(source)
            if visit.state == "ok" or (crawl.owns(source) and visit.state != "missing"):
                continue
            if visit.state in ("missing", "unreachable"):
                target = source if visit.state == "missing" else f"{origin_of(source)}/"
                causes.add("dead-source", url, visit.words, cause=target, target=target)
                continue
            verdict.undecided |= {source, f"{origin_of(source)}/"}
            if visit.state != "skipped":
                doubts.add("unverified-source", url, f"cites {source}. {visit.words}")
    verdict.unverified = doubts.findings()


EXAMINER = Examiner(conclude, read, needs_targets=True)
