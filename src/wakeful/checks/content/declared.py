"""What a page's markup says about it: its kind, its author, its dates and its offers."""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from wakeful.checks.blocks import content_of
from wakeful.checks.pages import Page

Thing = dict[str, Any]

_ISO_DAY = re.compile(r"\s*(\d{4})-(\d\d)-(\d\d)")
_DATE_TAGS = {
    *("article:modified_time", "article:published_time", "og:updated_time", "date", "last-modified"),
    *("dc.date", "dcterms.date", "dcterms.modified", "dcterms.created", "datemodified", "datepublished"),
}
_ARTICLES = ("Article", "BlogPosting", "HowTo", "Report")
_PAGES = (*_ARTICLES, "Page", "Recipe")
_MOST_TIMES = 2


class Declared(NamedTuple):
    things: list[Thing]
    """Every object in its JSON-LD, however deep."""
    tags: dict[str, str]
    """The content of each meta tag, by its name in lower case."""

    @property
    def articles(self) -> list[Thing]:
        return [thing for thing in self.things if is_a(thing, *_ARTICLES)]


def declared_by(page: Page) -> Declared:
    tags = {}
    for meta in page.tree.tags("meta"):
        said = meta.attributes
        if name := said.get("property") or said.get("name") or said.get("itemprop"):
            tags[name.lower()] = said.get("content") or ""
    scripts = page.tree.css('script[type="application/ld+json" i]') if page.is_scripted else []
    return Declared([thing for script in scripts for thing in _things(script.text())], tags)


def is_a(thing: Thing, *endings: str) -> bool:
    kinds = thing.get("@type")
    return any(str(kind).endswith(endings) for kind in (kinds if isinstance(kinds, list) else [kinds]))


def own_date(page: Page, declared: Declared) -> date | None:
    """The latest day on which the page says that it was written or changed.

    A `Last-Modified` header is the build's, and a footer's year the template's, so neither counts.
    """
    said: list[object] = [value for name, value in declared.tags.items() if name in _DATE_TAGS]
    for thing in declared.things:
        if is_a(thing, *_PAGES):
            said += [thing.get("dateModified"), thing.get("datePublished")]
    days = [day for day in map(iso_day, said) if day]
    if not days and page.tree.tags("time") and (content := content_of(page.tree)):
        times = content.css(
            "time[datetime]:not(body > footer *, aside *, nav *, li *, .comments *, #comments *)"
        )
        # More than a pair of them date the entries of a list, and not the page.
        if len(times) <= _MOST_TIMES:
            days = [day for time in times if (day := iso_day(time.attrs.sget("datetime")))]
    return max(days, default=None)


def iso_day(value: object) -> date | None:
    found = _ISO_DAY.match(value) if isinstance(value, str) else None
    return day_of(*map(int, found.groups())) if found else None


def day_of(year: int, month: int, day: int) -> date | None:
    """None for a day that does not exist, and for the years 1 and 1970 that stand for "not set"."""
    try:
        return date(year, month, day) if year > 1970 else None
    except ValueError:
        return None


def _things(source: str) -> Iterator[Thing]:
    try:
        left = [json.loads(source, strict=False)]
    except (ValueError, RecursionError):
        return
    while left:
        value = left.pop()
        if isinstance(value, dict):
            yield value
            left += value.values()
        elif isinstance(value, list):
            left += value
