"""Markdown as safe HTML. A model wrote some of it, after reading text from outside."""

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_TAGS_BY_SIGN = {"+": "ins", "-": "del"}


def diff_html(diff: str) -> Markup:
    """The lines keep their signs, so that colour is not all that tells them apart."""
    return Markup("\n").join(
        Markup("<{0}>{1}</{0}>").format(tag, line) if (tag := _TAGS_BY_SIGN.get(line[:1])) else line
        for line in diff.split("\n")
    )


def _highlighted(code: str, language: str, _attributes: str) -> str:
    # The parser adds this to its own markup, which a `Markup` would then escape.
    return str(diff_html(code)) if language == "diff" else ""


# An image would be fetched without a click, and its address could carry a secret out.
_PARSER = MarkdownIt("js-default", {"html": False, "highlight": _highlighted}).disable("image")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"},
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def parse(markdown: str, app_url: str) -> list[Token]:
    """`app_url` goes before each link to a path in the app, for text that is read elsewhere."""
    blocks = _PARSER.parse(markdown)
    for token in (token for block in blocks for token in block.children or ()):
        if (href := str(token.attrs.get("href"))).startswith("/") and not href.startswith("//"):
            token.attrs["href"] = app_url.rstrip("/") + href
    return blocks


def to_html(markdown: str, app_url: str = "") -> Markup:
    return Markup(_CLEANER.clean(_PARSER.renderer.render(parse(markdown, app_url), _PARSER.options, {})))
