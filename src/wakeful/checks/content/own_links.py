"""The links in a page's own text, as against those in its menus and footers."""

import re
from collections.abc import Iterable, Iterator
from zlib import crc32

from selectolax.lexbor import LexborNode

from wakeful.checks.blocks import content_of, furniture_in
from wakeful.checks.links import Link
from wakeful.checks.pages import Page
from wakeful.fetch.urls import origin_of, resolve_if_valid

_MOST = 100
_MARK_BYTES = 4
_CUES = ("ccording to", "ccording to the", "ccording to a", "ccording to our", "Source:", "Sources:")
_CITING = re.compile(r"(?:ccording to|Sources?:) .{0,200}")


def own_links(page: Page, selector: str = 'a[href]:not([href^="#"])') -> Iterator[tuple[str, LexborNode]]:
    content = content_of(page.tree)
    if content is None or not (nodes := content.css(selector)):
        return
    is_own = {content.mem_id: True} | dict.fromkeys(furniture_in(content), False)
    found: dict[str, str | None] = {}
    for node in nodes:
        if _is_own(node, is_own):
            reference = node.attrs.sget("href").partition("#")[0]
            if reference not in found:
                found[reference] = resolve_if_valid(page.base, reference)
            if url := found[reference]:
                yield url, node


def outside_links(page: Page) -> Iterator[tuple[str, LexborNode]]:
    links = own_links(page, 'a[href^="http" i], a[href^="//"]')
    return ((url, node) for url, node in links if origin_of(url) != origin_of(page.url))


def cited_links(page: Page) -> Iterator[tuple[str, LexborNode]]:
    """Its outside links, and those to its own site that it gives as a source."""
    yield from outside_links(page)
    if cited := "\n".join(_CITING.findall(page.text)[:_MOST]):
        for url, node in own_links(page):
            text = " ".join(node.text().split())
            if text and any(f"{cue} {text}" in cited for cue in _CUES):
                yield url, node


def marks_of(links: Iterable[tuple[str, LexborNode]]) -> bytes:
    """A few bytes for each address, by which `marked` finds it again among the crawl's links."""
    return b"".join(map(_mark, list(dict.fromkeys(url for url, _ in links))[:_MOST]))


def marked(links: Iterable[Link], marks: bytes) -> list[str]:
    wanted = {marks[start : start + _MARK_BYTES] for start in range(0, len(marks), _MARK_BYTES)}
    return [url for url in dict.fromkeys(link.url for link in links) if _mark(url) in wanted]


def _mark(url: str) -> bytes:
    return crc32(url.encode(errors="replace")).to_bytes(_MARK_BYTES)


def _is_own(link: LexborNode, known: dict[int, bool]) -> bool:
    """Adds the elements on the way up to `known`, so that each is climbed once."""
    climbed = []
    node: LexborNode | None = link
    while node is not None and node.mem_id not in known and node.tag != "nav":
        climbed.append(node.mem_id)
        node = node.parent
    is_own = node is not None and known.get(node.mem_id, False)
    known.update(dict.fromkeys(climbed, is_own))
    return is_own
