"""Markdown as safe HTML. A model wrote some of it, after reading text from outside."""

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

# An image would be fetched without a click, and its address could carry a secret out.
_PARSER = MarkdownIt("js-default", {"html": False}).disable("image")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"},
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def to_html(markdown: str) -> Markup:
    return Markup(_CLEANER.clean(_PARSER.render(markdown)))
