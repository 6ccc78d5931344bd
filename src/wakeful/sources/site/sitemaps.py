"""All of a site's sitemaps as one list of pages, of which a quiet look reads only a part."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence

from wakeful.shapes import Shape
from wakeful.sources.site.documents import Document, Form, Revisit, Visitor
from wakeful.sources.site.marks import unpack
from wakeful.sources.site.readings import MOST_SITEMAPS, sitemap_reading

AT_A_GLANCE = 10
_MOST_IN_ALL = MOST_SITEMAPS + 10
_SITEMAP = Form(sitemap_reading)


class KeptSitemap(Shape):
    document: Document | None = None
    """None until it has been read."""
    date: str = ""
    """What its index said of it when it was last read."""
    looks_missed: int = 0


class Sitemaps:
    def __init__(
        self,
        visitor: Visitor,
        roots: Sequence[str],
        old: Mapping[str, KeptSitemap],
        may_read: Callable[[str], bool],
    ) -> None:
        self._visitor = visitor
        self._roots = roots
        self._old = old
        self._may_read = may_read
        self._visits: dict[str, Revisit] = {}
        self.kept: dict[str, KeptSitemap] = {}

    async def glance(self) -> None:
        await self._read(AT_A_GLANCE)

    async def read_the_rest(self) -> None:
        await self._read(_MOST_IN_ALL)

    def have_changed(self) -> bool:
        """A page that only moved from one sitemap to another has not."""
        found = [visit.difference for visit in self._visits.values()]
        dropped = [sitemap for url, sitemap in self._old.items() if url not in self.kept]
        # Where the roots are others, the site has only been found in another way.
        gone = _keys(dropped) if self._old.keys() >= set(self._roots) else set()
        added, removed = set[str]().union(*(one.added for one in found)), gone
        removed = removed.union(*(one.removed for one in found))
        return (
            any(one.altered for one in found)
            or bool(added and added - _keys(self._old.values()))
            or bool(removed and removed - _keys(self.kept.values()))
        )

    async def _read(self, at_a_time: int) -> None:
        self.kept = {}
        level = {url: self._old.get(url, KeptSitemap()) for url in self._roots}
        dates: dict[str, str] = {}
        while level:
            due = [url for url in _by_urgency(level, dates) if url not in self._visits][:at_a_time]
            visits = (self._visitor.revisit(url, _SITEMAP, level[url].document) for url in due)
            self._visits.update(zip(due, await asyncio.gather(*visits), strict=True))
            below: dict[str, KeptSitemap] = {}
            for url, old in level.items():
                self.kept[url] = _after(old, self._visits.get(url), dates.get(url, ""))
                links = document.links if (document := self.kept[url].document) else {}
                # All that a sitemap has is news, if a known index has only now listed it.
                unknown = KeptSitemap(document=Document() if old.document else None)
                below |= {link: self._old.get(link, unknown) for link in links if self._may_read(link)}
                dates |= links
            unseen = [url for url in below if url not in self.kept]
            level = {url: below[url] for url in unseen[: _MOST_IN_ALL - len(self.kept)]}


def _by_urgency(level: Mapping[str, KeptSitemap], dates: Mapping[str, str]) -> list[str]:
    """New pages mostly go into the last. Then come those with a new date, and then each in its turn."""
    *others, last = level
    return [
        last,
        *sorted(others, key=lambda url: (level[url].date == dates.get(url), -level[url].looks_missed)),
    ]


def _after(old: KeptSitemap, visit: Revisit | None, date: str) -> KeptSitemap:
    if visit is None:
        return old.model_copy(update={"looks_missed": old.looks_missed + 1})
    return KeptSitemap(document=visit.document, date=date if visit.was_read else old.date)


def _keys(sitemaps: Iterable[KeptSitemap]) -> set[str]:
    documents = (sitemap.document for sitemap in sitemaps if sitemap.document)
    return {key for document in documents for key in (*unpack(document.marks), *document.loose)}
