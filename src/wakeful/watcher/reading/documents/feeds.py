"""RSS, Atom and JSON Feed."""

import re
from io import BytesIO
from typing import Any
from urllib.parse import quote

import feedparser

from wakeful.fetch.responses import Response
from wakeful.fetch.text import page_text
from wakeful.fetch.urls import resolve_if_valid
from wakeful.fetch.xml import mended
from wakeful.prose import clipped
from wakeful.watcher.reading.documents.dates import in_utc
from wakeful.watcher.reading.documents.entries import MAX_TITLE, entry_line
from wakeful.watcher.reading.documents.forms import whole_root
from wakeful.watcher.reading.documents.identity import identified
from wakeful.watcher.reading.lines import plain_text
from wakeful.watcher.reading.readings import Entry, Reading, Unreadable
from wakeful.watcher.reading.spec import Spec

MAX_ENTRIES = 10_000
MAX_TEXT = 4_000
_MAX_MARKUP = 50_000
_MAX_LINK = 2_000
_ENTRY = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>/]", re.IGNORECASE)
# Nothing here needs them, and feedparser takes quadratic time over them.
_CATEGORY = re.compile(r"<(/?)(?:\w+:)?(?:category|subject|keywords|tags)\b", re.IGNORECASE)


def read_feed(response: Response, spec: Spec) -> Reading:
    xml = _CATEGORY.sub(r"<\1unused", mended(whole_root(response.text, "feed")))
    _check_count(len(_ENTRY.findall(xml)))
    try:
        # Given anything but a stream, feedparser may open it as a path or an address.
        feed = feedparser.parse(
            BytesIO(xml.encode(errors="replace")),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:
        # Its lenient parser fails in many undocumented ways.
        raise Unreadable("The feed is damaged: its XML cannot be read.") from error
    entries = [_entry(item, response.url) for item in feed.entries]
    reading = _reading(_plain(feed.feed.get("title_detail")), entries, spec)
    if feed.bozo and not reading.entries:
        raise Unreadable("The feed is damaged: its XML is faulty, and no entry can be read.")
    return reading


def read_json_feed(feed: dict[str, Any], url: str, spec: Spec) -> Reading:
    items = feed.get("items")
    if not isinstance(items, list):
        raise Unreadable("The JSON Feed is damaged: it has no list of `items`.")
    _check_count(len(items))
    entries = [_json_entry(item, url) for item in items if isinstance(item, dict)]
    return _reading(_field(feed, "title"), entries, spec)


def _entry(item: Any, base: str) -> Entry:
    # Not `item.get`, which answers for a missing date with another and a warning.
    moment = dict.get(item, "published_parsed") or dict.get(item, "updated_parsed")
    link = item.get("link") or ""
    if item.get("guidislink") and not link.startswith(("http", "/")):
        link = ""
    enclosures = (enclosure.get("href") or "" for enclosure in item.get("enclosures", []))
    texts = map(_plain, [*item.get("content", []), item.get("summary_detail")])
    return Entry(
        key=item.get("id") or "",
        title=_plain(item.get("title_detail")),
        link=_link(base, link or next(enclosures, "")),
        date=in_utc("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*moment)) if moment else None,
        text=next(filter(None, texts), ""),
    )


def _json_entry(item: dict[str, Any], base: str) -> Entry:
    html = _field(item, "content_html")
    return Entry(
        key=str(item.get("id") or ""),
        title=_field(item, "title"),
        link=_link(base, _field(item, "url") or _field(item, "external_url")),
        date=in_utc(_field(item, "date_published") or _field(item, "date_modified")),
        text=_field(item, "content_text") or _without_markup(html) or _field(item, "summary"),
    )


def _reading(title: str, raw: list[Entry], spec: Spec) -> Reading:
    def kept(text: str, length: int) -> str:
        return clipped(plain_text(text[:_MAX_MARKUP].splitlines(), spec), length)

    tidy = (
        entry._replace(title=kept(" ".join(entry.title.split()), MAX_TITLE), text=kept(entry.text, MAX_TEXT))
        for entry in raw
    )
    entries = identified([entry for entry in tidy if entry_line(entry)])
    return Reading(
        "feed",
        plain_text(list(map(entry_line, entries)), spec),
        title=kept(" ".join(title.split()), MAX_TITLE),
        entries=entries,
        seen={spec.url: [entry.key for entry in entries]},
    )


def _check_count(count: int) -> None:
    if count > MAX_ENTRIES:
        raise Unreadable(f"The feed has {count:,} entries. Watch one with at most {MAX_ENTRIES:,}.")


def _field(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _plain(content: Any) -> str:
    text: str = (content or {}).get("value") or ""
    return _without_markup(text) if text and "html" in (content.get("type") or "") else text


def _without_markup(html: str) -> str:
    return page_text(html[:_MAX_MARKUP]) if "<" in html or "&" in html else " ".join(html.split())


def _link(base: str, reference: str) -> str:
    """With its fragment, which is all that tells the entries of some changelogs apart."""
    reference = reference.strip()
    url = resolve_if_valid(base, reference) if 0 < len(reference) <= _MAX_LINK else None
    _, mark, fragment = reference.partition("#")
    return url + mark + quote(fragment, safe="%/?:@!$&'()*+,;=") if url else ""
