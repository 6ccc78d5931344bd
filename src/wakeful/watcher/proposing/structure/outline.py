"""A page as the reader sees it, indexed for the searches that proposing needs."""

from collections import defaultdict
from functools import cached_property

from selectolax.lexbor import LexborNode

from wakeful.fetch.responses import Response
from wakeful.fetch.text import BLOCKS
from wakeful.fetch.urls import resolve_if_valid
from wakeful.watcher.proposing.structure.elements import SHORT, Element, Place, squashed
from wakeful.watcher.reading.lines import tidy
from wakeful.watcher.reading.page import Page
from wakeful.watcher.reading.spec import Spec

_DEEPEST = 100
_CROWD = 2000
_LONGEST_TITLE = 500
_APART = BLOCKS | {"td", "th"}


class Outline:
    def __init__(self, response: Response, spec: Spec) -> None:
        """Without what `spec` ignores. Raises `Unreadable`."""
        self._page = Page(response.text, spec)
        self.tree = self._page.tree
        self.title = tidy(self._page.title[:_LONGEST_TITLE])
        self.url = response.url
        self.elements: list[Element] = []
        self.pieces: list[str] = []
        self.crowded = False
        """Whether some element has so many children that counting them is slow."""
        self._squashed: list[str] = []
        self._length = 0
        self.body = self._add(self._page.body, None, 1)
        self.squashed = "".join(self._squashed)
        self._by_node = {element.node.mem_id: element for element in self.elements}

    def remove_unseen(self) -> None:
        """Takes what is hidden or ignored out of the tree, after which no selector can be trusted."""
        self._page.remove_noise()

    def inside(self, element: Element) -> list[Element]:
        return self.elements[element.index + 1 : element.end_index]

    def find(self, selector: str, within: Element | None = None) -> list[Element]:
        found = (self._by_node.get(node.mem_id) for node in (within or self.body).node.css(selector))
        return [element for element in dict.fromkeys(found) if element]

    def first(self, selector: str, within: Element) -> Element | None:
        """What a field's selector reads: `within` itself only if nothing in it matches."""
        found = self.find(selector, within)
        return next((one for one in found if one is not within), within if found else None)

    def saying(self, text: str) -> list[Element]:
        """The innermost elements whose whole text this is."""
        return self._by_text.get(squashed(text), [])

    def spanning(self, start: int, end: int) -> Element:
        """The smallest element that has this stretch of the squashed text."""
        element = self.body
        while inner := next((one for one in element.children if one.start <= start < end <= one.end), None):
            element = inner
        return element

    @cached_property
    def base(self) -> str:
        """What the page's links are relative to."""
        base = self.tree.css_first("base[href]")
        return (base and resolve_if_valid(self.url, base.attrs.sget("href"))) or self.url

    @cached_property
    def short(self) -> list[Element]:
        """Those that could be a name or a value. Of several with the same text, the innermost."""
        return [
            one
            for one in self.elements
            if 0 < one.size <= SHORT and all(child.size < one.size for child in one.children)
        ]

    @cached_property
    def by_attribute(self) -> dict[str, list[Place]]:
        """The attributes that have each value."""
        found = defaultdict(list)
        for element in self.elements:
            for place in Place.attributes_of(element):
                found[place.read()].append(place)
        return found

    @cached_property
    def _by_text(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for element in self.short:
            found[self.squashed[element.start : element.end]].append(element)
        return found

    def _add(self, node: LexborNode, parent: Element | None, position: int) -> Element:
        tag, depth = node.tag or "", parent.depth + 1 if parent else 0
        element = Element(
            node,
            tag,
            parent,
            position,
            depth,
            len(self.elements),
            self.pieces,
            len(self.pieces),
            self._length,
        )
        self.elements.append(element)
        if tag in _APART:
            self.pieces.append("\n")
        if depth < _DEEPEST:
            self._add_children(element)
        else:
            self._add_text(node.text())
        if tag in _APART:
            self.pieces.append("\n")
        element.end_piece, element.end, element.end_index = len(self.pieces), self._length, len(self.elements)
        return element

    def _add_children(self, element: Element) -> None:
        position = 0
        for node in element.node.iter(include_text=True):
            if node.is_text_node:
                self._add_text(node.text_content or "")
            elif node.is_element_node:
                position += 1
                if self._page.shows(node):
                    element.children.append(self._add(node, element, position))
        self.crowded |= position > _CROWD

    def _add_text(self, text: str) -> None:
        self.pieces.append(text)
        self._squashed.append(squashed(text))
        self._length += len(self._squashed[-1])
