"""Reads whatever is not a web page. A kind's library is imported only when such a document comes."""

import re

from wakeful.fetch.responses import Response, is_html
from wakeful.watcher.reading.documents.forms import Kind, kind_of, media_type, unzipped, whole_root
from wakeful.watcher.reading.lines import plain_text
from wakeful.watcher.reading.readings import Missing, Reading
from wakeful.watcher.reading.spec import Rows, Spec

_NOUNS: dict[Kind, str] = {
    "feed": "a feed",
    "opml": "a list of feeds",
    "sitemap": "a sitemap",
    "xml": "XML",
    "pdf": "a PDF",
    "text": "plain text",
}


def read_document(response: Response, spec: Spec) -> Reading | None:
    """None if it is HTML. Raises `Unreadable` or `Missing`."""
    response = unzipped(response)
    kind = kind_of(response)
    if kind == "json":
        if reading := _read_json(response, spec):
            return reading
        kind = "html" if is_html(response.headers) else "text"
    if kind == "html":
        return None
    if selector := _first_selector(spec):
        raise Missing(
            f"`{selector}` finds nothing, because the address gives {_NOUNS[kind]}. "
            "Leave out `select` and `extract` to watch all of it."
        )
    return _read_whole(kind, response, spec)


def _first_selector(spec: Spec) -> str | None:
    extracted = (part.each if isinstance(part, Rows) else part for part in spec.extract.values())
    return spec.select or next(extracted, None)


def _read_json(response: Response, spec: Spec) -> Reading | None:
    """None if it only begins like JSON, as a log with one object on each line does."""
    from wakeful.watcher.reading.documents import json_data

    try:
        data = json_data.parse(response.text)
    except json_data.MoreThanJson:
        if media_type(response).endswith("json") and "\n" not in response.text.strip():
            raise
        return None
    if json_data.is_feed(data) and not _first_selector(spec):
        from wakeful.watcher.reading.documents.feeds import read_json_feed

        return read_json_feed(data, response.url, spec)
    from wakeful.watcher.reading.documents.json import read_json

    return read_json(data, spec)


def _read_whole(kind: Kind, response: Response, spec: Spec) -> Reading:
    if kind == "feed":
        from wakeful.watcher.reading.documents.feeds import read_feed

        return read_feed(response, spec)
    if kind in ("opml", "sitemap"):
        from wakeful.watcher.reading.documents.listings import read_opml, read_pages

        return read_opml(response, spec) if kind == "opml" else read_pages(response, spec)
    if kind == "pdf":
        from wakeful.watcher.reading.documents.pdf import pdf_lines

        return Reading("pdf", plain_text(pdf_lines(response.body), spec))
    text = _one_element_a_line(response.text) if kind == "xml" else response.text
    return Reading("text", plain_text(text.splitlines(), spec))


def _one_element_a_line(xml: str) -> str:
    return re.sub(r"> ?<", ">\n<", " ".join(whole_root(xml, "XML").split()))
