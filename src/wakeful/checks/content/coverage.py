"""Which pages the content checks must remember though they did not see them."""

from wakeful.checks.visits import Crawl
from wakeful.fetch.urls import origin_of


def is_unseen(path: str, crawl: Crawl) -> bool:
    """Whether this crawl cannot say what became of a page."""
    visit = crawl.visits.get(origin_of(crawl.home) + path)
    return not visit.is_settled if visit else crawl.capped
