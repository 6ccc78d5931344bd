"""A page's own words, block by block, without the menus and footers that its template adds."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wakeful.fetch.text import BLOCKS

CODE = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in a block's prose for each piece of code."""
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_NOT_WORDS = frozenset(
    {
        "script",
        "style",
        "noscript",
        "template",
        "svg",
        "math",
        "select",
        "button",
        "textarea",
        "iframe",
        "nav",
    }
)
_FURNITURE = (
    "footer, aside, dialog, [hidden], [aria-hidden=true], [role=navigation], [role=banner], "
    "[role=contentinfo], [role=complementary], [role=search], .headerlink, .breadcrumb, .breadcrumbs, .toc"
)
_FURNITURE_OF_A_BODY = (
    "body > header, body > div > header, .nav, .navbar, .navheader, .navfooter, .docnav, .menu, .sidebar, "
    ".footer, #nav, #menu, #sidebar, #header, #page-header, #footer"
)
_BLOCKS = (BLOCKS | {"td", "th"}) - {"br"}
_CODE = frozenset({"code", "kbd", "samp", "tt", "var", "pre"})
# What these hold is theirs, whatever is nested in them.
_KEEP_THEIR_NAME = frozenset({"pre", "blockquote", "li", "td", "th", "dt", "figcaption", *HEADINGS})


class Block(NamedTuple):
    tag: str
    """A paragraph inside a list item, a cell or a quotation has the name of that."""
    text: str
    prose: str
    """`text` with `CODE` for each piece of code. Empty for `pre`."""


def content_of(tree: LexborHTMLParser) -> LexborNode | None:
    """The element that holds the page's own part: `main`, its one `article`, or else the body."""
    articles = tree.tags("article")
    main = tree.css_first("main:not([hidden]), [role=main]")
    return main or (articles[0] if len(articles) == 1 else tree.body)


def furniture_in(content: LexborNode) -> set[int]:
    """The `mem_id` of each element that the template adds."""
    furniture = f"{_FURNITURE}, {_FURNITURE_OF_A_BODY}" if content.tag == "body" else _FURNITURE
    return {node.mem_id for node in content.css(furniture)}


def blocks_in(content: LexborNode) -> list[Block]:
    left_out = furniture_in(content)
    blocks: list[Block] = []
    text: list[str] = []
    prose: list[str] = []

    def close(name: str) -> None:
        if words := " ".join("".join(text).split()):
            said = words if text == prose else " ".join("".join(prose).split())
            blocks.append(Block(name, words, "" if name == "pre" else said))
        text.clear()
        prose.clear()

    # For each open element: the children still to come, the block that it is in, and what it is.
    open_elements = [(content.iter(include_text=True), "div", True, False)]
    while open_elements:
        children, name, is_block, in_code = open_elements[-1]
        for node in children:
            tag = node.tag or ""
            if tag == "-text" or tag == "br":
                text.append(piece := node.text_content or " ")
                if not in_code:
                    prose.append(piece)
            elif tag not in _NOT_WORDS and not (left_out and node.mem_id in left_out):
                starts_block = tag in _BLOCKS and name != "pre"
                if starts_block and text:
                    close(name)
                if tag in _CODE and not in_code:
                    prose.append(CODE)
                is_named = starts_block and not (name in _KEEP_THEIR_NAME and tag in ("p", "div"))
                inner = tag if is_named else name
                open_elements.append(
                    (node.iter(include_text=True), inner, starts_block, in_code or tag in _CODE)
                )
                break
        else:
            open_elements.pop()
            if is_block:
                close(name)
    return blocks
