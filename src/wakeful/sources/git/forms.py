"""The forms in a template or a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from wakeful.sources.git.places import MARKDOWN, extension

# fmt: off
TEMPLATES = MARKDOWN | {
    "html", "htm", "astro", "jsx", "tsx", "vue", "svelte", "njk", "liquid", "hbs", "ejs", "erb", "php",
    "twig", "webc", "gohtml",
}
# fmt: on
MOST_CHARACTERS = 50_000

_TAG = re.compile(r"<form[\s>]|</form\s{0,9}>", re.I)
# A form that is commented out, or shown as an example, is none. An end that is missing is the file's.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_EXAMPLE = re.compile(r"^[ \t]{0,8}(```|~~~).*?(?:^[ \t]{0,8}\1|\Z)|`[^`\n]*`", re.S | re.M)
_NAME = re.compile(r"\w[\w .\[\]-]{0,199}")


class Form(NamedTuple):
    name: str
    markup: str
    fields: list[str]


def forms_in(path: str, text: str) -> Iterator[Form]:
    """One with no name or id of its own is called by its file's path."""
    if not _TAG.search(text):
        return
    text = _COMMENT.sub("", _EXAMPLE.sub("", text) if extension(path) in MARKDOWN else text)
    start = None
    for tag in _TAG.finditer(text):
        if not tag[0].startswith("</"):
            start = tag.start() if start is None else start
        elif start is not None:
            yield _form(path, " ".join(text[start : tag.end()].split()))
            start = None


def _form(path: str, markup: str) -> Form:
    tree = LexborHTMLParser(markup[:MOST_CHARACTERS])
    own = [node.attributes.get(name) for node in tree.css("form") for name in ("name", "id")]
    # Netlify's way to name a form that a script draws.
    hidden = [node.attributes.get("value") for node in tree.css("input[name=form-name]")]
    fields = [node.attributes.get("name") for node in tree.css("input, select, textarea")]
    name = next(iter(_written_out([*own, *hidden])), path.rpartition(".")[0])
    return Form(name, markup, [field for field in _written_out(fields) if field != "form-name"])


def _written_out(names: list[str | None]) -> list[str]:
    """Not those that a template fills in."""
    return [name for name in names if name and _NAME.fullmatch(name)]
