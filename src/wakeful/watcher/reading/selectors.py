"""The selectors of a spec: CSS, which a value may end with `@attr`, or JSONPath."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from wakeful.errors import Invalid

ITSELF = "."
"""As a field, the row's own text."""
_ATTRIBUTE = re.compile(r"(?<!\\)@([A-Za-z_][\w:.-]*)\s*\Z")
_BRACKETS = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][()"']""")


class Target(NamedTuple):
    css: str
    """Empty for the row itself."""
    attribute: str | None


def is_path(selector: str) -> bool:
    return selector.startswith("$")


def target_of(selector: str) -> Target:
    ending = _ATTRIBUTE.search(selector)
    css = (selector[: ending.start()] if ending else selector).rstrip()
    return Target("" if css == ITSELF else css, ending[1].lower() if ending else None)


def is_css(selector: str) -> bool:
    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        return False
    return _unclosed(selector) is None


def is_bare_path(selector: str) -> bool:
    """Such as `price.amount`. The JSONPath library is imported only for a spec that may need it."""
    from wakeful.watcher.reading.documents.json_paths import as_path

    return as_path(selector) is not None


def check_path(selector: str) -> None:
    # The documents' readers take a spec, so they cannot be imported before it.
    from wakeful.watcher.reading.documents import json, json_paths

    json.check_path(json_paths.as_path(selector) or selector)


def check_selector(selector: str) -> None:
    if is_path(selector):
        check_path(selector)
    elif not is_css(selector):
        index = _fault_index(selector)
        found = f"{selector[index]!r} does not fit" if index < len(selector) else "it ends too soon"
        raise Invalid(
            f"This is not a CSS selector: {found}, at position {index + 1}. Write it like `main .price`."
        )


def _unclosed(selector: str) -> int | None:
    """CSS closes what is open at the end of the text, but in a spec that is a slip."""
    opened = []
    for token in _BRACKETS.finditer(selector):
        if token[0] in ("(", "[", '"', "'"):
            opened.append(token.start())
        elif token[0] in (")", "]") and opened:
            opened.pop()
    return opened[-1] if opened else None


def _fault_index(selector: str) -> int:
    """lexbor names no place, and cssselect knows fewer selectors. The fault is where both have given up."""
    import cssselect

    accepted = next((end for end in range(len(selector), 0, -1) if is_css(selector[:end])), 0)
    try:
        cssselect.parse(selector)
    except cssselect.SelectorError as error:
        if place := re.search(r" at (\d+)>?\Z", str(error)):
            return min(max(accepted, int(place[1])), len(selector))
    except RecursionError:
        pass
    return accepted
