"""Pages that are not there, yet answer 200."""

import asyncio
import re
from typing import Any, NamedTuple

from wakeful.checks.causes import Rule
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.profiles import profile_of
from wakeful.checks.seo.addresses import IN_DOUBT, Grouped, outcome, shown
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.responses import Response
from wakeful.fetch.stand_in_words import GONE, SIGN_IN, clauses_of

_MADE_UP = "wakeful-asks-for-a-page-that-is-not-there"
_LONGEST_NOTICE = 600
# Where the title and the heading agree, the rest may be suggestions of where to go.
_LONGEST_ERROR_PAGE = 1500
# Under a heading of its own, a bare "404" or "Not found" may be a cell of a table.
_SHORTEST_SENTENCE = 12
_AN_ARTICLE = re.compile(
    r"\b(?:how to|what (?:is|it|does|causes)|why|fix\w*|guide|explained|mean(?:s|ing))\b"
)
_THE_ERROR_PAGE = re.compile(r"/(?:404|not-?found)(?:\.html?|/)?$")
_NO_404 = "The site gives a page for an address that does not exist."
_UNKNOWN = "What the site answers for an address that does not exist could not be checked."

RULES = {
    "soft-404": Rule(
        "warning",
        "The page {page} says that it is not found, but answers 200.",
        "{count} pages say that they are not found, but answer 200.",
        "Answer 404 or 410, or redirect to the page that took its place.",
    ),
    "soft-404-site": Rule("warning", _NO_404, _NO_404, "Answer 404 for addresses that do not exist."),
}
DOUBTS = {"unverified-404": Rule("warning", _UNKNOWN, _UNKNOWN)}


class Nowhere(NamedTuple):
    """What a made-up address gave, if it was not an error."""

    rule: str
    words: str
    text_digest: str = ""


async def ask_for_nothing(prober: Prober, evidence: Evidence[Any]) -> Nowhere | None:
    url = evidence.crawl.folder + _MADE_UP
    answer = await prober.get(url, html_only=True)
    words = "answers 200"
    if not (isinstance(answer, Response) and (answer.ok or answer.status in (404, 410))):
        landing = (await prober.landings([url]))[url]
        if landing.state in IN_DOUBT:
            return Nowhere("unverified-404", f"/{_MADE_UP} {outcome(landing)}")
        answer = await prober.get(landing.url, html_only=True) if landing.state == "ok" else None
        words = f"redirects to {shown(landing.url, evidence.crawl)}"
    if not (isinstance(answer, Response) and answer.ok):
        return None
    profile = await asyncio.to_thread(profile_of, Page(answer))
    if profile.noindex or any(map(SIGN_IN.fullmatch, clauses_of(profile.title.lower()))):
        return None
    is_a_stand_in = profile.characters and answer.url == url
    return Nowhere("soft-404-site", f"/{_MADE_UP} {words}", profile.text_digest if is_a_stand_in else "")


def add_soft_404s(
    causes: Grouped, doubts: Grouped, evidence: Evidence[Any], nowhere: Nowhere | None
) -> set[str]:
    """Returns the pages that stand in for a missing one."""
    home, profiles = evidence.crawl.home, evidence.index.profiles
    stand_in = ""
    if nowhere:
        (doubts if nowhere.rule in DOUBTS else causes).add(nowhere.rule, home, nowhere.words)
        if home in profiles and nowhere.text_digest != profiles[home].text_digest:
            stand_in = nowhere.text_digest
    found = set()
    for url, profile in profiles.items():
        notice = None if evidence.index.is_noindex(url) else not_found_notice(url, evidence)
        if notice or profile.text_digest == stand_in:
            found.add(url)
            if not _THE_ERROR_PAGE.search(url):
                causes.add("soft-404", url, f'says "{notice}"' if notice else "same as a made-up address")
    return found


def not_found_notice(url: str, evidence: Evidence[Any]) -> str | None:
    """The line in which a short page says that it is not there."""
    profile = evidence.index.profiles[url]
    names = f"{profile.title} {profile.heading}".lower()
    if profile.characters > _LONGEST_ERROR_PAGE or _AN_ARTICLE.search(names):
        return None
    if profile.characters > _LONGEST_NOTICE:
        return profile.heading if _says_gone(profile.title) and _says_gone(profile.heading) else None
    opening = [block.prose for block in evidence.blocks_of(url)[:2]]
    for line in (profile.heading, profile.title, *opening):
        shortest = (
            _SHORTEST_SENTENCE if profile.heading and line not in (profile.heading, profile.title) else 0
        )
        if _says_gone(line, shortest):
            return line
    return None


def _says_gone(line: str, shortest: int = 0) -> bool:
    return any(len(clause) > shortest and GONE.fullmatch(clause) for clause in clauses_of(line.lower()))
