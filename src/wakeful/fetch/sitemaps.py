"""Sitemaps in every form of sitemaps.org: XML, an index, plain text, and any of them gzipped."""

import re
import zlib
from dataclasses import dataclass, field, replace

from lxml import etree

from wakeful.fetch.responses import Response
from wakeful.fetch.urls import resolve_if_valid

# Both limits are the protocol's own.
_MAX_BYTES = 52_428_800
_MAX_ENTRIES = 50_000
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)


@dataclass(frozen=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def read_sitemap(response: Response) -> Sitemap:
    """Whatever can be read from it. A faulty sitemap still leads to pages."""
    if response.body.startswith(b"\x1f\x8b"):
        try:
            response = replace(
                response, body=zlib.decompressobj(wbits=31).decompress(response.body, _MAX_BYTES)
            )
        except zlib.error:
            return Sitemap()
    text = response.text.strip()
    if not text.startswith("<"):
        lines = [line for line in text.splitlines() if line.lstrip().startswith("http")]
        return Sitemap(pages=_urls(response.url, lines))
    # The commonest fault in sitemaps. The parser would recover by dropping part of the address.
    text = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, encoding="utf-8")
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        return Sitemap()
    # The first `loc` only: images and videos have their own, deeper down.
    pages, sitemaps = (
        _urls(response.url, [entry.findtext("{*}loc", "") for entry in root.iterfind(tag)])
        for tag in ("{*}url", "{*}sitemap")
    )
    return Sitemap(pages, sitemaps)


def _urls(base: str, references: list[str]) -> list[str]:
    urls = (resolve_if_valid(base, text.strip()) for text in references[:_MAX_ENTRIES] if text.strip())
    return [url for url in urls if url]
