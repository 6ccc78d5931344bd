"""A post, page or file as WordPress gives it, and as an event tells of it."""

import mimetypes
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote

from wakeful.fetch.text import page_text

MEDIA = "attachment"
_AS_GIVEN = {
    "slug": "slug",
    "author": "author",
    "categories": "categories",
    "tags": "tags",
    "parent": "parent",
    "featured_media": "featuredMedia",
    "sticky": "sticky",
    "template": "template",
    "meta": "meta",
    "acf": "acf",
}
_LOCALE_FIELDS = ("lang", "wpml_current_locale")
_POST_FIELDS = ("link", "date_gmt", "title", "content", "excerpt", *_AS_GIVEN, *_LOCALE_FIELDS)
_MEDIA_FIELDS = ("source_url", "mime_type", "title", "caption", "alt_text")
_WORDS_IN_AN_EXCERPT = 55

Item = dict[str, Any]


class Known(NamedTuple):
    """What is kept of each item: enough to see that it changed, and to name it once it has gone."""

    modified: int
    url: str
    """Without the site's origin."""
    locale: str = ""
    digest: str = ""
    """Only while it is so fresh that another edit could have the same time."""


def fields_to_ask(kind: str) -> str:
    return ",".join(["id", "modified_gmt", *(_MEDIA_FIELDS if kind == MEDIA else _POST_FIELDS)])


def seconds_of(written: object) -> int:
    """WordPress writes times with no offset. Some imported posts have none, or the year 0."""
    try:
        return int(datetime.fromisoformat(f"{written}+00:00").timestamp())
    except ValueError:
        return 0


def url_of(item: Item) -> str:
    return str(item.get("source_url") or item.get("link") or "")


def locale_of(item: Item) -> str:
    return next((value for name in _LOCALE_FIELDS if isinstance(value := item.get(name), str)), "")


def entry_of(item: Item) -> dict[str, Any]:
    """A field that is empty is None, which takes it out of the stored entry."""
    title, content, excerpt = (_plain(item.get(name)) for name in ("title", "content", "excerpt"))
    opening = content.split()[: _WORDS_IN_AN_EXCERPT - 1]
    # Where nobody wrote an excerpt WordPress makes one, which would change with every edit of the text.
    is_made = bool(opening) and excerpt.split()[: len(opening)] == opening
    entry = {
        "title": title,
        "content": content,
        "excerpt": None if is_made else excerpt,
        "date": item.get("date_gmt") and f"{item['date_gmt']}Z",
        **{ours: item.get(theirs) for theirs, ours in _AS_GIVEN.items()},
    }
    return {name: value or None for name, value in entry.items()}


def event_of(kind: str, item_id: int, action: str, url: str, locale: str) -> dict[str, Any]:
    if kind != MEDIA:
        about = {"contentType": kind, "entryId": str(item_id), "locale": locale or None}
        return {"on": "content.changed", **about, "action": action, "url": url or None}
    name = unquote(url.partition("?")[0].rpartition("/")[2])
    about = {"name": name, "mimeType": mimetypes.guess_type(name)[0]}
    return {"on": "asset.changed", **about, "action": action, "url": url or None}


def _plain(field: object) -> str:
    markup = field.get("rendered") if isinstance(field, dict) else field
    return page_text(markup) if isinstance(markup, str) else ""
