"""What the checks of a site's addresses have in common."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Finding
from wakeful.checks.indexing import Index
from wakeful.checks.probing import Prober
from wakeful.checks.verdicts import Evidence
from wakeful.checks.visits import Crawl, Visit
from wakeful.fetch.urls import host_of, origin_of, path_of

BROKEN = ("missing", "failing", "loop")
"""The states of an address that certainly gives no page."""
IN_DOUBT = ("refused", "unreachable", "unclear")
SEARCH_ENGINES = ("Googlebot", "Bingbot")

_LOCAL = re.compile(r"(?:[\d.]+|\[.*\]|[^.]+|.*\.(?:localhost|local|test|lan|internal))(?::\d+)?")
_UTILITY = re.compile(
    r"\?|/(?:search|log-?in|sign-?(?:in|up)|register|(?:my-)?account|admin|cart|basket|checkout|thanks"
    r"|thank-you|tags?|author|feed|api|print|404|page/\d+)(?:[/.]|$)",
    re.IGNORECASE,
)


class Grouped(Causes):
    """A finding may be about many addresses, and has a `target` only while it is about one."""

    def __init__(self, check: str, rules: Mapping[str, Rule]) -> None:
        super().__init__(check, rules)
        self._about: dict[str, set[str]] = {}

    def about(self, rule: str, address: str, page: str, detail: str = "") -> None:
        self.add(rule, page, detail, target=address)
        self._about.setdefault(rule, set()).add(address)

    def findings(self) -> list[Finding]:
        several = {rule for rule, addresses in self._about.items() if len(addresses) > 1}
        return [
            finding.model_copy(update={"target": None}) if finding.rule in several else finding
            for finding in super().findings()
        ]


def is_utility(url: str) -> bool:
    """Whether sites usually keep such a page out of search: a cart, a sign-in, a filter, a list's tail."""
    return _UTILITY.search(path_of(url)) is not None


def is_local(url: str) -> bool:
    return _LOCAL.fullmatch(host_of(url)) is not None


def is_preview(evidence: Evidence[Any]) -> bool:
    """Whether the site is published somewhere else than where it was crawled."""
    return evidence.site.staging or is_local(evidence.crawl.home)


def is_the_previews_slash(url: str, landing: Visit, index: Index) -> bool:
    """A preview's server may redirect to add a slash where the live one does not."""
    return bool(index.published_at) and landing.url == f"{url}/"


def engines_kept_from(url: str, evidence: Evidence[Any]) -> list[str]:
    """The search engines that robots.txt forbids an address. On a staging site it says nothing."""
    crawl = evidence.crawl
    if evidence.site.staging or not crawl.robots.text or not crawl.owns(url):
        return []
    return [engine for engine in SEARCH_ENGINES if not crawl.robots.allows(url, engine)]


def locator(evidence: Evidence[Any], urls: Collection[str]) -> Callable[[str], str]:
    """Like `Index.here`, also for a preview with no canonicals, whose live origin `urls` give away."""
    crawl = evidence.crawl
    if evidence.index.published_at or not is_preview(evidence) or any(map(crawl.owns, urls)):
        return evidence.index.here
    own = origin_of(crawl.home)
    origins = Counter(origin_of(url) for url in sorted(urls) if own + path_of(url) in crawl.pages)
    live = [origin for origin, count in origins.most_common(1) if count > 1]
    return lambda url: own + path_of(url) if origin_of(url) in live else url


async def landings_of(prober: Prober, crawl: Crawl, urls: Iterable[str]) -> dict[str, Visit]:
    """A crawl that has hit its limit asks for nothing more."""
    if crawl.capped:
        return {url: crawl.landing(url) for url in urls}
    return await prober.landings(sorted(set(urls)))


def outcome(landing: Visit) -> str:
    """What an address that gives no page does, to follow its name."""
    if landing.state == "loop":
        return "redirects in a loop"
    return f"answers {landing.status}" if landing.status else f"gives no answer. {landing.words}"


def shown(url: str, crawl: Crawl) -> str:
    return path_of(url) if origin_of(url) == origin_of(crawl.home) else url
