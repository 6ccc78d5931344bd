"""What a check remembers of a page is kept while a crawl cannot say what became of the page."""

from wakeful.checks.visits import Crawl
from wakeful.fetch.urls import origin_of


def is_unseen(path: str, crawl: Crawl) -> bool:
    visit = crawl.visits.get(origin_of(crawl.home) + path)
    return not visit.is_settled if visit else crawl.capped
