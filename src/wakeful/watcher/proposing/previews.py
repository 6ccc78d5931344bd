"""A page made harmless, in which each element says how to find it in the original."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

import nh3

from wakeful.fetch.text import remove
from wakeful.watcher.proposing.structure.elements import Element
from wakeful.watcher.proposing.structure.hooks import identifier
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import position_of

_ROOM_FOR_SELECTORS = 2_000_000
_LONGEST_SELECTOR = 1000
_TAGS = nh3.ALLOWED_TAGS - {"img", "area", "map"} | {
    "main",
    "section",
    "address",
    "button",
    "label",
    "tfoot",
    "style",
}
_UNSHOWN = {
    "script",
    "noscript",
    "template",
    "iframe",
    "object",
    "svg",
    "math",
    "title",
    "textarea",
    "select",
}
# An escaped letter could spell any of the others.
_LOADS = re.compile(r"(?:url|src|image|image-set)(?=\()|(?<=@)import|\\(?=[a-z\d])", re.IGNORECASE)


def harmless_document(page: Outline) -> str:
    """It changes the page's tree."""
    styles = [node.text() for node in page.tree.css("style:not(svg *, math *, noscript *, [media=print])")]
    selectors = _selectors(page)
    for node in page.tree.css("[data-pick]"):
        del node.attrs["data-pick"]
    for element, selector in selectors.items():
        element.node.attrs["data-pick"] = selector
    page.remove_unseen()
    remove(page.tree.css("style"))
    for image in page.body.node.css("img"):
        image.replace_with(f" {image.attrs.get('alt') or ''} ")
    body = _cleaner().clean(
        "".join(f"<style>{_without_loads(css)}</style>" for css in styles) + (page.body.node.inner_html or "")
    )
    own = (files("wakeful.watcher.proposing") / "preview.css").read_text(encoding="utf-8")
    head = f'<meta charset="utf-8"><title>Preview</title><style>{own}</style>'
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def _selectors(page: Outline) -> dict[Element, str]:
    """Quick to make, and good only for this copy of the page."""
    counts = Counter(
        mark.lower()
        for node in page.tree.css("[id], [class]")
        for mark in _marks(node.attrs.get("id"), (node.attrs.get("class") or "").split())
    )
    found, room = {page.body: "body"}, _ROOM_FOR_SELECTORS
    for element in page.inside(page.body):
        if not element.size:
            continue
        unique = (
            mark
            for mark in _marks(element.node.attrs.get("id"), element.classes)
            if counts[mark.lower()] == 1
        )
        selector = next((mark[0] + identifier(mark[1:]) for mark in unique), None)
        if not selector and element.parent in found and (step := position_of(page, element)):
            selector = f"{found[element.parent]}>{step}"
        if selector and len(selector) <= min(room, _LONGEST_SELECTOR):
            found[element] = selector
            room -= len(selector)
    return found


def _marks(name: str | None, classes: list[str]) -> list[str]:
    return [*([f"#{name}"] if name else []), *(f".{one}" for one in classes)]


def _without_loads(css: str) -> str:
    return _LOADS.sub("_", css)


def _attribute(_tag: str, name: str, value: str) -> str:
    return _without_loads(value) if name == "style" else value


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        clean_content_tags=_UNSHOWN,
        attributes={"*": {"id", "class", "style", "dir", "lang", "colspan", "rowspan", "data-pick"}},
        attribute_filter=_attribute,
        link_rel=None,
    )
