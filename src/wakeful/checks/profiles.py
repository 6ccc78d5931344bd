"""The few facts about a page that many checks ask for."""

import sys
from hashlib import blake2b
from typing import NamedTuple

from wakeful.checks.directives import canonical_of, is_noindex, title_of
from wakeful.checks.pages import Page

_LONGEST = 300


class Profile(NamedTuple):
    title: str
    heading: str
    """The first H1."""
    language: str
    """As declared, in lower case and with hyphens. Empty if it is not."""
    canonical: str
    """The first, if it is a web address."""
    noindex: bool
    forwards: bool
    """It sends the reader on at once, by a meta refresh."""
    characters: int
    """Of its own text."""
    text_digest: str


def profile_of(page: Page) -> Profile:
    heading, root = page.tree.css_first("h1"), page.tree.root
    declared = (root.attrs.sget("lang") or root.attrs.sget("xml:lang")) if root else ""
    return Profile(
        title=title_of(page)[:_LONGEST],
        heading=" ".join(heading.text().split())[:_LONGEST] if heading else "",
        language=sys.intern(declared.strip().lower().replace("_", "-")[:35]),
        canonical=canonical_of(page),
        noindex=is_noindex(page),
        forwards=page.forwards,
        characters=len(page.text),
        text_digest=short_digest(page.text.encode(errors="replace")),
    )


def short_digest(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
