"""What a page's markup says about it: its kind, its author, its dates and its offers."""

import re
from datetime import date
from typing import NamedTuple

from wakeful.checks.blocks import content_of
from wakeful.checks.geo.items import Item, Markup
from wakeful.checks.pages import Page

_ISO_DAY = re.compile(r"\s*(\d{4})-(\d\d)-(\d\d)")
_DATE_TAGS = {
    *("article:modified_time", "article:published_time", "og:updated_time", "date", "last-modified"),
    *("dc.date", "dcterms.date", "dcterms.modified", "dcterms.created", "datemodified", "datepublished"),
}
_ARTICLES = ("Article", "BlogPosting", "HowTo", "Report")
_PAGES = (*_ARTICLES, "Page", "Recipe")
_MOST_TIMES = 2


class Declared(NamedTuple):
    items: list[Item]
    tags: dict[str, str]
    """The content of each meta tag, by its name in lower case."""

    @property
    def is_an_article(self) -> bool:
        """JSON-LD and microdata may each say so. More than two are the entries of a list."""
        return sum(is_a(item, *_ARTICLES) for item in self.items) in (1, 2)


def declared_by(page: Page) -> Declared:
    tags = {}
    for meta in page.tree.tags("meta"):
        said = meta.attributes
        if name := said.get("property") or said.get("name") or said.get("itemprop"):
            tags[name.lower()] = said.get("content") or ""
    return Declared(Markup(page).items, tags)


def is_a(item: Item, *endings: str) -> bool:
    return any(kind.endswith(endings) for kind in item.types)


def own_date(page: Page, declared: Declared) -> date | None:
    """The latest day on which the page says that it was written or changed.

    A `Last-Modified` header is the build's, and a footer's year the template's, so neither counts.
    """
    said = [value for name, value in declared.tags.items() if name in _DATE_TAGS]
    for item in declared.items:
        if is_a(item, *_PAGES):
            said += [item.text("dateModified"), item.text("datePublished")]
    days = [day for day in map(iso_day, said) if day]
    if not days and page.tree.tags("time") and (content := content_of(page.tree)):
        times = content.css(
            "time[datetime]:not(body > footer *, aside *, nav *, li *, .comments *, #comments *)"
        )
        # More than a pair of them date the entries of a list, and not the page.
        if len(times) <= _MOST_TIMES:
            days = [day for time in times if (day := iso_day(time.attrs.sget("datetime")))]
    return max(days, default=None)


def iso_day(value: str) -> date | None:
    found = _ISO_DAY.match(value)
    return day_of(*map(int, found.groups())) if found else None


def day_of(year: int, month: int, day: int) -> date | None:
    """None for a day that does not exist, and for the years 1 and 1970 that stand for "not set"."""
    try:
        return date(year, month, day) if year > 1970 else None
    except ValueError:
        return None
