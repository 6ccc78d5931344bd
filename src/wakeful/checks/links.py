"""The links and anchors in a page's markup."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wakeful.fetch.urls import folder_of, resolve, resolve_if_valid

Kind = Literal["link", "hint", "frame", "image", "script", "style", "file"]
"""A link is for people to follow, and a hint is a `<link>` to another page."""
PAGE_KINDS: frozenset[Kind] = frozenset({"link", "hint", "frame"})

_SOURCES: dict[str, Kind] = {
    "img": "image",
    "input": "image",
    "script": "script",
    "iframe": "frame",
    "frame": "frame",
    **dict.fromkeys(("source", "video", "audio", "track", "embed"), "file"),
}
# Others name an origin or a vocabulary (`preconnect`, `dns-prefetch`, `profile`), not a thing to load.
_RELATIONS: dict[str, Kind] = {
    "stylesheet": "style",
    "modulepreload": "script",
    **dict.fromkeys(("icon", "apple-touch-icon", "mask-icon"), "image"),
    **dict.fromkeys(("manifest", "preload", "search"), "file"),
    **dict.fromkeys(
        ("alternate", "canonical", "next", "prev", "up", "index", "contents", "prefetch"), "hint"
    ),
    **dict.fromkeys(("author", "help", "license", "copyright", "amphtml"), "hint"),
}
# An address runs to the next white space, and may hold commas. Its descriptor runs to the next comma.
_CANDIDATE = re.compile(r"[\s,]*([^\s,](?:\S*[^\s,])?)(?:,|\s[^,]*|$)")
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_SPACE = " \t\n\r\f"


class Link(NamedTuple):
    url: str
    """Absolute and without its fragment, or as written if it is malformed."""
    fragment: str
    kind: Kind
    text: str
    malformed: bool = False


def base_of(tree: LexborHTMLParser, url: str) -> str:
    declared = tree.css_first("base[href]")
    return (declared and resolve_if_valid(url, declared.attrs.sget("href"))) or url


def links_in(tree: LexborHTMLParser, base: str) -> list[Link]:
    """Each web address that the page refers to, once for each kind."""
    folder = folder_of(base)
    links: dict[tuple[str, Kind], Link] = {}
    for written, kind, node in _references(tree):
        if (written, kind) in links:
            continue
        reference, _, fragment = written.strip(_SPACE).partition("#")
        if not reference and (not fragment or kind not in ("link", "hint")):
            continue
        try:
            # The `#` keeps a space that stood before the fragment, as a browser does.
            target = _resolved(base if reference[:1] in "?" else folder, f"{reference}#")
        except ValueError:
            if reference.lower().startswith(("http", "//")):
                links[written, kind] = Link(reference, "", kind, _label(node), malformed=True)
            continue
        if target:
            links[written, kind] = Link(target, fragment, kind, _label(node))
    return list(links.values())


def anchors_in(tree: LexborHTMLParser) -> frozenset[str]:
    named = [node.attrs.sget("name") for node in tree.css("a[name]")]
    return frozenset([node.id or "" for node in tree.css("[id]")] + named)


def srcset_addresses(srcset: str) -> list[str]:
    return _CANDIDATE.findall(srcset.strip(_SPACE + ","))


# Pages of one folder share most of their links.
_resolved = lru_cache(maxsize=8192)(resolve)


def _references(tree: LexborHTMLParser) -> Iterator[tuple[str, Kind, LexborNode]]:
    for node in tree.css("[href], [src], [srcset], [poster], object[data], meta[http-equiv]"):
        tag, attributes = node.tag, node.attributes
        if tag == "a" or tag == "area":
            # Rails and its kin turn a link with a method into a form.
            if "data-method" not in attributes and "data-turbo-method" not in attributes:
                yield attributes.get("href") or "", "link", node
        else:
            for reference, kind in _embedded(tag or "", attributes):
                if reference:
                    yield reference, kind, node


def _embedded(tag: str, attributes: dict[str, str | None]) -> Iterator[tuple[str | None, Kind]]:
    if tag == "link":
        relations = (attributes.get("rel") or "").lower().split()
        if kind := next((_RELATIONS[name] for name in relations if name in _RELATIONS), None):
            yield attributes.get("href"), kind
    elif tag == "meta":
        is_refresh = (attributes.get("http-equiv") or "").lower() == "refresh"
        if is_refresh and (match := _REFRESH.match(attributes.get("content") or "")):
            yield match[1], "link"
    elif tag == "object":
        yield attributes.get("data"), "file"
    elif tag in _SOURCES:
        yield attributes.get("src"), _SOURCES[tag]
        yield attributes.get("poster"), "image"
        for address in srcset_addresses(attributes.get("srcset") or ""):
            yield address, "image"


def _label(node: LexborNode) -> str:
    return node.text()[:200] or node.attrs.sget("alt")[:200]
