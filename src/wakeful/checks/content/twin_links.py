"""The links of a page that its translation lacks. A link to the translated twin is the same link."""

from collections import Counter

from wakeful.checks.content.markers import markers_in, plain
from wakeful.checks.content.own_links import marked
from wakeful.checks.content.pairing import Pairing
from wakeful.checks.indexing import Index
from wakeful.checks.visits import Crawl
from wakeful.fetch.urls import host_of


class TwinLinks:
    def __init__(self, crawl: Crawl, index: Index, pairing: Pairing) -> None:
        self._crawl = crawl
        self._index = index
        self._pairing = pairing
        self._names: dict[str, frozenset[str]] = {}
        self._translated = {(source, pairing.locales[url]) for url, source in pairing.original_of.items()}
        self._languages = {part for locale in pairing.locales.values() for part in (locale, locale[:2])}

    def lost(self, original: str, wanted: bytes, translation: str, given: bytes) -> list[str]:
        """`wanted` and `given` are the marks of the two pages' own links."""
        pages = self._crawl.pages
        # A link to the page itself or to its twins is a language menu.
        kept = self._names_of(original).union(*(self._names_of(link.url) for link in pages[translation]))
        absent = [url for url in marked(pages[original], wanted) if kept.isdisjoint(self._names_of(url))]
        absent = [url for url in absent if not self._lists_the_untranslated(original, url, translation)]
        if not absent:
            return []
        known = frozenset().union(*(self._names_of(link.url) for link in pages[original]))
        # Another address on the same site may be that page in the reader's language, under a name of its own.
        spare = Counter(
            _site_of(url)
            for url in marked(pages[translation], given)
            if known.isdisjoint(self._names_of(url)) and not self._is_paired(url)
        )
        lost = []
        for url in absent:
            spare[_site_of(url)] -= 1
            if spare[_site_of(url)] < 0:
                lost.append(url)
        return lost

    def _lists_the_untranslated(self, original: str, url: str, translation: str) -> bool:
        """A list of posts lacks one that is not translated yet, and that is the one cause."""
        profile = self._index.profiles.get(url)
        if profile is None or (url, self._pairing.locales[translation]) in self._translated:
            return False
        labels = {" ".join(link.text.split()) for link in self._crawl.pages[original] if link.url == url}
        return not labels.isdisjoint(filter(None, (profile.title, profile.heading)))

    def _is_paired(self, url: str) -> bool:
        return url in self._pairing.original_of or self._pairing.locales.get(url) == self._pairing.source

    def _names_of(self, url: str) -> frozenset[str]:
        """Two addresses that share a name are one page, in whichever language."""
        if url not in self._names:
            here = self._index.here(url)
            # Outside links are followed only for other checks, whose presence must change nothing.
            landed = self._crawl.landing(here).url if self._crawl.owns(here) else here
            forms = {here, landed, self._pairing.original_of.get(landed, landed)}
            forms |= {m.bare for form in forms for m in markers_in(form) if m.locale in self._languages}
            self._names[url] = frozenset(plain(form).partition("//")[2] for form in forms)
        return self._names[url]


def _site_of(url: str) -> str:
    """`wikipedia` for both `en.wikipedia.org` and `fr.wikipedia.org`."""
    labels = host_of(url).split(".")
    return next((label for label in reversed(labels[:-1]) if len(label) > 3), host_of(url))
