"""What the `translation` check keeps of a page, and what two such notes show of a translation's age."""

from datetime import date, timedelta
from typing import NamedTuple

from wakeful.checks.alternates import alternates_of
from wakeful.checks.blocks import HEADINGS
from wakeful.checks.content.declared import declared_by, own_date
from wakeful.checks.content.languages import written_language
from wakeful.checks.content.own_links import marks_of, own_links
from wakeful.checks.pages import Page
from wakeful.checks.seo.sitemap_files import sitemaps_of
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.urls import resolve_if_valid

_GRACE = timedelta(days=7)


class Note(NamedTuple):
    written: str
    alternates: tuple[tuple[str, str], ...]
    day: date | None
    headings: int
    blocks: int
    links: bytes


def read(page: Page) -> Note:
    return Note(
        written_language(page.blocks),
        alternates_of(page),
        own_date(page, declared_by(page)),
        sum(block.tag in HEADINGS for block in page.blocks),
        len(page.blocks),
        marks_of(own_links(page)),
    )


def alternates_in(evidence: Evidence[Note]) -> dict[str, list[tuple[str, str]]]:
    """By page, each hreflang code of its own or of a sitemap, with the address that it leads to."""
    crawl, here = evidence.crawl, evidence.index.here
    named = {url: list(note.alternates) for url, note in evidence.notes.items()}
    for file, sitemap in sitemaps_of(crawl):
        for url, written in sitemap.alternates.items():
            if (page := here(url)) in named:
                named[page] += [
                    (code, to) for code, href in written if href and (to := resolve_if_valid(file, href))
                ]
    return {
        url: [
            (code.lower().replace("_", "-"), crawl.landing(here(to)).url) for code, to in dict.fromkeys(pairs)
        ]
        for url, pairs in named.items()
    }


def sign_of_age(source: Note, translation: Note, was_revised: bool) -> str:
    if not was_revised and source.day and translation.day and source.day - translation.day > _GRACE:
        return f"is dated {translation.day}, and its source {source.day}"
    if source.headings - translation.headings >= max(2, source.headings / 4):
        return f"has {translation.headings} of its source's {source.headings} headings"
    if source.blocks - translation.blocks >= max(5, source.blocks / 2):
        return f"has {translation.blocks} of its source's {source.blocks} paragraphs"
    return ""
