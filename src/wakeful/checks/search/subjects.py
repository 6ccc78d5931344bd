"""What each page of a site says that it is about."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from wakeful.checks.search.figures import Row, summed
from wakeful.checks.search.words import WORD, folded, stems
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.urls import host_of, origin_of, path_of, resolve_if_valid

_SEPARATOR = re.compile(r" (?:[-|\u2013\u2014·•»/]|::) |\uff5c")
_NUMBERING = re.compile(r"^(?:\w+ (?=\w{1,4}\. ))?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\. |^\d{1,2} ")
_LOCALE = re.compile(r"(?:/|[?&](?:lang|hl|locale)=|\.)([a-z]{2}(?:[-_][a-z]{2,4})?)(?=[/&]|\.html|$)", re.I)
_NOT_A_NAME = frozenset({"www", "com", "org", "net", "gov", "edu", "blog", "docs", "shop", "github"})


class Subjects:
    def __init__(self, evidence: Evidence[Any]) -> None:
        self._crawl, self._index = evidence.crawl, evidence.index

    @cached_property
    def of_pages(self) -> dict[str, list[str]]:
        """Each indexable page's title and H1, less the site's name, numbering and what a template repeats."""
        own = {
            url: dict.fromkeys(filter(None, map(self._without_name, (profile.title, profile.heading))))
            for url, profile in self._index.pages.items()
        }
        uses = Counter(line for lines in own.values() for line in lines)
        most = max(3, len(own) / 2)
        return {url: [line for line in lines if uses[line] <= most] for url, lines in own.items()}

    def _without_name(self, title: str) -> str:
        parts = [
            part
            for part in _SEPARATOR.split(" ".join(title.split()).rstrip("¶# "))
            if part not in self._in_titles
        ]
        return _NUMBERING.sub("", " - ".join(parts))

    def is_own_name(self, query: str) -> bool:
        """Whether it names the site, with or without spaces."""
        words = WORD.findall(folded(query))[:12]
        runs = ("".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))
        return not self._names.isdisjoint(runs)

    def edition_of(self, url: str) -> str:
        """Differs between a page and its translation, by the address or else the declared language."""
        profile = self._index.profiles.get(url)
        locales = _LOCALE.findall(path_of(url))
        return " ".join([*locales, profile.language if profile else ""]).lower()

    def here(self, rows: Sequence[Row]) -> list[Row]:
        """The rows about this site's live pages, under the address at which each is listed now."""
        urls = {row.page: resolve_if_valid(self._crawl.home, row.page) for row in rows if row.page}
        hosts = Counter(_bare_host(url) for url in urls.values() if url)
        # Figures that never name this host are those of the site that it is a copy of.
        own = _bare_host(self._index.published_at or self._crawl.home)
        host = own if own in hosts else min(hosts, key=lambda one: (-hosts[one], one), default=own)
        pages = {page: self._listed(url) for page, url in urls.items() if url and _bare_host(url) == host}
        return summed(row._replace(page=page) for row in rows if (page := pages.get(row.page or "")))

    def _listed(self, url: str) -> str | None:
        crawl, index = self._crawl, self._index
        visit = crawl.landing(origin_of(crawl.home) + path_of(index.here(url)))
        url = visit.url
        if visit.state == "missing" or not url.startswith(crawl.folder):
            return None
        if url not in index.profiles or url in index.pages:
            return url
        other = index.twin_of(url) or index.here(index.profiles[url].canonical)
        return other if other in index.pages else None

    @cached_property
    def _in_titles(self) -> set[str]:
        """What many titles end with, or most begin with."""
        titles = [_SEPARATOR.split(profile.title) for profile in self._index.pages.values()]
        half, parted = len(titles) / 2, [parts for parts in titles if len(parts) > 1]
        last = _frequent((parts[-1] for parts in parted), max(2, min(10, half)))
        return last | _frequent((parts[0] for parts in parted), max(3, half))

    @cached_property
    def _names(self) -> set[str]:
        labels = _bare_host(self._index.published_at or self._crawl.home).split(".")[:-1]
        names = ("".join(WORD.findall(folded(name))) for name in (*labels, *self._in_titles))
        return {name for name in names if len(name) > 2 and not name.isdigit()} - _NOT_A_NAME


def opening(texts: Iterable[str], characters: int) -> str:
    """The start of a page's text, a line for each block."""
    lines, length = [], 0
    for text in texts:
        lines.append(text)
        if (length := length + len(text)) >= characters:
            break
    return "\n".join(lines)[:characters]


def words_in_address(url: str) -> list[str]:
    return stems(unquote(path_of(url)).replace("_", " "))


def _frequent(parts: Iterable[str], least: float) -> set[str]:
    return {part for part, count in Counter(parts).items() if count >= least}


def _bare_host(url: str) -> str:
    return host_of(url).removeprefix("www.")
