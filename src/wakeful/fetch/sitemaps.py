"""Sitemaps in every form of sitemaps.org: XML, an index, plain text, and any of them gzipped."""

import re
import zlib
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from lxml import etree

from wakeful.fetch.responses import Response
from wakeful.fetch.urls import resolve_if_valid
from wakeful.fetch.xml import mended

# Both limits are the protocol's own.
MAX_BYTES = 52_428_800
MAX_ENTRIES = 50_000
_END = re.compile(r"</(?:\w+:)?(?:urlset|sitemapindex)\s*>|<urlset[^<>]*/>")


class Details(NamedTuple):
    title: str = ""
    """Only news sitemaps have one."""
    date: str = ""
    """As written."""


@dataclass(frozen=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    details: dict[str, Details] = field(default_factory=dict)
    """Of the pages that have any."""
    sitemap_dates: dict[str, str] = field(default_factory=dict)
    locales: frozenset[str] = frozenset()
    """The `hreflang` values, as written."""
    alternates: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    """Of the pages that have any: each `hreflang` and its address, as written."""
    is_whole: bool = False
    """False if it was cut short, or is no sitemap at all."""


def read_sitemap(response: Response) -> Sitemap:
    """Whatever can be read from it. A faulty sitemap still leads to pages."""
    text = unzipped(response).text.strip()
    if not text.startswith("<"):
        lines = [line for line in text.splitlines() if line.lstrip().startswith("http")]
        urls = [url for line in lines[:MAX_ENTRIES] if (url := _url(response.url, line))]
        return Sitemap(pages=urls, is_whole=bool(urls))
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, encoding="utf-8")
    root = etree.fromstring(mended(text).encode(), parser)
    if root is None:
        return Sitemap()
    pages = _located(response.url, root, "{*}url")
    sitemaps = _located(response.url, root, "{*}sitemap")
    return Sitemap(
        pages=[url for url, _ in pages],
        sitemaps=[url for url, _ in sitemaps],
        details={url: details for url, entry in pages if any(details := _details(entry))},
        sitemap_dates={url: _details(entry).date for url, entry in sitemaps},
        locales=frozenset(filter(None, (link.get("hreflang") for link in root.iter("{*}link")))),
        alternates={url: found for url, entry in pages if (found := _alternates(entry))},
        is_whole=_END.search(text) is not None,
    )


def unzipped(response: Response) -> Response:
    """A copy, so that its text is not kept. It stops one byte past the limit, and is empty if damaged."""
    if not response.body.startswith(b"\x1f\x8b"):
        return replace(response)
    try:
        return replace(response, body=zlib.decompressobj(wbits=31).decompress(response.body, MAX_BYTES + 1))
    except zlib.error:
        return replace(response, body=b"")


def _located(base: str, root: etree._Element, tag: str) -> list[tuple[str, etree._Element]]:
    entries = islice(root.iterfind(tag), MAX_ENTRIES)
    # The first `loc` only: images and videos have their own, deeper down.
    return [(url, entry) for entry in entries if (url := _url(base, entry.findtext("{*}loc", "")))]


def _details(entry: etree._Element) -> Details:
    date = entry.findtext("{*}news/{*}publication_date") or entry.findtext("{*}lastmod", "")
    return Details(entry.findtext("{*}news/{*}title", "").strip(), date.strip())


def _alternates(entry: etree._Element) -> tuple[tuple[str, str], ...]:
    links = (link for link in entry.iterchildren("{*}link") if "hreflang" in link.attrib)
    return tuple((link.get("hreflang", "").strip(), link.get("href", "").strip()) for link in links)


def _url(base: str, reference: str) -> str | None:
    return resolve_if_valid(base, reference.strip()) if reference.strip() else None
