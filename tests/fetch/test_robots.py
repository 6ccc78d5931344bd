import pytest

from wakeful.fetch.responses import Response
from wakeful.fetch.robots import read_robots

RULES = "User-agent: *\r\nDisallow: /private\r\nCrawl-delay: 2\r\nSitemap: https://example.com/map.xml"


def robots(body, status=200):
    return read_robots(Response("https://example.com/robots.txt", status, {}, body, 0))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_rules_hold_however_the_file_was_saved(encoding):
    rules = robots(RULES.encode(encoding))
    assert [rules.allows(f"https://example.com/{path}") for path in ("private/a", "public")] == [False, True]
    assert (rules.delay, rules.sitemaps) == (2, ["https://example.com/map.xml"])


def test_rules_for_wakeful_win_over_those_for_everyone():
    assert robots(b"User-agent: *\nDisallow: /\n\nUser-agent: wakeful\nAllow: /").allows(
        "https://example.com/"
    )


def test_a_missing_file_allows_all_and_a_failing_one_nothing():
    assert robots(RULES.encode(), 404).allows("https://example.com/private")
    assert robots(b"", 500) is None
