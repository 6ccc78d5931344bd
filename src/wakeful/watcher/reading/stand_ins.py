"""Error pages and sign-in forms that a site sends, as a success, in place of the page.

A missed change is worse than a false one, so a page that says anything else is taken at its word.
"""

import re
from typing import Literal, NamedTuple

from wakeful.fetch import stand_in_words as words
from wakeful.fetch.prices import currency_amounts
from wakeful.fetch.text import BREAK
from wakeful.prose import clipped
from wakeful.watcher.reading.comparison import resemblance
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.shells import is_placeholder

Result = Literal["gone", "error", "moved"]

_LONGEST = 700
_LONGEST_QUOTE = 100
_ALIKE_FROM = 0.4
_WORD = re.compile(r"[^\W\d]+")
_NAMES: dict[Result, str] = {"gone": "a not-found page", "error": "an error page", "moved": "a sign-in form"}


class StandIn(NamedTuple):
    result: Result
    reason: str


def stand_in(before: Reading, after: Reading) -> StandIn | None:
    """What `after` is, if it is no new version of the page that `before` read."""
    if after.form != "html" or not 0 < len(after.text) <= _LONGEST or _verdict(before, before.title):
        return None
    verdict = _verdict(after, before.title)
    if verdict is None or _is_the_same_page(before, after):
        return None
    result, clause = verdict
    if result == "error" and words.STATUS.search(f"{before.title}\n{before.text[:_LONGEST]}".lower()):
        return None
    quote = clipped(clause, _LONGEST_QUOTE)
    return StandIn(result, f"The site sent {_NAMES[result]} in place of the page: “{quote}”.")


def _is_the_same_page(before: Reading, after: Reading) -> bool:
    old, new = before.lines, after.lines
    if resemblance(before, after) >= _ALIKE_FROM:
        return True
    if _is_loading(after) or (after.title != before.title and _said(words.clauses_of(after.title))):
        return False
    # One watched line may say anything, and so may a page that has kept its heading.
    return len(old) < 2 or old[0] in new


def _verdict(reading: Reading, site: str) -> tuple[Result, str] | None:
    """The result, and the words that tell it. `site` has the site's name, which any of its pages may bear."""
    if not 0 < len(reading.text) <= _LONGEST or currency_amounts(reading.text):
        return None
    if _is_loading(reading):
        return "error", reading.lines[0]
    clauses = [clause for line in reading.lines for clause in words.clauses_of(line)]
    verdict, titled = _said(clauses), _said(words.clauses_of(reading.title))
    if verdict is None:
        return None
    # A not-found page may joke, but only its title can vouch that it is no more than that.
    if titled and titled[0] == verdict[0] == "gone" and reading.title != site:
        return verdict
    name = set(_WORD.findall(site.lower()))
    others = (clause for clause in clauses if not _said([clause]))
    rest = words.FORM if verdict[0] == "moved" else words.APOLOGY
    is_all = all(rest.search(other.lower()) or name >= set(_WORD.findall(other.lower())) for other in others)
    return verdict if is_all else None


def _is_loading(reading: Reading) -> bool:
    return is_placeholder(BREAK.join(reading.lines))


def _said(clauses: list[str]) -> tuple[Result, str] | None:
    kinds: dict[Result, re.Pattern[str]] = {"gone": words.GONE, "error": words.ERROR, "moved": words.SIGN_IN}
    found = (
        (result, clause)
        for result, pattern in kinds.items()
        for clause in clauses
        if pattern.fullmatch(clause.lower())
    )
    return next(found, None)
