"""A visible element, which knows its text and what it holds without a walk of the tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wakeful.watcher.reading.lines import tidy
from wakeful.watcher.reading.selectors import target_of

SHORT = 200
"""The most characters that a name or a value may have."""
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_NOT_DATA = frozenset({"class", "style", "id", "role", "type", "itemprop"})


def squashed(text: str) -> str:
    """Without white space, which markup adds and drops freely."""
    return "".join((text if text.isascii() else tidy(text).translate(_LOWERED)).split())


@dataclass(eq=False, slots=True, repr=False)
class Element:
    node: LexborNode
    tag: str
    parent: "Element | None"
    position: int
    """Among its parent's elements, hidden ones too, from 1."""
    depth: int
    index: int
    """In the page's order."""
    pieces: list[str]
    """All the text of the page, of which its own is `first_piece` to `end_piece`."""
    first_piece: int
    start: int
    """Where its text starts in the page's squashed text."""
    end_piece: int = 0
    end: int = 0
    end_index: int = 0
    children: list["Element"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(self.pieces[self.first_piece : self.end_piece]).split())

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def classes(self) -> list[str]:
        return (self.node.attrs.get("class") or "").split()

    @property
    def previous(self) -> "Element | None":
        siblings = self.parent.children if self.parent else [self]
        place = siblings.index(self)
        return siblings[place - 1] if place else None

    def holds(self, other: "Element") -> bool:
        """An element holds itself."""
        return self.index <= other.index < self.end_index

    def lineage(self) -> Iterator["Element"]:
        """Itself, its parent, and so on up to the body."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


def around(elements: Sequence[Element]) -> Element:
    """The smallest element that holds them all."""
    first, last = (edge(elements, key=lambda one: one.index) for edge in (min, max))
    return next(one for one in first.lineage() if one.holds(last))


class Place(NamedTuple):
    """Where a value is written: an element's text, or one of its attributes."""

    element: Element
    attribute: str | None = None

    @staticmethod
    def attributes_of(element: Element) -> list["Place"]:
        names = (name for name in element.node.attributes if name not in _NOT_DATA)
        return [Place(element, name) for name in names if target_of(f"@{name}").attribute == name]

    def read(self) -> str:
        if self.attribute is None:
            return self.element.text
        return " ".join((self.element.node.attrs.get(self.attribute) or "").split())

    def selector(self, css: str) -> str:
        return f"{css}@{self.attribute}" if self.attribute else css
