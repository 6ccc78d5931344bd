"""Documents that list addresses: sitemaps, their indexes, and OPML lists of feeds."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

from wakeful.fetch.responses import Response
from wakeful.fetch.sitemaps import MAX_ENTRIES, Details, read_sitemap
from wakeful.fetch.urls import resolve_if_valid
from wakeful.prose import clipped
from wakeful.watcher.reading.documents.dates import in_utc
from wakeful.watcher.reading.documents.entries import MAX_TITLE, entry_line
from wakeful.watcher.reading.documents.forms import whole_root
from wakeful.watcher.reading.documents.identity import page_key
from wakeful.watcher.reading.lines import plain_text, plain_value
from wakeful.watcher.reading.readings import Entry, Form, Reading, Unreadable
from wakeful.watcher.reading.spec import Spec

MAX_PARTS: dict[Form, int] = {"feed": 500, "sitemap": 50}
_MAX_OPML_TAGS = 10_000
_PAGE = re.compile(r"<(?:\w+:)?url>")
_FEED_SCHEME = re.compile(r"^(?:feed:(?=https?:)|(?:feed|itpc|pcast|rss)(://))", re.IGNORECASE)


def read_pages(response: Response, spec: Spec) -> Reading:
    """A sitemap, or an index of them."""
    if "<" in response.text:
        whole_root(response.text, "sitemap")
    count = len(_PAGE.findall(response.text)) or response.text.count("\nhttp")
    if count > MAX_ENTRIES:
        raise Unreadable(f"The sitemap has more than the {MAX_ENTRIES:,} pages that the protocol allows.")
    sitemap = read_sitemap(response)
    if sitemap.sitemaps:
        return _index("sitemap", sitemap.sitemaps, response, spec)
    if count and not sitemap.pages:
        raise Unreadable("The sitemap is damaged: no address in it can be read.")
    pages = {page_key(url): url for url in sitemap.pages}
    entries = [_page(key, url, sitemap.details.get(url, Details()), spec) for key, url in pages.items()]
    text = plain_text(list(map(entry_line, entries)), spec)
    return Reading("sitemap", text, entries=entries, seen={spec.url: list(pages)})


def read_opml(response: Response, spec: Spec) -> Reading:
    opml = whole_root(response.text, "OPML list")
    if opml.count("<") > _MAX_OPML_TAGS:
        raise _too_many("feed")
    # As HTML, whose parser forgives what people do to these files. To it, `<title/>` would never end.
    outlines = LexborHTMLParser(re.sub(r"(?i)<title\s*/>", "", opml)).css("outline[xmlurl]")
    written = ((outline.attributes["xmlurl"] or "").strip() for outline in outlines)
    references = (_FEED_SCHEME.sub(lambda old: "http://" if old[1] else "", text) for text in written if text)
    feeds = [url for reference in references if (url := resolve_if_valid(response.url, reference))]
    if not feeds:
        raise Unreadable("The OPML list names no feeds. Give each <outline> a web address as its xmlUrl.")
    return _index("feed", feeds, response, spec)


def _page(key: str, url: str, details: Details, spec: Spec) -> Entry:
    title = plain_value(details.title, spec) if details.title else ""
    return Entry(key, clipped(title, MAX_TITLE), url, in_utc(details.date), text="")


def _index(form: Form, addresses: Iterable[str], response: Response, spec: Spec) -> Reading:
    parts = [url for url in dict.fromkeys(addresses) if url not in (spec.url, response.url)]
    if len(parts) > MAX_PARTS[form]:
        raise _too_many(form)
    return Reading(form, plain_text(parts, spec), parts=parts, seen={spec.url: []})


def _too_many(form: Form) -> Unreadable:
    return Unreadable(
        f"The list names more than {MAX_PARTS[form]} {form}s. Watch a shorter one, or single {form}s."
    )
