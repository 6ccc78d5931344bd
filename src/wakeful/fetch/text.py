"""The words of a page, as a reader meets them."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = "script, style, noscript, template, iframe, svg, [hidden]"
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, dialog, div, dl, dt, fieldset,"
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol,"
    "option, p, pre, section, summary, table, tr, ul"
)
# Unicode's paragraph separator, which unlike a line feed does not occur in the markup's own white space.
_BREAK = "\u2029"


def page_text(html: str) -> str:
    """One line for each block, without markup, scripts or hidden elements."""
    body = LexborHTMLParser(html).body
    if body is None:
        return ""
    # Innermost first, so that no node is touched after its parent has gone.
    for node in reversed(body.css(_UNSEEN)):
        node.decompose()
    for node in body.css("pre"):
        for part in [part for part in node.traverse(include_text=True) if part.is_text_node]:
            part.replace_with(part.text().replace("\n", _BREAK))
    for selector, separator in ((_BLOCKS, _BREAK), ("td, th", " ")):
        for node in body.css(selector):
            node.insert_before(separator)
            node.insert_after(separator)
    lines = (" ".join(line.split()) for line in body.text().split(_BREAK))
    return "\n".join(line for line in lines if line)


def text_length(tree: LexborHTMLParser) -> int:
    """How many characters of text the page has. Far cheaper than `page_text`, and `tree` is left whole."""
    if tree.body is None:
        return 0
    return _characters(tree.body) - sum(map(_characters, tree.body.css("script, style")))


def _characters(node: LexborNode) -> int:
    text = node.text()
    return len(text) - sum(map(text.count, " \n\t"))
