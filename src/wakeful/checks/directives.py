"""What a page tells search engines about itself."""

import re

from wakeful.checks.pages import Page
from wakeful.fetch.urls import resolve_if_valid

_NOINDEX = re.compile(
    r"(?:^|,|(?:googlebot|bingbot):)\s*(?:noindex|none)\b|\snoindex\b(?<!:\snoindex)", re.IGNORECASE
)


def title_of(page: Page) -> str:
    """An SVG's `<title>` is not the page's."""
    title = page.tree.css_first("title:not(svg title)")
    return " ".join(title.text().split()) if title else ""


def canonicals_in(page: Page) -> list[str]:
    """As written, in the markup and then in the Link header."""
    tags = [link.attrs.sget("href") for link in page.tree.css('link[rel~="canonical" i][href]')]
    headers = [link["url"] for link in page.response.links if link.get("rel", "").lower() == "canonical"]
    return tags + headers


def canonical_of(page: Page) -> str:
    written = canonicals_in(page)
    return (written and resolve_if_valid(page.base, written[0])) or ""


def is_noindex(page: Page) -> bool:
    metas = page.tree.css('meta[name="robots" i], meta[name="googlebot" i], meta[name="bingbot" i]')
    return is_noindex_by_header(page) or any(_NOINDEX.search(meta.attrs.sget("content")) for meta in metas)


def is_noindex_by_header(page: Page) -> bool:
    headers = page.response.headers.items()
    return any(_NOINDEX.search(value) for name, value in headers if name.lower() == "x-robots-tag")
