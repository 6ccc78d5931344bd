"""What the columns of an export hold, in the languages that Search Console speaks."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wakeful.checks.search.words import folded
from wakeful.errors import Invalid
from wakeful.prose import clipped

# A heading has the first meaning that fits it: "Click rate" is not clicks.
_WORDS = {
    "derived": r"ctr|rate\b|taux|\btaxa|\btasa|percent|ratio|klikalno|クリック率|点击率|點閱率|클릭률|%"
    r"|differen|diferen|verschil|różnica|change|差",
    "clicks": "clic|cliq|klik|klick|t.klama|клик|клік|クリック|点击|點擊|클릭",
    "impressions": "impres|vertoning|weergave|wyświetle|zobrazen|exponering|eksponering|visning|gösterim"
    "|tayangan|показ|表示回数|展示|曝光|노출",
    "position": "positi|posici|posiç|posizi|posisi|pozycj|pozic|pozisyon|placering|konum|позици|позиці"
    "|掲載順位|排名|排序|순위",
    "query": "quer[yi]|keyword|requête|suchanfrage|consulta|zoekopdracht|zapytani|dotaz|frågor|forespørg"
    "|sorgu|kueri|запрос|запит|クエリ|検索キーワード|查询|查詢|검색어",
    "page": r"page|\burl|seite|pagin|stron|stránk|sidor|sider|sayfa|halaman|страниц|сторінк"
    "|ページ|网页|網頁|페이지",
}
_MEANINGS = {meaning: re.compile(folded(words)) for meaning, words in _WORDS.items()}
_EARLIER = re.compile(
    folded(
        "previous|prior|before|year|précédent|année|vorherig|vorig|vorangeg|davor|jahr|anterior|pasado"
        "|passado|scorso|jaar|poprzedni|předchoz|föregående|forrige|önceki|sebelum|предыдущ|попередн"
        "|前|昨年|上一|이전"
    )
)
_DATE = re.compile(r"(?<!\d)(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})")
_METRICS = ("clicks", "impressions", "position")


class NoFigures(Invalid):
    """The file is about something else, as some in every export are."""


class Metrics(NamedTuple):
    clicks: int
    impressions: int
    position: int


class Columns(NamedTuple):
    """Each is a place in a row."""

    query: int | None
    page: int | None
    periods: list[Metrics]
    """The later one first."""


def is_header(cells: Sequence[str]) -> bool:
    return {"clicks", "impressions"} <= set(map(_meaning, cells))


def columns_of(header: Sequence[str]) -> Columns:
    places: dict[str | None, list[int]] = {}
    for place, heading in enumerate(header):
        places.setdefault(_meaning(heading), []).append(place)
    if "query" not in places and "page" not in places:
        by = clipped(header[places.get(None, [0])[0]], 60)
        raise NoFigures(f"It has figures by {by!r}, and none by query or page.")
    if "position" not in places:
        raise Invalid("It has no column of positions. Turn on Average position above the chart.")
    if {len(places[metric]) for metric in _METRICS} not in ({1}, {2}):
        raise Invalid("It must have clicks, impressions and position once, or once for each of two periods.")
    ordered = [_later_first(places[metric], header) for metric in _METRICS]
    query, page = (places[name][0] if name in places else None for name in ("query", "page"))
    return Columns(query, page, [Metrics(*period) for period in zip(*ordered, strict=True)])


def _meaning(heading: str) -> str | None:
    text = folded(heading[:200])
    return next((meaning for meaning, words in _MEANINGS.items() if words.search(text)), None)


def _later_first(places: list[int], header: Sequence[str]) -> list[int]:
    if len(places) == 1:
        return places
    first, second = (folded(header[place][:200]) for place in places)
    is_earlier = [bool(_EARLIER.search(heading)) for heading in (first, second)]
    answers = {is_earlier[1]} if is_earlier[0] != is_earlier[1] else _first_is_later(first, second)
    if len(answers) != 1:
        names = " or ".join(repr(clipped(header[place], 60)) for place in places)
        raise Invalid(f"It is not clear whether {names} is earlier. Put Previous in the earlier headings.")
    return places if answers.pop() else places[::-1]


def _first_is_later(first: str, second: str) -> set[bool]:
    """By each way of reading their dates that makes two periods, one after the other."""
    answers = set()
    for day_first in (True, False):
        try:
            a, b = ([_date(parts, day_first) for parts in _DATE.findall(one)] for one in (first, second))
        except ValueError:
            continue
        if a and b and a == sorted(a) and b == sorted(b) and (a[0] > b[-1] or b[0] > a[-1]):
            answers.add(a > b)
    return answers


def _date(parts: Sequence[str], day_first: bool) -> date:
    a, b, c = map(int, parts)
    if len(parts[0]) == 4:
        return date(a, b, c)
    return date(2000 + c % 100, *((b, a) if day_first else (a, b)))
