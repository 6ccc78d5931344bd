"""Dates as people write them, in the major languages of Europe and of East Asia."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date

from wakeful.checks.blocks import Block
from wakeful.checks.content.declared import day_of

_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: month for month, names in enumerate(_NAMES, 1) for name in names.split()}
MONTH = rf"(?:{'|'.join(_MONTHS)})\b\.?"
DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
DATE = (
    rf"(?<![\w.])(?P<date>(?:{DAY} (?:of |de )?)?{MONTH}(?: {DAY})?,? (?:de )?\d{{4}}|\d{{4}}-\d\d-\d\d"
    r"|\d\d?[./]\d\d?[./]\d{4}|\d{4}[年년] ?\d\d?[月월] ?\d\d?)(?!\d)"
)
_ANY = re.compile(DATE, re.IGNORECASE)
_STAMP = re.compile(
    r"\b(?:updated|modified|published|posted|reviewed|revised|aktualisiert|veröffentlicht|stand"
    r"|mise? à jour|publié"
    rf"|actualizado|publicado|aggiornato|atualizado|bijgewerkt):? (?:on |am |le |el |il |em |op )?{DATE}",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_BYLINE = 100


def latest_reading(written: str) -> date | None:
    """Of a match of `DATE`. 03/04/2024 is taken for April, and "May 2024" for that month's last day."""
    numbers = [int(digits) for digits in re.findall(r"\d+", written)]
    named = [_MONTHS[word] for word in re.findall(r"[^\W\d]+", written.lower()) if word in _MONTHS]
    if named:
        year = numbers[-1]
        return day_of(year, named[0], numbers[0] if len(numbers) > 1 else monthrange(year, named[0])[1])
    if len(numbers) != 3:
        return None
    if numbers[0] > 31:
        return day_of(*numbers)
    first, second, year = numbers
    readings = [day_of(year, second, first), day_of(year, first, second) if "/" in written else None]
    return max(filter(None, readings), default=None)


def lines_at_the_edges(blocks: Sequence[Block]) -> list[str]:
    """Where a byline or a date stands: the short blocks at the start and the end of a text."""
    return [block.prose for block in (*blocks[:6], *blocks[6:][-3:]) if len(block.prose) <= _BYLINE]


def stamped_day(blocks: Sequence[Block]) -> date | None:
    """The latest in lines such as "Last updated on 3 May 2024"."""
    lines = filter(_YEAR.search, lines_at_the_edges(blocks))
    days = [latest_reading(found["date"]) for line in lines for found in _STAMP.finditer(line)]
    return max(filter(None, days), default=None)


def shows_a_date(blocks: Sequence[Block]) -> bool:
    return any(map(_ANY.search, lines_at_the_edges(blocks)))
