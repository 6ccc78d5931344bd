"""What is wrong with the images in one page's markup."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from wakeful.checks.links import srcset_addresses
from wakeful.checks.pages import Page
from wakeful.fetch.urls import resolve_if_valid
from wakeful.prose import clipped

_MOST_FLAWS = 20
_CUES = 3
_CUE = 80
_REACH = 12

_FILE_NAME = re.compile(
    r".*\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|heic)|(?:img|dsc[fn]?|pxl|image|photo)[-_ ]?\d{3}[\d_-]*",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:image|img|photo|picture|graphic|alt|alt text|untitled|placeholder|undefined|null|bild|imagen|画像)?",
    re.IGNORECASE,
)
_UNSEEN = re.compile(r"display:none|visibility:hidden")
_SIZED_BY_CLASS = re.compile(r"(?<!\S)(?:aspect-(?!auto)|size-\d|h-[\d\[])")


class Flaw(NamedTuple):
    rule: str
    image: str
    """Its address. Empty for one that is written into the page."""
    detail: str = ""
    cue: str = ""
    """The start of the nearest text."""


def flaws_of(page: Page) -> tuple[Flaw, ...] | None:
    flaws: dict[tuple[str, str], Flaw] = {}
    unsized: list[LexborNode] = []
    named_links: dict[int, bool] = {}
    for image in page.tree.css('img, input[type="image" i]'):
        fault = _alt_fault(image, named_links) if len(flaws) < _MOST_FLAWS else None
        lacks_size = image.tag == "img" and not _has_size(image)
        if not (fault or lacks_size) or _is_pixel(image) or _is_hidden(image):
            continue
        if fault:
            rule, detail = fault
            flaw = Flaw(rule, _address(image, page), detail, _cue(image) if len(flaws) < _CUES else "")
            flaws.setdefault((rule, flaw.image), flaw)
        if lacks_size:
            unsized.append(image)
    more = f" and {len(unsized) - 1:,} more" if len(unsized) > 1 else ""
    sizes = [Flaw("dimensions-missing", _address(image, page), more) for image in unsized[:1]]
    return (*flaws.values(), *sizes) or None


def _alt_fault(image: LexborNode, named_links: dict[int, bool]) -> tuple[str, str] | None:
    alt = image.attrs.sget("alt")
    if _is_labelled(image) or image.attrs.sget("aria-hidden").lower() == "true":
        return None
    if not alt.strip() and (link := next((node for node in _around(image) if node.tag == "a"), None)):
        if link.mem_id not in named_links:
            named_links[link.mem_id] = "href" not in link.attrs or _has_name(link)
        if not named_links[link.mem_id]:
            return "link-unnamed", f"links to {clipped(link.attrs.sget('href'), 100)}"
    if image.attrs.sget("role").strip().lower() in ("presentation", "none"):
        return None
    if "alt" not in image.attrs:
        return "alt-in-title" if image.attrs.sget("title").strip() else "alt-missing", ""
    if alt and _FILLER.fullmatch(alt.strip()):
        return "alt-filler", f'alt="{clipped(alt, 100)}"'
    if alt and _is_file_name(alt.strip(), image.attrs.sget("src")):
        return "alt-file-name", f'alt="{clipped(alt, 100)}"'
    return None


def _is_file_name(alt: str, source: str) -> bool:
    """A word may describe the file that is named after it, but "rye-loaf-2" was copied from the file."""
    stem = unquote(source[:2000].partition("?")[0].rpartition("/")[2]).rpartition(".")[0]
    is_slug = " " not in alt and ("_" in alt or (alt.count("-") > 1 and alt.islower()))
    return (is_slug and alt.lower() == stem.lower()) or (
        alt.count(" ") < 6 and bool(_FILE_NAME.fullmatch(alt))
    )


def _is_labelled(node: LexborNode) -> bool:
    return bool(node.attrs.sget("aria-label").strip() or node.attrs.sget("aria-labelledby").strip())


def _has_name(link: LexborNode) -> bool:
    return bool(link.text().strip()) or any(
        _is_labelled(node) or node.attrs.sget("alt").strip() or node.attrs.sget("title").strip()
        for node in link.traverse()
    )


def _around(node: LexborNode) -> Iterator[LexborNode]:
    """The element, and the nearest of those that hold it."""
    for _ in range(_REACH):
        yield node
        if node.tag == "body" or node.parent is None:
            return
        node = node.parent


def _is_hidden(image: LexborNode) -> bool:
    return any(
        node.tag == "noscript"
        or "hidden" in node.attrs
        or node.attrs.sget("aria-hidden").lower() == "true"
        or _UNSEEN.search(_style(node))
        for node in _around(image)
    )


def _style(node: LexborNode) -> str:
    return "".join(node.attrs.sget("style")[:2000].lower().split())


def _sides(image: LexborNode) -> list[str]:
    styled = dict(rule.partition(":")[::2] for rule in _style(image).split(";"))
    return [image.attrs.sget(side).strip() or styled.get(side, "") for side in ("width", "height")]


def _is_pixel(image: LexborNode) -> bool:
    # A lazy loader's stand-in may be one pixel too, but it names the real image.
    is_tiny = all(side.removesuffix("px") in ("0", "1") for side in _sides(image))
    return is_tiny and "data-src" not in image.attrs


def _has_size(image: LexborNode) -> bool:
    return all(side not in ("", "auto") for side in _sides(image)) or any(
        "aspect-ratio:" in _style(node) or _SIZED_BY_CLASS.search(node.attrs.sget("class")[:2000])
        for node in islice(_around(image), 2)
    )


def _address(image: LexborNode, page: Page) -> str:
    written = [image.attrs.sget(name) for name in ("data-src", "data-lazy-src", "src")]
    written += srcset_addresses(image.attrs.sget("srcset"))[:1]
    addresses = (resolve_if_valid(page.base, one) for one in written if one.strip() and len(one) < 2000)
    return next(filter(None, addresses), "")


def _cue(image: LexborNode) -> str:
    for node in _around(image):
        before, after = node.prev, node.next
        for _ in range(3):
            for near in (after, before):
                if near and near.tag not in ("script", "style") and (words := (near.text() or "").strip()):
                    return " ".join(words[:_CUE].split())
            before, after = before and before.prev, after and after.next
    return ""
