"""The elements of a page that no visitor sees, as far as its own HTML tells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wakeful.fetch.prices import read_price

_NEVER_SHOWN = "audio, canvas, datalist, desc, iframe, noscript, rp, script, style, template, title, video"
_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "display-none"})
_SHOWN_AT_SOME_WIDTH = re.compile(
    r"(?:\b(?:sm|md|lg|xl|2xl|min-\S{1,20}):|\bd-(?:sm|md|lg|xl|xxl)-)"
    r"(?:block|flex|grid|inline|table|contents|visible)"
)
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_DISPLAY = re.compile(r"display\s*:\s*(\w)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = re.compile(r"[.#][\w-]+")
_PLAIN_NAME = re.compile(r"[.#][A-Za-z_][\w-]*", re.ASCII)
_MOST_NAMES_IN_A_QUERY = 30


class _Rules(NamedTuple):
    """By `.class` or `#id`, where in the page's style the last rule is that hides it, or that shows it."""

    hiding: dict[str, int]
    showing: dict[str, int]


def hidden_elements(tree: LexborHTMLParser) -> list[LexborNode]:
    """Those inside the body. The body itself is only ever hidden until a script has run."""
    body = tree.body
    if body is None:
        return []
    rules = _rules(tree)
    names = list(rules.hiding) if len(rules.hiding) <= _MOST_NAMES_IN_A_QUERY else ["[class]", "[id]"]
    suspects = body.css(", ".join(["[hidden], [style], [aria-hidden=true], [type=hidden], dialog", *names]))
    # A selector list gives an element once for each selector that it matches.
    distinct = {node.mem_id: node for node in suspects if node.tag != "body"}
    return [
        *body.css(_NEVER_SHOWN),
        *(node for node in distinct.values() if _is_hidden(node, rules)),
    ]


def _is_hidden(node: LexborNode, rules: _Rules) -> bool:
    attributes = node.attributes
    style, classes = attributes.get("style") or "", attributes.get("class") or ""
    if "hidden" in attributes:
        return attributes["hidden"] != "until-found"
    if _HIDING.search(style) or attributes.get("type") == "hidden":
        return True
    if node.tag == "dialog":
        return "open" not in attributes
    if _DISPLAY.search(style) or _SHOWN_AT_SOME_WIDTH.search(classes):
        return False
    names = [f"#{attributes.get('id')}", *(f".{name}" for name in classes.split())]
    hidden_at = max(rules.hiding.get(name, -1) for name in names)
    if hidden_at > max(rules.showing.get(name, -1) for name in names):
        return True
    return attributes.get("aria-hidden") == "true" and _is_closed_panel(node, classes)


def _is_closed_panel(node: LexborNode, classes: str) -> bool:
    """`aria-hidden` also marks what is seen: a styled price, a slide, the page behind a dialog."""
    if node.tag not in ("div", "p", "section", "aside", "nav", "ul") or "slide" in classes:
        return False
    text = node.text()
    return len(text) < 2000 and not node.css_matches("main, h1, h2") and read_price(text) is None


def _rules(tree: LexborHTMLParser) -> _Rules:
    sheets = (
        style.text()
        for style in tree.tags("style")
        if style.attrs.get("media") in (None, "all", "screen")
        and style.parent
        and style.parent.tag != "noscript"
    )
    rules = _Rules({f".{name}": 0 for name in _CLASSES}, {})
    for place, selectors, hides in _display_rules(_COMMENT.sub("", "".join(sheets))):
        if hides:
            parts = (part.strip() for part in selectors.split(","))
            rules.hiding.update({part: place for part in parts if _PLAIN_NAME.fullmatch(part)})
        else:
            # In `.tab.active`, it is the last name that decides.
            names = (_NAME.findall(part) for part in selectors.split(","))
            rules.showing.update({found[-1]: place for found in names if found})
    # These are meant to win, wherever they stand.
    rules.hiding.update({f".{name}": 2**31 for name in _CLASSES if f".{name}" not in rules.showing})
    return rules


def _display_rules(css: str) -> Iterator[tuple[int, str, bool]]:
    """The rules that show, or that hide on every screen: place, selectors, and whether it hides."""
    depth = 0
    for place, rule in enumerate(css.split("}"), 1):
        depth += rule.count("{")
        if "display" in rule or "visibility" in rule:
            head, _, declarations = rule.rpartition("{")
            selectors = head.rpartition("{")[2].rpartition(";")[2]
            if not _HIDING.search(declarations):
                yield place, selectors, False
            elif depth == 1:
                yield place, selectors, True
        depth = max(depth - 1, 0)
