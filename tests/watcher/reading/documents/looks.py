"""Reading and comparing documents, as a check does."""

from wakeful.fetch.responses import Response
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.documents.reader import read_document
from wakeful.watcher.reading.spec import Spec

URL = "https://shop.example/watched"


def read(body, kind="application/octet-stream", at=URL, **spec):
    content = body.encode() if isinstance(body, str) else body
    return read_document(Response(at, 200, {"Content-Type": kind}, content, 0), Spec(url=URL, **spec))


def change(before, after, kind="application/json", **spec):
    return compare(read(before, kind, **spec), read(after, kind, **spec), Spec(url=URL, **spec))


def item(title, link=None, guid=None, date=None, more=""):
    fields = {"title": title, "link": link or f"/{title}", "guid": guid, "pubDate": date}
    return f"<item>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in fields.items() if text)}{more}</item>"


def rss(*items):
    channel = f"<channel><title>News</title>{''.join(items)}</channel>"
    return f'<?xml version="1.0"?><rss version="2.0">{channel}</rss>'


def urlset(*paths):
    return f"<urlset>{''.join(f'<url><loc>/{path}</loc></url>' for path in paths)}</urlset>"


def index(*names):
    return f"<sitemapindex>{''.join(f'<sitemap><loc>/{n}</loc></sitemap>' for n in names)}</sitemapindex>"


def opml(*names):
    outlines = "".join(f'<outline xmlUrl="/{name}"/>' for name in names)
    return f"<opml><body>{outlines}</body></opml>"
