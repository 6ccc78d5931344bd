"""The words of a page, as a reader meets them."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wakeful.fetch.hidden import hidden_elements

# Control characters mark the structure, since a line feed is also in the markup's own white space.
LIST, ITEM, END = "\x01", "\x02", "\x03"
"""Each is a line of its own: a list begins, an item begins, and an item ends."""
STRUCTURE = frozenset({LIST, ITEM, END})
CELL = "\x04"
"""Before each cell of a table's row."""
BREAK = "\x05"

# fmt: off
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "dialog", "div",
    "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "optgroup", "option", "p", "pre",
    "section", "select", "summary", "table", "tbody", "tfoot", "thead", "tr", "ul",
})
# fmt: on
_NOTABLE = BLOCKS | {"td", "th", "sup"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TWO_DIGITS = re.compile(r"[0-9]{2}")


def page_text(html: str) -> str:
    """One line for each block, without markup, scripts or hidden elements."""
    tree = LexborHTMLParser(markup_of(html))
    if tree.body is None or "hidden" in tree.body.attrs:
        return ""
    remove(hidden_elements(tree))
    break_lines(tree.body)
    return "\n".join(shown_lines("\n".join(split_lines(tree.body.text()))))


def markup_of(html: str) -> bytes:
    """What the parser reads. Searching it is also quicker than searching the text."""
    return without_marks(html).encode(errors="ignore")


def without_marks(text: str) -> str:
    """An outsider's text must not pass for structure."""
    for mark in (LIST, ITEM, END, CELL, BREAK):
        text = text.replace(mark, " ")
    return text


def remove(nodes: Iterable[LexborNode]) -> None:
    """Take them out of their page. Each stays whole, so it can still be read."""
    for node in nodes:
        node.decompose(recursive=False)


def break_lines(root: LexborNode) -> list[LexborNode]:
    """Put marks where the text of `root` has a new line or cell. Returns the blocks inside it, in order."""
    blocks = []
    if root.tag == "pre":
        _keep_lines(root)
    below = root.traverse()
    next(below)
    for node in [node for node in below if node.tag in _NOTABLE]:
        tag = node.tag
        if tag in BLOCKS:
            blocks.append(node)
            node.insert_before(BREAK)
            node.insert_after(BREAK)
            if tag == "pre":
                _keep_lines(node)
        elif tag == "sup":
            _raise_cents(node)
        else:
            node.insert_before(CELL)
    return blocks


def _keep_lines(pre: LexborNode) -> None:
    for part in [part for part in pre.traverse(include_text=True) if "\n" in (part.text_content or "")]:
        part.replace_with(part.text().replace("\n", BREAK))


def _raise_cents(sup: LexborNode) -> None:
    """`$19<sup>99</sup>` is not $1999."""
    digits, before = sup.first_child, sup.prev
    if (
        digits
        and before
        and _TWO_DIGITS.fullmatch(digits.text_content or "")
        and before.text()[-1:].isdigit()
    ):
        digits.replace_with(digits.text().translate(_RAISED))


def split_lines(marked: str) -> list[str]:
    """The lines of text in which `break_lines` put marks, with single spaces."""
    lines = " ".join(marked.split()).split(BREAK)
    # Most are empty, and those are dropped at C's speed.
    return [line for line in filter(None, map(str.strip, lines)) if line[0] != CELL or line.strip(" " + CELL)]


def shown_lines(text: str) -> list[str]:
    """Lines that may hold marks, as a person reads them."""
    return [shown(line) for line in text.split("\n") if line not in STRUCTURE] if text else []


def shown(line: str) -> str:
    if CELL not in line:
        return line
    cells = [cell.strip() for cell in line.strip().removeprefix(CELL).rstrip(" " + CELL).split(CELL)]
    # After an empty cell, only bars can show which column a tick is in.
    return (" " if all(cells) else " | ").join(cells).strip()


def text_length(tree: LexborHTMLParser) -> int:
    """How many characters of text the page has. Far cheaper than `page_text`, and `tree` is left whole."""
    if tree.body is None:
        return 0
    return _characters(tree.body) - sum(map(_characters, tree.body.css("script, style")))


def _characters(node: LexborNode) -> int:
    text = node.text()
    return len(text) - sum(map(text.count, " \n\t"))
