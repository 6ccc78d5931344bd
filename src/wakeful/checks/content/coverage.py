"""Which pages the content checks cover, and which they must remember though they did not see them."""

from wakeful.checks.indexing import Index
from wakeful.checks.profiles import Profile
from wakeful.checks.visits import Crawl
from wakeful.fetch.urls import origin_of


def covered(index: Index) -> dict[str, Profile]:
    """The indexable pages, and those whose canonical is outside the crawl, as in a local build."""
    return {
        url: profile
        for url, profile in index.profiles.items()
        if url in index.pages
        or not (
            profile.forwards
            or index.is_noindex(url)
            or index.twin_of(url)
            or index.here(profile.canonical) in index.profiles
        )
    }


def is_unseen(path: str, crawl: Crawl) -> bool:
    """Whether this crawl cannot say what became of a page."""
    visit = crawl.visits.get(origin_of(crawl.home) + path)
    return not visit.is_settled if visit else crawl.capped
