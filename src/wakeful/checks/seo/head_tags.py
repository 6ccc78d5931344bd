"""The faults that one page's tags show by themselves."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

from selectolax.lexbor import LexborNode

from wakeful.checks.directives import title_of
from wakeful.checks.pages import Page
from wakeful.prose import clipped, listed

TITLE_WIDTH = 60
DESCRIPTION_WIDTH = 160

_DEFAULT_TITLE = re.compile(
    r"untitled(?: document| page)?|document|new page(?: \d)?|no title|page title|title|undefined|null"
    r"|react app|create next app|vite app|vite \+ \w+(?: \+ ts)?",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"(?:[a-z]{2,3}|[xi](?=-))(?:-[a-z0-9]{1,8})*", re.IGNORECASE)
_CARD_TYPES = ("summary", "summary_large_image", "app", "player")
_WIDE = re.compile("[\u1100-\U0010ffff]")

Fault = tuple[str, str]
"""A rule, and what the page shows."""
Metas = dict[str, list[str]]


class Tags(NamedTuple):
    description: str
    faults: tuple[Fault, ...]


def tags_of(page: Page) -> Tags:
    metas = _metas(page)
    descriptions = metas.get("description", [])
    faults = (
        *_title_faults(page),
        *_description_faults(descriptions),
        *_heading_faults(page),
        *_language_faults(page),
        *_viewport_faults(metas.get("viewport", [])),
        *_card_faults(metas),
    )
    return Tags(descriptions[0][:300] if descriptions else "", faults)


def width_of(text: str) -> int:
    """In Latin letters: a Chinese, Japanese or Korean character takes the room of two."""
    return len(text) + sum(east_asian_width(character) in "WF" for character in _WIDE.findall(text))


def _metas(page: Page) -> Metas:
    """What each name is set to, without blanks and repeats."""
    metas: dict[str, dict[str, None]] = {}
    for meta in page.tree.tags("meta"):
        attributes = meta.attributes
        if content := " ".join((attributes.get("content") or "").split()):
            names = (attributes.get("property") or "").lower().split()
            # Only the names of cards, which have a prefix, count in `property`.
            for name in [(attributes.get("name") or "").strip().lower(), *(n for n in names if ":" in n)]:
                metas.setdefault(name, {})[content] = None
    return {name: list(contents) for name, contents in metas.items()}


def _title_faults(page: Page) -> Iterator[Fault]:
    title = title_of(page)
    if not title:
        yield "title-missing", ""
    elif _DEFAULT_TITLE.fullmatch(title):
        yield "title-default", _quoted(title)
    elif width_of(title) > TITLE_WIDTH:
        yield "title-long", _measured(title)
    if len(page.tree.tags("title")) > 1:
        titles = page.tree.css("title:not(svg title, math title)")
        if len(titles) > 1:
            yield "title-several", listed([_quoted(title.text()) for title in titles[:2]])


def _description_faults(descriptions: list[str]) -> Iterator[Fault]:
    if not descriptions:
        yield "description-missing", ""
    elif width_of(descriptions[0]) > DESCRIPTION_WIDTH:
        yield "description-long", _measured(descriptions[0])
    if len(descriptions) > 1:
        yield "description-several", listed([_quoted(text) for text in descriptions[:2]])


def _heading_faults(page: Page) -> Iterator[Fault]:
    headings = page.tree.tags("h1") or page.tree.css('[role=heading][aria-level="1"]')
    shown = (heading for heading in headings[:20] if "hidden" not in heading.attrs)
    said = list(dict.fromkeys(filter(None, map(_words_of, shown))))
    # A script may yet write the heading of a page that could not be rendered.
    if not said and not page.is_shell:
        yield "h1-missing", "The H1 is empty or hidden." if headings else ""
    elif len(said) > 1:
        yield "h1-several", listed([_quoted(words) for words in said[:2]])


def _words_of(heading: LexborNode) -> str:
    if words := heading.text().strip():
        return words
    names = (node.attrs.sget("alt") or node.attrs.sget("aria-label") for node in heading.traverse())
    return "".join(names).strip()


def _language_faults(page: Page) -> Iterator[Fault]:
    root = page.tree.root
    declared = (root.attrs.sget("lang") or root.attrs.sget("xml:lang")).strip() if root else ""
    if not declared:
        yield "lang-missing", ""
    elif not _LANGUAGE.fullmatch(declared):
        yield "lang-invalid", _quoted(declared)


def _viewport_faults(viewports: list[str]) -> Iterator[Fault]:
    said = "".join(viewports).lower().replace(" ", "")
    if not said:
        yield "viewport-missing", ""
    elif re.search(r"width=\d", said) or not ("width=device-width" in said or "initial-scale=" in said):
        yield "viewport-fixed", _quoted(viewports[-1])


def _card_faults(metas: Metas) -> Iterator[Fault]:
    if not any(name.startswith(("og:", "twitter:")) for name in metas):
        yield "card-missing", ""
        return
    lacking = [
        f"og:{part}"
        for part in ("title", "image")
        if metas.keys().isdisjoint((f"og:{part}", f"og:{part}:url", f"twitter:{part}"))
    ]
    if lacking:
        yield "card-incomplete", f"has no {listed(lacking, 'or')}"
    for name in ("og:image", "og:url", "twitter:image"):
        for address in metas.get(name, [])[:1]:
            if not address.lower().startswith(("http://", "https://")):
                yield "card-invalid", f"{name} is {_quoted(address)}, which is not a full address"
    for kind in metas.get("twitter:card", [])[:1]:
        if kind.lower() not in _CARD_TYPES:
            yield "card-invalid", f"twitter:card is {_quoted(kind)}, not {listed(_CARD_TYPES, 'or')}"


def _measured(text: str) -> str:
    return f"{_quoted(text)} ({width_of(text):,} wide)"


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f'"{clipped(words, 80)}"'
