"""The `ai-readiness` check: what AI crawlers may fetch, and what they can read and quote of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wakeful.checks.causes import Rule
from wakeful.checks.geo.ai_crawlers import SEARCH, TRAINING, USER_FETCH, name_obeyed
from wakeful.checks.geo.ai_reading import snippet_limit, text_needs_script
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.seo.addresses import (
    BROKEN,
    IN_DOUBT,
    Grouped,
    is_utility,
    landings_of,
    locator,
    outcome,
    shown,
)
from wakeful.checks.seo.sitemap_files import is_web_page
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Visit
from wakeful.fetch.responses import Response
from wakeful.fetch.urls import origin_of, resolve_if_valid
from wakeful.prose import listed

_CHECK = "ai-readiness"
_MARKDOWN_LINK = re.compile(r"\]\(<?([^\s()<>]++)>?[\s)]")
_LONGEST_LLMS_TXT = 500_000
_ALLOW = "Unless that is meant, allow it in robots.txt. Training has other crawlers, which can stay blocked."
_NO_TITLE = "llms.txt does not begin with a title."
_DEAD_LINKS = "llms.txt links to pages that give an error."
_RULES = {
    "search-blocked": Rule(
        "warning",
        "robots.txt keeps {cause} from indexing {page} for AI search.",
        "robots.txt keeps {cause} from indexing {count} pages for AI search.",
        _ALLOW,
    ),
    "user-fetch-blocked": Rule(
        "warning",
        "robots.txt tells {cause} not to open {page} when a person asks.",
        "robots.txt tells {cause} not to open {count} pages when a person asks.",
        _ALLOW,
    ),
    "training-blocked": Rule(
        "advice",
        "robots.txt opts {page} out of AI training.",
        "robots.txt opts {count} pages out of AI training.",
        "Nothing to do: that is your choice.",
    ),
    "needs-javascript": Rule(
        "warning",
        "The text of {page} needs JavaScript, which most AI crawlers do not run.",
        "The text of {count} pages needs JavaScript, which most AI crawlers do not run.",
        "Render it on the server, or when the site is built.",
    ),
    "nosnippet": Rule(
        "warning",
        "The page {page} forbids search engines and their AI answers to quote it.",
        "{count} pages forbid search engines and their AI answers to quote them.",
        "Unless that is meant, remove the directive.",
    ),
    "llms-txt-format": Rule("advice", _NO_TITLE, _NO_TITLE, 'Begin it with "# " and the name of the site.'),
    "llms-txt-links": Rule("warning", _DEAD_LINKS, _DEAD_LINKS, "Correct or remove each link."),
}

Note = tuple[tuple[str, str], ...] | None
"""The rules that a page breaks, with the detail."""


class LlmsTxt(NamedTuple):
    url: str
    has_title: bool
    landings: dict[str, Visit]
    """Of its links to this site."""
    is_in_doubt: bool = False


def read(page: Page) -> Note:
    faults = (("needs-javascript", text_needs_script(page)), ("nosnippet", snippet_limit(page)))
    return tuple((rule, detail) for rule, detail in faults if detail) or None


async def probe(prober: Prober, evidence: Evidence[Note]) -> LlmsTxt | None:
    crawl = evidence.crawl
    for url in dict.fromkeys((f"{crawl.folder}llms.txt", f"{origin_of(crawl.home)}/llms.txt")):
        answer = await prober.get(url)
        if answer is not None and not (isinstance(answer, Response) and answer.status < 500):
            return LlmsTxt(url, True, {}, is_in_doubt=True)
        if answer and answer.ok and not is_web_page(answer):
            text = answer.text[:_LONGEST_LLMS_TXT]
            links = {
                link for written in _MARKDOWN_LINK.findall(text) if (link := resolve_if_valid(url, written))
            }
            own = filter(crawl.owns, map(locator(evidence, links), links))
            return LlmsTxt(url, text.lstrip().startswith("# "), await landings_of(prober, crawl, own))
    return None


def conclude(evidence: Evidence[Note]) -> Verdict:
    causes = Grouped(_CHECK, _RULES)
    for url in evidence.index.pages:
        for rule, detail in evidence.notes.get(url) or ():
            if not (is_utility(url) and url != evidence.crawl.home) and not (
                rule == "nosnippet" and evidence.site.staging
            ):
                causes.add(rule, url, detail)
    if not evidence.site.staging:
        _add_blocks(causes, evidence)
    undecided = set(_add_llms_txt(causes, evidence, evidence.probed)) if evidence.probed else set()
    return Verdict(causes.findings(), undecided=undecided)


def _add_blocks(causes: Grouped, evidence: Evidence[Note]) -> None:
    """About the pages that are meant for search. What no crawler may read was not read by this one either."""
    crawl, robots = evidence.crawl, evidence.crawl.robots
    linked = {link.url for link in set().union(*crawl.pages.values()) if link.kind == "link"}
    unread = [
        url for url in linked if crawl.visit(url).state == "disallowed" and robots.allows(url, "Googlebot")
    ]
    pages = [url for url in (*evidence.index.pages, *unread) if url == crawl.home or not is_utility(url)]
    opted_out: defaultdict[str, list[str]] = defaultdict(list)
    purposes = {"search-blocked": SEARCH, "user-fetch-blocked": USER_FETCH, "training-blocked": TRAINING}
    for rule, crawlers in purposes.items():
        by_name: defaultdict[str, list[str]] = defaultdict(list)
        for crawler in crawlers:
            by_name[name_obeyed(crawler, robots)].append(crawler)
        for name, bound in by_name.items():
            for url in pages:
                if robots.allows(url, name):
                    continue
                if crawlers is TRAINING:
                    opted_out[url] += bound
                else:
                    cause = "any crawler that it does not name" if name == "*" else bound[0]
                    causes.add(rule, url, f'"User-agent: {name}" disallows {listed(bound)}', cause=cause)
    for url, bound in opted_out.items():
        causes.add("training-blocked", url, f"disallowed for {listed(bound)}")


def _add_llms_txt(causes: Grouped, evidence: Evidence[Note], file: LlmsTxt) -> Iterator[str]:
    """Yields the rules that could not be applied."""
    if not file.has_title:
        causes.add("llms-txt-format", file.url)
    dead = {url: landing for url, landing in sorted(file.landings.items()) if landing.state in BROKEN}
    detail = "; ".join(f"{shown(url, evidence.crawl)} {outcome(landing)}" for url, landing in dead.items())
    for url in dead:
        causes.about("llms-txt-links", url, file.url, detail)
    if file.is_in_doubt:
        yield "llms-txt-format"
    if file.is_in_doubt or any(landing.state in IN_DOUBT for landing in file.landings.values()):
        yield "llms-txt-links"


EXAMINER = Examiner(conclude, read, probe)
