"""Reads a home page, a sitemap or a feed. Each reader gives None for what was sent in place of one."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from wakeful.fetch import stand_in_words
from wakeful.fetch.alternates import annotations_in
from wakeful.fetch.responses import Response
from wakeful.fetch.sitemaps import read_sitemap
from wakeful.fetch.text import page_text
from wakeful.fetch.urls import resolve_if_valid
from wakeful.fetch.xml import mended
from wakeful.sources.site.lines import things_said
from wakeful.sources.site.marks import TODAY, Reading, marks_of
from wakeful.triggers.locales import normal_locale

MOST_SITEMAPS = 50
_MOST_MARKUP = 3_000_000
_MOST_LINES = 5_000
_MOST_ENTRIES = 5_000
_MOST_LOCALES = 300
_LONGEST_STAND_IN = 700

_LOCALE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,8}){0,3}", re.IGNORECASE)
_ASSETS = "script[src], img[src], link[rel~=stylesheet], link[rel~=modulepreload], link[rel~=preload]"
_FEEDS = ", ".join(f'link[type="application/{kind}"]' for kind in ("rss+xml", "atom+xml", "feed+json"))
_VERSIONS = frozenset({"v", "ver", "version", "h", "hash", "id", "rev", "build", "dpl"})
_PUT_IN_BY_A_PROXY = re.compile(r"/cdn-cgi/|/_Incapsula_Resource|/akam/")
_PHP_WARNING = re.compile(r"<br />\s<b>(?:Warning|Notice|Deprecated)</b>:.{0,1000}? on line <b>\d+</b><br />")
_TIMESTAMP = re.compile(r"\d{10,}")
_BACK_SOON = re.compile(
    r"(?:(?:site|scheduled) )?maintenance(?: in progress)?|temporarily unavailable"
    r"|(?:we(?:'ll| will) )?(?:be )?(?:right back|back (?:soon|shortly))"
)


def home_reading(response: Response, now: datetime) -> Reading | None:
    markup = _PHP_WARNING.sub("", response.text[:_MOST_MARKUP])
    tree = LexborHTMLParser(markup)
    title = " ".join(node.text().split()) if (node := tree.css_first("head title")) else ""
    lines = page_text(markup).splitlines()[:_MOST_LINES]
    if _is_a_stand_in(title, lines):
        return None
    described = [node.attrs.get("content") or "" for node in tree.css("meta[name=description]")]
    headed = [f"<head> {line}" for line in (title, *described) if line]
    locales = _locales(code for code, _ in annotations_in(tree, response))
    feeds = (resolve_if_valid(response.url, node.attrs.get("href") or "") for node in tree.css(_FEEDS))
    feed = next((url for url in feeds if url and "comments" not in url), None)
    things = [*things_said(headed + lines, now), *_assets(tree), *_spoken(locales)]
    return Reading(marks_of(things), locales, {feed: ""} if feed else {})


def sitemap_reading(response: Response, now: datetime) -> Reading | None:
    sitemap = read_sitemap(response)
    if not sitemap.is_whole:
        return None
    dates = {url: details.date for url, details in sitemap.details.items()}
    if len(written := set(dates.values())) == 1 and len(dates) > 1 and _is_this_minute(written.pop(), now):
        dates = dict.fromkeys(dates, TODAY)
    listed = sorted(sitemap.sitemap_dates.items(), key=lambda entry: (len(entry[0]), entry[0]))
    half = MOST_SITEMAPS // 2
    # Of the sitemaps in the middle of a long index, only the index's own word is taken.
    followed, others = dict(listed[:half] + listed[-half:]), listed[half:-half]
    locales = _locales(sitemap.locales)
    things = [*((url, dates.get(url, "")) for url in sitemap.pages), *others, *_spoken(locales)]
    return Reading(marks_of(things), locales, followed)


def feed_reading(response: Response, _: datetime) -> Reading | None:
    text = response.text.strip()
    entries = _json_entries(text) if text.startswith("{") else _xml_entries(text)
    return None if entries is None else Reading(marks_of(entries[:_MOST_ENTRIES]))


def _is_a_stand_in(title: str, lines: list[str]) -> bool:
    if sum(map(len, lines)) > _LONGEST_STAND_IN:
        return False
    titled, opening = (stand_in_words.clauses_of(line.lower()) for line in (title, ". ".join(lines[:1])))
    faults = (stand_in_words.ERROR, stand_in_words.GONE, _BACK_SOON)
    return any(fault.fullmatch(clause) for fault in faults for clause in titled + opening) or any(
        map(stand_in_words.SIGN_IN.fullmatch, titled)
    )


def _assets(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for node in tree.css(_ASSETS)[:_MOST_LINES]:
        path, _, query = (node.attrs.get("src") or node.attrs.get("href") or "").partition("?")
        if not path.startswith("data:") and not _PUT_IN_BY_A_PROXY.search(path):
            # Other parameters are signatures and nonces, which expire by themselves.
            versions = [value for name, value in parse_qsl(query) if name in _VERSIONS]
            version = " ".join([*_TIMESTAMP.findall(path), *(versions if "=" in query else [query])])
            yield f"<asset> {_TIMESTAMP.sub('#', path)}", version


def _locales(written: Iterable[str]) -> frozenset[str]:
    valid = sorted(filter(_LOCALE.fullmatch, map(str.strip, written)))
    return frozenset(valid[:_MOST_LOCALES])


def _spoken(locales: Iterable[str]) -> list[tuple[str, str]]:
    return [(f"<locale> {normal_locale(locale)}", "") for locale in locales]


def _is_this_minute(date: str, now: datetime) -> bool:
    """For dates too coarse to be seen moving between two requests. A bare day counts all day."""
    try:
        moment = datetime.fromisoformat(date)
    except ValueError:
        return False
    moment = moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    if ":" not in date:
        return timedelta(hours=-14) <= now - moment < timedelta(hours=36)
    return moment.second == moment.microsecond == 0 and abs(now - moment) <= timedelta(minutes=1)


def _json_entries(text: str) -> list[tuple[str, str]] | None:
    try:
        return [
            (str(item.get("url") or item.get("id")), str(item.get("title")))
            for item in json.loads(text)["items"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _xml_entries(text: str) -> list[tuple[str, str]] | None:
    if not re.search(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>", text):
        return None
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, encoding="utf-8")
    root = etree.fromstring(mended(text).encode(), parser)
    if root is None:
        return None
    names = ("{*}guid", "{*}id", "{*}link", "{*}title")
    return [
        (next(filter(None, map(entry.findtext, names)), "").strip(), entry.findtext("{*}title", "").strip())
        for entry in root.iter("{*}item", "{*}entry")
    ]
