"""The placeholders and numbers of a text that its translation lacks, and what it leaves untranslated."""

import re
from collections.abc import Iterator, Sequence

from wakeful.checks.blocks import Block
from wakeful.checks.content.days import DAY, MONTH

_PLACEHOLDER = re.compile(
    r"\{\{ ?[\w.]{1,40} ?\}\}|[$%]?\{[\w.]{1,40}\}|(?<![\w%])%(?:\(\w{1,40}\)|\d\$)?[sd@](?![a-z])", re.ASCII
)
# All of these are written in too many ways to be compared, or are converted for the reader.
_NOT_COMPARED = re.compile(
    rf"(?=\d)(?<!\d)(?:\d{{1,4}}[-/]\d\d?[-/]\d{{1,4}}|\d\d?\.\d\d?\.\d{{4}}|\d\d?:\d\d(?::\d\d)?|24/7"
    rf"|{DAY}(?: ?[-\u2013] ?{DAY})? (?:of |de )?{MONTH}|\d\d?(?:\.\d\d)? ?(?:[ap]\.?m|uhr|h ?\d*)\b"
    r"|\d[\d.,]{0,12}[ -]?(?:miles?|mph|ft|feet|foot|inch(?:es)?|lbs?|pounds?|oz|°F|sq)\b)"
    rf"|\b{MONTH} {DAY}(?: ?[-\u2013] ?{DAY})?\b|https?://\S+|\d{{1,4}}[年月日년월일時]",
    re.IGNORECASE,
)
_FIGURE = r"(?:\d{1,3}(?:[ '\u2019]\d{3}(?!\d)){1,6}|\d+)(?:[.,\u066b\u066c]\d+)*"
_ANY_NUMBER = re.compile(_FIGURE)
_NUMBER = re.compile(rf"(?<![A-Za-z\d_])(?<!\d[.,])(?<![A-Za-z]-)(?>{_FIGURE})(?!st\b|nd\b|rd\b|th\b|s\b)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CURRENCY = re.compile(r"[$€£¥₹₽₩円元]|\b(?:USD|EUR|GBP|JPY|CHF|SEK|NOK|DKK|PLN|CZK|zł|kr)\b")
_CURRENCY_CODES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥"}
_MAGNITUDE = re.compile(
    r"[万萬億亿千만억천]|\d ?(?:k\b|m\b|mil|mio|mrd|bn|bill|thous|tausend|тыс|млн|мил|lakh|crore)",
    re.IGNORECASE,
)
_NUMBER_WORD = re.compile(
    r"teen\b|[rnfxv]ty\b|hundred|thousand|zehn|zig\b|dreißig|hundert|tausend|treize|quatorze|quinze|seize"
    r"|dix-|vingt|trent|ante\b|\bcent[so]?\b|mille|trece|catorce|quince|dieci|veint|[ie]nta\b|\bcien|\bmil\b"
    r"|dici\b|\bventi|anta\b|vinte|\bcem\b|tien\b|[nr]tig\b|honderd|duizend|дцат|сорок|десят|тысяч|[十百千]",
    re.IGNORECASE,
)
_ALWAYS_A_WORD = 12
_LEAST_PLAIN_WORDS = 8


def copied_share(source: Sequence[Block], translation: Sequence[Block]) -> float:
    """Of the source's paragraphs, by length. Names, addresses and quotations rightly stay as they are."""
    paragraphs = [
        block.prose
        for block in source
        if block.tag in ("p", "div") and sum(map(str.islower, block.prose.split())) >= _LEAST_PLAIN_WORDS
    ]
    kept = {block.prose for block in translation if block.tag != "blockquote"}
    return sum(len(text) for text in paragraphs if text in kept) / (sum(map(len, paragraphs)) or 1)


def lost_placeholders(source: str, translation: str) -> list[str]:
    wanted = dict.fromkeys(_PLACEHOLDER.findall(source))
    kept = {found.replace(" ", "") for found in _PLACEHOLDER.findall(translation)} if wanted else set()
    return [found for found in wanted if found.replace(" ", "") not in kept]


def lost_numbers(source: str, translation: str) -> list[str]:
    """As the source writes them. 1,000.5 is 1 000,5, and a date or a number in words is no loss."""
    kept = {digits for written in set(_ANY_NUMBER.findall(translation)) for digits in _readings(written)}
    if all(_digits(written) in kept for written in set(_NUMBER.findall(source))):
        return []
    source = _NOT_COMPARED.sub(" ", source)
    absent = [found for found in _NUMBER.finditer(source) if _digits(found[0]) not in kept]
    if not absent:
        return []
    has_words = _NUMBER_WORD.search(translation) is not None
    is_converted = bool(_currencies(translation) - _currencies(source))
    is_scaled = any(map(_MAGNITUDE.search, (source, translation)))
    scaled = {digits.rstrip("0") for digits in kept} if is_scaled else set()

    def is_lost(found: re.Match[str]) -> bool:
        written, around = found[0], source[max(found.start() - 4, 0) : found.end() + 5]
        if _digits(written).rstrip("0") in scaled or kept.issuperset(map(_digits, written.split())):
            return False
        if _CURRENCY.search(around):
            return not is_converted
        if source[found.end() : found.end() + 2].lstrip().startswith("%"):
            return not has_words
        return not (_YEAR.fullmatch(written) or _may_be_a_word(written, has_words))

    return list(dict.fromkeys(found[0] for found in absent if is_lost(found)))


def _may_be_a_word(written: str, has_words: bool) -> bool:
    if len(written) <= 2 and int(written) <= _ALWAYS_A_WORD:
        return True
    return has_words and (len(written.rstrip("0,. ")) == 1 or len(written) <= 2)


def _currencies(text: str) -> set[str]:
    return {_CURRENCY_CODES.get(found, found) for found in _CURRENCY.findall(text)}


def _digits(written: str) -> str:
    """The same however the number is grouped, in whichever script, and with or without `.00`."""
    if not (written.isascii() and written.isdigit()):
        if any(mark in ".," for mark in written[-3:-1]):
            written = written.rstrip("0")
        written = "".join(str(int(character)) for character in written if character.isdecimal())
    return written.lstrip("0") or "0"


def _readings(written: str) -> Iterator[str]:
    """`1 200` may be one number or two."""
    yield _digits(written)
    if not written.isdecimal():
        yield from map(_digits, written.split())
        yield from (_digits(part) for part in written.split(",") if len(part) != 3 or written.count(",") > 1)
