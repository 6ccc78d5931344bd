"""What a line of the home page says, apart from its clocks and counters."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from wakeful.fetch.times import without_relative_times
from wakeful.sources.site.marks import NOW

_DIGITS = r"\d++(?:[.,]\d++)*+"
_NUMBER = re.compile(_DIGITS)
_COUNTED = (
    r"(?:(?:page ?)?view|visit(?:or)?|hit|like|share|comment|follower|subscriber|download|star(?=s)|vote"
    r"|repl(?:y|ie)|quer(?:y|ie)|online|viewing|watching|besucher|aufrufe|kommentare?|visiteur|visite|vue"
    r"|commentaire|visita(?:nte)?|comentario)s?\b"
)
_COUNT = rf"(?<![\d.,]){_DIGITS} ?[km]?\+?"
_COUNTER = re.compile(
    rf"(?:{_COUNT}|\bno|\bone) ?(?:(?:people|persons?|users?|members?|guests?|others?|are|is|now|currently"
    rf"|total|unique|active) ){{0,3}}{_COUNTED}"
    rf"|\b{_COUNTED}(?: (?:now|count(?:er)?|number|no\.|so far|<ago>))?[ :#]{{1,3}}{_COUNT}"
    rf"|\b(?:generated|rendered|loaded|served|took)(?: in)? {_DIGITS} ?(?:ms|s|(?:milli)?seconds?)\b"
    rf"|(?:{_COUNT} ?(?:days?|hours?|min(?:ute)?s?|sec(?:ond)?s?|[dhms])\b,? ?){{1,4}}"
    r"(?:left|remaining|to go)"
    r"|\b1\d{9}(?:\d{3}|\.\d++)?\b",
    re.IGNORECASE,
)
_LABEL = re.compile(rf"(?:\w+ )?{_COUNTED}(?: \w+)?:?", re.IGNORECASE)
_MOMENT = re.compile(
    r"(?P<time>(?<![\d:])\d\d?:(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d++)?)?(?: ?[ap]\.?m\b\.?)?)"
    r"|(?:\b(?:\w{3,6}day|mon|tue|wed|thu|fri|sat|sun),? )?\b(?P<date>\d{4}[-/]\d\d[-/]\d\d"
    r"|\d\d?[./]\d\d?[./]\d{4}|\d\d?(?:st|nd|rd|th|\.)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,9}\.? {1,2}\d\d?(?:st|nd|rd|th)?,? \d{4})",
    re.IGNORECASE,
)
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)\D{0,40}\d{4}(?: ?[-\u2013] ?\d{4})?", re.IGNORECASE)


def things_said(lines: list[str], now: datetime) -> Iterator[tuple[str, str]]:
    """Each line's words, with its numbers as their value."""
    for index, line in enumerate(lines):
        neighbours = lines[max(index - 1, 0) : index + 2]
        if re.fullmatch(_COUNT, line, re.IGNORECASE) and any(map(_LABEL.fullmatch, neighbours)):
            continue
        line = _COUNTER.sub("<count>", without_relative_times(line))
        line = _COPYRIGHT.sub(lambda notice: _NUMBER.sub("", notice[0]), line)
        moments = list(_MOMENT.finditer(line))
        line = _MOMENT.sub("<when>", line)
        words = _NUMBER.sub("#", line)
        yield words, " ".join(_NUMBER.findall(line))
        if moments:
            is_clock = any(_may_be_now(moment, now) for moment in moments)
            yield f"when {words}", NOW if is_clock else " ".join(moment[0] for moment in moments)


def _may_be_now(moment: re.Match[str], now: datetime) -> bool:
    if moment["time"]:
        # People set times by the quarter of an hour. A cached page's clock may be any way behind.
        return bool(moment["second"]) or int(moment["minute"]) % 15 != 0
    numbers = {int(number) for number in re.findall(r"\d+", moment["date"])}
    month = _MONTH.search(moment["date"])
    # The site may be in any time zone.
    return any(
        {day.day, day.year} <= numbers <= {day.day, day.month, day.year}
        and (month is None or month[0].title() == f"{day:%b}")
        for day in (now - timedelta(hours=12), now, now + timedelta(hours=14))
    )
