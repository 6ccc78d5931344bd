"""Each page's set of `hreflang` annotations, from its head, its Link header and the sitemaps."""

import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from wakeful.checks.alternates import alternates_of
from wakeful.checks.pages import Page
from wakeful.checks.seo.addresses import locator
from wakeful.checks.seo.sitemap_files import sitemaps_of
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.alternates import ANNOTATION, annotations_in
from wakeful.fetch.urls import resolve_if_valid

Alternates = tuple[tuple[str, str], ...]


class Note(NamedTuple):
    packed: bytes
    """Its alternates, which differ from each other by a few letters, compressed."""
    faults: tuple[tuple[str, str], ...]


class Sets(NamedTuple):
    alternates: dict[str, Alternates]
    """By page, with addresses as they are in this crawl. Pages with the same set share it."""
    faults: list[tuple[str, str, str]]
    """A rule that is broken as the annotations are written, with the page and the detail."""


def read(page: Page) -> Note | None:
    written = annotations_in(page.tree, page.response)
    if not written:
        return None
    faults = dict(_address_faults(written, page.base))
    if page.tree.body and page.tree.body.css_first(ANNOTATION):
        faults["outside-head"] = ""
    return Note(zlib.compress(json.dumps(sorted(alternates_of(page))).encode(), 1), tuple(faults.items()))


def sets_of(evidence: Evidence[Note | None]) -> Sets:
    @cache
    def unpacked(packed: bytes) -> Alternates:
        return _interned(json.loads(zlib.decompress(packed)))

    @cache
    def resolved(written: Alternates, base: str) -> Alternates:
        return _interned(
            (code, url) for code, href in written if href and (url := resolve_if_valid(base, href))
        )

    notes = {url: note for url, note in evidence.notes.items() if note}
    found = [(url, unpacked(note.packed)) for url, note in notes.items()]
    faults = [(rule, url, detail) for url, note in notes.items() for rule, detail in note.faults]
    for file, sitemap in sitemaps_of(evidence.crawl):
        for url, written in sitemap.alternates.items():
            found.append((url, resolved(written, file)))
            faults += [(rule, url, detail) for rule, detail in dict(_address_faults(written, file)).items()]
        resolved.cache_clear()
    here = locator(evidence, {url for alternates in {one for _, one in found} for _, url in alternates})

    @cache
    def joined(before: Alternates, more: Alternates) -> Alternates:
        return _interned(sorted({*before, *((code, here(url)) for code, url in more)}))

    sets: dict[str, Alternates] = {}
    for url, alternates in found:
        sets[here(url)] = joined(sets.get(here(url), ()), alternates)
    return Sets(sets, [(rule, here(url), detail) for rule, url, detail in faults])


def _interned(alternates: Iterable[tuple[str, str]]) -> Alternates:
    return tuple((sys.intern(code), sys.intern(url)) for code, url in alternates)


def _address_faults(written: Iterable[tuple[str, str]], base: str) -> Iterator[tuple[str, str]]:
    for code, address in written:
        if not address or not resolve_if_valid(base, address):
            yield "invalid-address", f'{code[:35]}: "{address[:100]}"'
        elif not address.lower().startswith(("http://", "https://")):
            yield "relative-address", f"{code[:35]}: {address[:100]}"
