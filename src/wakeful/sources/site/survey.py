"""Whether a site that answers has been published, and which languages it has."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from wakeful.checks.entrance import crawl_folder, is_same_site
from wakeful.checks.site import Site
from wakeful.fetch.responses import Response
from wakeful.fetch.robots import read_robots
from wakeful.fetch.urls import origin_of, resolve_if_valid
from wakeful.shapes import Instant, Shape
from wakeful.sources.site.documents import Document, Form, Revisit, Visitor
from wakeful.sources.site.readings import feed_reading, home_reading
from wakeful.sources.site.sitemaps import KeptSitemap, Sitemaps
from wakeful.triggers.locales import normal_locale

_HOME = Form(home_reading, first_reads=3, later_reads=6)
_FEED = Form(feed_reading)
_USUAL_FEEDS = ("feed.xml", "index.xml", "rss.xml", "atom.xml")
_MOST_ROOTS = 5
_SEARCH_EVERY = timedelta(days=1)


class Survey(Shape):
    home: Document | None = None
    feed_url: str | None = None
    feed: Document | None = None
    roots: list[str] = []
    sitemaps: dict[str, KeptSitemap] = {}
    searched_at: Instant | None = None
    """When robots.txt and the usual places of a feed were last tried."""

    def locales(self, but_for: "Survey | None" = None) -> dict[str, str]:
        """As written, by their normal form. Sitemaps that `but_for` could not read are left out."""
        unread = but_for.unread(self) if but_for else set()
        documents = [self.home, *(kept.document for url, kept in self.sitemaps.items() if url not in unread)]
        return {normal_locale(locale): locale for one in documents if one for locale in one.locales}

    def unread(self, later: "Survey") -> set[str]:
        """The sitemaps whose first reading in `later` is a baseline."""
        pending = [url for url, kept in self.sitemaps.items() if kept.document is None]
        pending += [url for url in later.roots if url not in self.sitemaps]
        unread = set()
        while pending:
            unread.add(url := pending.pop())
            if (kept := later.sitemaps.get(url)) and kept.document:
                pending += kept.document.links.keys() - unread
        return unread


@dataclass(frozen=True)
class Surveyed:
    survey: Survey
    is_published: bool


async def survey_site(
    visitor: Visitor, site: Site, answer: Response, old: Survey, now: datetime
) -> Surveyed | None:
    """None if `answer` is not the home page, but something in its place."""
    home = await visitor.confirm(site.url, _HOME, old.home, answer)
    if home.document is None or not home.was_read:
        return None

    def may_read(url: str) -> bool:
        return site.external or is_same_site(answer.url, url)

    folder = crawl_folder(site.url, answer.url)
    roots, searched_at = old.roots, old.searched_at
    feed_url = next(filter(may_read, home.document.links), old.feed_url)
    if searched_at is None or now - searched_at >= _SEARCH_EVERY:
        declared = await _declared_sitemaps(visitor, answer.url)
        if declared is not None:
            own = any(is_same_site(answer.url, url) for url in declared)
            roots = [*filter(may_read, declared), *([] if own else [f"{folder}sitemap.xml"])]
            searched_at = now
            feed_url = feed_url or await _usual_feed(visitor, folder)
    roots = roots or [f"{folder}sitemap.xml"]

    sitemaps = Sitemaps(visitor, roots, old.sitemaps, may_read)
    old_feed = old.feed if feed_url == old.feed_url else None
    feed = await visitor.revisit(feed_url, _FEED, old_feed) if feed_url else Revisit(None)
    # Entries also leave a feed by growing old.
    is_published = bool(home.difference or feed.difference.added or feed.difference.altered)
    await sitemaps.glance()
    if is_published or roots != old.roots or await asyncio.to_thread(sitemaps.have_changed):
        # Otherwise a later look would come upon the rest of this publish, and tell of it again.
        await sitemaps.read_the_rest()
        is_published = is_published or await asyncio.to_thread(sitemaps.have_changed)
    survey = Survey(
        home=home.document,
        feed_url=feed_url,
        feed=feed.document,
        roots=roots,
        sitemaps=sitemaps.kept,
        searched_at=searched_at,
    )
    return Surveyed(survey, is_published)


async def _declared_sitemaps(visitor: Visitor, home: str) -> list[str] | None:
    """None if robots.txt cannot be read for now."""
    answer = await visitor.try_to_get(f"{origin_of(home)}/robots.txt")
    robots = read_robots(answer) if answer else None
    if robots is None:
        return None
    return sorted({url for one in robots.sitemaps if (url := resolve_if_valid(home, one))})[:_MOST_ROOTS]


async def _usual_feed(visitor: Visitor, folder: str) -> str | None:
    for name in _USUAL_FEEDS:
        if (await visitor.revisit(folder + name, _FEED, None)).was_read:
            return folder + name
    return None
