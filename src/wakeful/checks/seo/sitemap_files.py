"""The site's sitemaps as files: which there are, and whether each keeps to sitemaps.org."""

import re
from collections.abc import Iterator
from io import BytesIO

from lxml import etree

from wakeful.checks.asking import may_pass, visit_of
from wakeful.checks.visits import Crawl
from wakeful.fetch.responses import Response
from wakeful.fetch.sitemaps import MAX_BYTES, MAX_ENTRIES, Sitemap, read_sitemap, unzipped
from wakeful.fetch.urls import resolve_if_valid
from wakeful.prose import listed

_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_LONGEST_ADDRESS = 2048
_FEEDS = ("rss", "feed")
_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")
_PRIORITY = re.compile(r"\+?(?:0?1(?:\.0*)?|0+(?:\.[0-9]*)?|\.[0-9]+)")


def sitemaps_of(crawl: Crawl) -> Iterator[tuple[str, Sitemap]]:
    """Each that answered, read one at a time."""
    for url, answer in crawl.sitemaps.items():
        if isinstance(answer, Response) and answer.ok:
            yield url, read_sitemap(answer)


def lacks_a_sitemap(crawl: Crawl) -> bool:
    """Whether one met trouble that may pass, so that what it lists is not known."""
    return any(
        may_pass(answer) and visit_of(url, answer).state != "failing"
        for url, answer in crawl.sitemaps.items()
    )


def declared_in_robots(crawl: Crawl) -> list[str]:
    return [url for written in crawl.robots.sitemaps if (url := resolve_if_valid(crawl.home, written))]


def is_web_page(response: Response) -> bool:
    start = response.body[:1000].lower()
    return b"<!doctype html" in start or b"<html" in start


def file_faults(response: Response) -> Iterator[tuple[str, str]]:
    """Each rule that the file breaks, with the detail."""
    sent, response = response.body, unzipped(response)
    if sent and not response.body:
        yield "invalid", "cannot be unpacked"
        return
    if len(response.body) > MAX_BYTES:
        yield "too-large", "is over 50 MB when unpacked"
        return
    try:
        addresses, faults = _contents(response)
    except ValueError as fault:
        yield "invalid", str(fault)
        return
    if addresses is None:
        return
    yield from (("invalid", fault) for fault in faults)
    if not addresses:
        yield "empty", ""
    if len(addresses) > MAX_ENTRIES:
        yield "too-large", f"has {len(addresses):,} entries"
    for address in addresses:
        if not address.lower().startswith(("http://", "https://")) or not resolve_if_valid(
            response.url, address
        ):
            yield (
                "invalid",
                f'has "{address[:100]}" where a full address belongs' if address else "has no <loc>",
            )
        elif len(address) >= _LONGEST_ADDRESS:
            yield "invalid", f"has an address of {len(address):,} characters"


def _contents(response: Response) -> tuple[list[str] | None, list[str]]:
    """The addresses as written, and the faults beside them. None for a feed, which is a sitemap too."""
    if is_web_page(response):
        raise ValueError("is a web page")
    if not response.text.lstrip().startswith("<"):
        return [line.strip() for line in response.text.splitlines() if line.strip()], []
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        # Search engines forgive white space before the declaration.
        root = etree.parse(BytesIO(response.body.lstrip()), parser).getroot()
    except etree.XMLSyntaxError as error:
        raise ValueError(f"is not well-formed XML: {error.msg}") from None
    namespace, _, name = str(root.tag).lstrip("{").rpartition("}")
    if name in _FEEDS:
        return None, []
    if name not in ("urlset", "sitemapindex"):
        raise ValueError(f"begins with <{name}>, not <urlset> or <sitemapindex>")
    if namespace.replace("https:", "http:") != _NAMESPACE:
        raise ValueError(f'lacks xmlns="{_NAMESPACE}"')
    entries = root.iterchildren("{*}url" if name == "urlset" else "{*}sitemap")
    return [entry.findtext("{*}loc", "").strip() for entry in entries], list(_hint_faults(root, namespace))


def _hint_faults(root: etree._Element, namespace: str) -> Iterator[str]:
    for element in root.iter(f"{{{namespace}}}priority", f"{{{namespace}}}changefreq"):
        value = (element.text or "").strip()
        if not str(element.tag).endswith("priority"):
            if value.lower() not in _FREQUENCIES:
                yield f'has the changefreq "{value[:40]}", which is not {listed(_FREQUENCIES, "or")}'
        elif not _PRIORITY.fullmatch(value):
            yield f'has the priority "{value[:40]}", which is not a number from 0.0 to 1.0'
