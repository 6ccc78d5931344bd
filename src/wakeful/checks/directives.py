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


def canonical_of(page: Page) -> str:
    link = page.tree.css_first('link[rel~="canonical" i][href]')
    return (link and resolve_if_valid(page.base, link.attrs.sget("href"))) or ""


def is_noindex(page: Page) -> bool:
    metas = page.tree.css('meta[name="robots" i], meta[name="googlebot" i]')
    headers = [value for name, value in page.response.headers.items() if name.lower() == "x-robots-tag"]
    said = headers + [meta.attrs.sget("content") for meta in metas]
    return any(_NOINDEX.search(directives) for directives in said)
