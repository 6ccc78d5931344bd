"""Tells what a body is. Servers often name the wrong type, so its start counts for more."""

import re
import zlib
from dataclasses import replace
from typing import Literal

from wakeful.fetch.responses import Response, is_html
from wakeful.prose import clipped
from wakeful.watcher.reading.readings import Unreadable

Kind = Literal["html", "json", "feed", "opml", "sitemap", "xml", "pdf", "text"]

_MAX_BYTES = 10 * 1024 * 1024
_START = 16_384
_ROOT = re.compile(
    r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+(<([\w:.-]+)[^>]*>?)",
    re.DOTALL | re.IGNORECASE,
)
_KIND_OF_ROOT: dict[str, Kind] = {
    "rss": "feed",
    "feed": "feed",
    "opml": "opml",
    "urlset": "sitemap",
    "sitemapindex": "sitemap",
}
_HTML = re.compile(r"\s*<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)*+(?:\{\s*["}]|(?<=[\[\s])(?:["\]]|-?\d[\d.]*\s*,))')
_ADDRESSES = re.compile(r"(?:\s*https?://\S+)++\s*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_MEDIA = ("image/", "audio/", "video/", "font/")


def unzipped(response: Response) -> Response:
    """What is inside a file such as `sitemap.xml.gz`. Any other response is returned as it is."""
    if not response.body.startswith(b"\x1f\x8b"):
        return response
    stream = zlib.decompressobj(wbits=31)
    try:
        body = stream.decompress(response.body, _MAX_BYTES + 1)
    except zlib.error:
        raise Unreadable("The gzip file is damaged.") from None
    if len(body) > _MAX_BYTES:
        raise Unreadable("The gzip file holds more than 10 MB. Watch a smaller one.")
    if not stream.eof:
        raise Unreadable("The gzip file is cut off.")
    return replace(response, body=body, headers={"Content-Type": "application/octet-stream"})


def media_type(response: Response) -> str:
    return response.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def kind_of(response: Response) -> Kind:
    """Raises `Unreadable` for a body that is empty or binary."""
    named = media_type(response)
    if response.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-"):
        return "pdf"
    start = response.text.lstrip()[:_START]
    if not start:
        raise Unreadable("The server sent an empty body.")
    if named == "application/pdf":
        return "pdf"
    if named.startswith(_MEDIA) or len(_CONTROL.findall(start)) > max(2, len(start) // 20):
        raise Unreadable(
            f"The address gives a binary file ({clipped(named, 80) or 'of no stated type'}). "
            "Watch a web page, feed, sitemap, PDF, JSON or text."
        )
    if kind := _kind_of_xml(start):
        return kind
    if named.endswith(("/json", "+json")) or _JSON.match(start):
        return "json"
    if "sitemap" in response.url.lower() and _ADDRESSES.fullmatch(response.text):
        return "sitemap"
    if is_html(response.headers) or (named != "text/plain" and _HTML.match(start)):
        return "html"
    if named in _FEED_TYPES:
        raise Unreadable("The feed is damaged: it does not begin with <rss> or <feed>.")
    return "xml" if named.endswith("xml") or start.startswith("<?xml") else "text"


def whole_root(text: str, noun: str) -> str:
    """An XML document without what surrounds its root, so also without entities of its own."""
    text = text.lstrip()
    root = _ROOT.match(text, 0, _START)
    if root is None:
        raise Unreadable(f"The {noun} is damaged: it does not begin with a tag.")
    if root[1].endswith("/>") and root.end() == len(text.rstrip()):
        return root[1]
    ends = [end.end() for end in re.finditer(rf"</{re.escape(root[2])}\s*>", text, re.IGNORECASE)]
    if not ends:
        raise Unreadable(f"The {noun} is cut off: </{clipped(root[2], 40)}> is missing at its end.")
    return text[root.start(1) : ends[-1]]


def _kind_of_xml(start: str) -> Kind | None:
    root = _ROOT.match(start)
    if root is None:
        return None
    name = root[2].rpartition(":")[2].lower()
    if name == "rdf" and "purl.org/rss/1.0" in start:
        return "feed"
    if name == "html" and start.startswith("<?xml"):
        return "html"
    return _KIND_OF_ROOT.get(name)
