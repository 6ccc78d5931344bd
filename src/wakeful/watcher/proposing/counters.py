"""Patterns for two lines that differ only in their numbers."""

import re
from collections.abc import Iterator
from itertools import takewhile

from wakeful.watcher.proposing.structure.amounts import has_price

_LONGEST_LINE = 2000
_ENOUGH_CONTEXT = 8
_MOST_COUNTERS = 3
# A number with its marks, or an id such as `8f3a-91c`; else a word; else any one character.
_TOKEN = re.compile(r"(?=[\w-]{0,64}?\d)[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*|[^\W\d]+|.", re.DOTALL)
_CLOCK = re.compile(r"\d:\d\d")
_DATE = re.compile(r"\d+[./-]\d+[./-]\d+")
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


def counter_patterns(before: str, after: str) -> Iterator[list[str]]:
    """Ways to ignore what differs, from that with the fewest words around each number to that with most."""
    if max(len(before), len(after)) > _LONGEST_LINE:
        return
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    if len(old) != len(new):
        return
    places = [place for place, (was, now) in enumerate(zip(old, new, strict=True)) if was != now]
    if not 0 < len(places) <= _MOST_COUNTERS or not all(
        _has_digit(old[at]) and _has_digit(new[at]) for at in places
    ):
        return
    if any(has_price("".join(old[max(0, place - 3) : place + 3])) for place in places):
        return
    for both_sides in (False, True):
        patterns = [_pattern(old, new, place, both_sides=both_sides) for place in places]
        if all(patterns):
            yield patterns


def _pattern(old: list[str], new: list[str], place: int, *, both_sides: bool) -> str:
    """Empty if no word is beside the number, since it would then match any number."""
    start, number = place, _number(old[place], new[place])
    # By the next check, the date before a time has moved on too.
    if _CLOCK.search(old[place]) and place > 1 and _DATE.fullmatch(old[place - 2]):
        start = place - 2
        number = f"{_number(old[start], old[start])}{_literal(old[place - 1])}{number}"
    trail = "".join(takewhile(_is_wording, old[place + 1 : place + 7])).rstrip()
    lead = "".join(reversed([*takewhile(_is_wording, reversed(old[max(0, start - 7) : start]))])).lstrip()
    if len(trail) >= _ENOUGH_CONTEXT and not both_sides:
        lead = ""
    if not any(map(str.isalpha, lead + trail)):
        return ""
    return f"re:/{_literal(lead)}{number}{_literal(trail)}/"


def _number(was: str, now: str) -> str:
    shapes = {r"\d+".join(map(_literal, re.split(r"\d+", token))) for token in (was, now)}
    if len(shapes) == 1 and not re.search(r"[a-f]\d|\d[a-f]", was):
        return shapes.pop()
    return r"\d[\d.,]*" if re.fullmatch(r"[\d.,]+", was + now) else r"[\w.:-]*\d[\w.:-]*"


def _is_wording(token: str) -> bool:
    return token in " :#" or token.isalpha()


def _has_digit(token: str) -> bool:
    return any(map(str.isdigit, token))


def _literal(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
