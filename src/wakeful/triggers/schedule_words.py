"""A schedule from words: "weekdays at 8", "first of the month at noon", "tomorrow at 9"."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from zoneinfo import ZoneInfo

from wakeful.errors import Invalid
from wakeful.triggers.compare import as_date
from wakeful.triggers.cron import parse_cron
from wakeful.triggers.grammar.cities import zone_called
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.instants import instant_of, is_single
from wakeful.triggers.grammar.lexicon import NUMBERS
from wakeful.triggers.grammar.notation import load_forms
from wakeful.triggers.grammar.parser import Part, Reading, Tokens, Value, whole_readings
from wakeful.triggers.grammar.repeats import cron_line
from wakeful.triggers.grammar.typos import corrections
from wakeful.triggers.grammar.words import Word, split_words
from wakeful.triggers.wording import quoted
from wakeful.zones import zone_name

_LONGEST = 200
_LONGEST_CITY = 3
_FORMS = (
    "Try “weekdays at 8”, “every Monday and Thursday at 9:30pm”, “every 2 hours”, "
    "“first of the month at noon” or “tomorrow at 9”, or give a cron line."
)
_CRON = re.compile(r"@\w+|[\d*][\d*,/-]* [\d*][\d*,/-]* [\dL*][\w*,/-]* [\w*,/-]+ [\w*,/#-]+(?<!\D{4})")
_SPACED = tuple(
    (re.compile(joined), apart)
    for joined, apart in {
        r"(?<![a-z])([ap])\.m\b\.?": r"\1m",
        r"(?<=\d)(?=(?:[ap]m|h|hrs?|m|mins?)\b)": " ",
        r"\b(\d\d?)[.h](\d\d)\b": r"\1:\2",
        r"\b(mon|tue|wed|thu|fri|sat|sun)([a-z]*) ?[-\u2013] ?(?=mon|tue|wed|thu|fri|sat|sun)": r"\1\2 to ",
        r"\b(mon|tue|wed|thu|fri|sat|sun)([a-z]*)/": r"\1\2, ",
        r"(?<![\d-])(\d\d?(?::\d\d)?(?: [ap]m)?) ?[-\u2013] ?(?=\d\d?\b(?!-))": r"\1 to ",
        r"@": " at ",
        r"(?<!\S):(\d\d)\b": r"\1 past",
    }.items()
)
_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}")
_NUMBER = re.compile(r"([0-9]{1,4})(st|nd|rd|th)?")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "tenth": 10, "fifteenth": 15}
_ONCE_EACH = ("every", "weekdays", "skipped", "dates", "months", "nth", "window", "count", "timed")


def parse_schedule(text: str, zone: str, now: datetime) -> dict[str, str]:
    """The JSON of a schedule: `cron` and `timezone`, or `at`. A zone at the end of `text` replaces `zone`."""
    if len(text) > _LONGEST:
        raise Invalid(f"This schedule has {len(text):,} characters. Use at most {_LONGEST}. {_FORMS}")
    line = " ".join(text.split())
    if _CRON.fullmatch(line):
        parse_cron(line)
        return {"cron": line, "timezone": zone_name(zone)}
    readings = whole_readings(load_forms("schedules").pattern("schedule"), _tokens(_words(line)))
    for _, alike in groupby(sorted(readings, key=itemgetter(0)), key=itemgetter(0)):
        schedules = [one for _, said in alike if (one := _schedule(said, zone, now))]
        if schedules and all(one == schedules[0] for one in schedules):
            return schedules[0]
        if schedules:
            break
    raise Invalid(f"{quoted(line)} cannot be read as one schedule. {_FORMS}")


def _schedule(said: Part, zone: str, now: datetime) -> dict[str, str] | None:
    if any(len(said.parts(slot)) > 1 for slot in _ONCE_EACH):
        return None
    zone = zone_name(str(next(iter(said.values_of("zone")), zone)))
    try:
        if is_single(said):
            return {"at": instant_of(said, now.astimezone(ZoneInfo(zone))).isoformat()}
        return {"cron": cron_line(said), "timezone": zone}
    except Senseless:
        return None


def _words(line: str) -> list[Word]:
    line = line.lower()
    for joined, apart in _SPACED:
        line = joined.sub(apart, line)
    return split_words(line)


def _tokens(words: Sequence[Word]) -> Tokens:
    own = load_forms("schedules").words
    tokens: list[dict[str, list[Reading]]] = []
    for at, word in enumerate(words):
        here: dict[str, list[Reading]] = {name: [(at + 1, (value,), 0)] for name, value in _shapes(word)}
        for end in range(at + 1, min(at + _LONGEST_CITY, len(words)) + 1):
            if zone := zone_called(" ".join(one.text for one in words[at:end])):
                here.setdefault("ZONE", []).append((end, (zone,), 0))
        mended = [] if here or word.key in own else corrections(word.key, sorted(own))
        tokens.append(here | {spelling: [(at + 1, (), 0)] for spelling in (word.key, *mended)})
    return [*tokens, {}]


def _shapes(word: Word) -> Iterator[tuple[str, Value]]:
    if number := _NUMBER.fullmatch(word.text):
        value = int(number[1])
        if number[2]:
            yield "ORDINAL", value
        elif word.text.startswith("0") and len(word.text) == 2:
            yield from (("CLOCK", f"{word.text}:00"), ("NUMBER", value))
        else:
            yield "YEAR" if 2000 <= value < 3000 else "NUMBER", value
    elif word.key in NUMBERS:
        yield "NUMBER", NUMBERS[word.key]
    elif word.key in _ORDINALS:
        yield "ORDINAL", _ORDINALS[word.key]
    elif _CLOCK.fullmatch(word.text):
        yield "CLOCK", word.text
    elif len(word.text) == 10 and word.text.startswith("2") and as_date(word.text):
        yield "DATE", word.text
