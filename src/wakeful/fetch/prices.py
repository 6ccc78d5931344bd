"""Reading a price from the text that a page shows, in the ways that different countries write one."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple


@dataclass(frozen=True)
class Price:
    amount: Decimal
    currency: str | None
    """Its ISO 4217 code; `None` for a bare number, or a sign that several countries share (`kr`)."""


class _Found(NamedTuple):
    price: Price
    start: int
    end: int
    sign: str
    top: str
    """The upper end of a range, as written."""


# fmt: off
_SIGNS: Mapping[str, str | None] = {
    "$": "USD", "US$": "USD", "$US": "USD", "U$S": "USD", "C$": "CAD", "CA$": "CAD", "CAN$": "CAD",
    "CDN$": "CAD", "$CA": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD",
    "SG$": "SGD", "NT$": "TWD", "MX$": "MXN", "Mex$": "MXN", "R$": "BRL", "AR$": "ARS", "RD$": "DOP",
    "€": "EUR", "£": "GBP", "E£": "EGP", "¥": "JPY", "JP¥": "JPY", "円": "JPY", "CN¥": "CNY", "元": "CNY",
    "RMB": "CNY", "₩": "KRW", "원": "KRW", "₹": "INR", "Rs": "INR", "₽": "RUB", "руб": "RUB",  # noqa: RUF001
    "₴": "UAH", "грн": "UAH", "₺": "TRY", "TL": "TRY", "₪": "ILS", "₫": "VND", "đ": "VND", "฿": "THB",
    "บาท": "THB", "₱": "PHP", "₦": "NGN", "₸": "KZT", "₾": "GEL", "৳": "BDT", "₵": "GHS", "₡": "CRC",
    "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "лв": "BGN", "Rp": "IDR", "RM": "MYR", "R": "ZAR",
    "S/": "PEN", "KSh": "KES", "Fr": "CHF", "SFr": "CHF", "د.إ": "AED", "ر.س": "SAR", "د.ك": "KWD",
    "KD": "KWD", "$ CA": "CAD", "$ US": "USD", "US $": "USD", "AU $": "AUD", "ج.م": "EGP",
    "₿": "BTC", "BTC": "BTC", "kr": None, "Kr": None, "¢": "USD",
}
_WORDS = {
    "dollar": "USD", "dollars": "USD", "euro": "EUR", "euros": "EUR", "yen": "JPY", "yuan": "CNY",
    "rupees": "INR", "reais": "BRL", "usd": "USD", "eur": "EUR", "gbp": "GBP", "chf": "CHF",
}
_SCALES = {
    "k": 3, "K": 3, "thousand": 3, "千": 3, "万": 4, "萬": 4, "만": 4, "lakh": 5, "M": 6, "m": 6, "mn": 6,
    "million": 6, "Mio": 6, "crore": 7, "億": 8, "亿": 8, "B": 9, "bn": 9, "billion": 9, "Mrd": 9,
}
# fmt: on
_THREE_DECIMALS = frozenset({"BHD", "BTC", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"})
_POINT_FOR_DECIMALS = frozenset({"$", "US$", "USD", "£", "GBP"})
_CODES_THAT_ARE_WORDS = frozenset({"ALL", "TOP", "CUP", "MOP", "SOS"})
_MOST_DIGITS = 30

_PLAIN = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2014": "-", "\u2019": "'", "\u066b": ".", "\u066c": ","}
    | dict.fromkeys("\u200b\u200e\u200f\u061c\u2060", "")
    # Footnote marks would otherwise be normalised into digits of the price.
    | {mark: chr(0xE000 + digit) for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
)
_LONG_MARKS = re.compile(r"([^\w\s]{30})[^\w\s]+")
_RAISED_CENTS = re.compile(r"(?<=\d)(?<![.,]\d\d)[⁰¹²³⁴⁵⁶⁷⁸⁹]{2}")
_EURO_AS_COMMA = re.compile(r"(?<=\d)(?<![.,]\d\d)€(\d\d)(?![.,]?\d)")
# Only where it is the whole text, since "50p" in a sentence may be a frame rate.
_PENCE = re.compile(r"\A([1-9]\d?)p(?=\Z| each\Z|(?: ?/ ?| per )[^\W\d]+\Z)")
_NUMBER = re.compile(r"(?:(?<![^\W\d_])[.,](?=\d))?\d++(?:[.,']\d++|(?<!\d{4})(?<![.,]\d\d) \d{3}(?!\d))*+")
_SIGN = "|".join(re.escape(sign) for sign in sorted(_SIGNS, key=len, reverse=True)) + "|[A-Za-z]{3,7}"
_SCALE = "|".join(sorted(_SCALES, key=len, reverse=True))
_BEFORE = re.compile(
    rf"(?:(?<![A-Za-z])(?P<code>[A-Z]{{3}}) ?)??(?P<outer>(?<![\w,.])-)?"
    rf"(?P<sign>(?<![A-Za-z])(?:{_SIGN})|[$€£¥])\.? ?(?P<inner>-)?\Z"
)
# It starts by skipping "no cents" (`299,-`) or the top of a range (`10-20 €`).
_AFTER = re.compile(
    rf"(?:[.,]--?|:-|-(?P<top>\d[\d.,]{{0,15}}))?"
    rf"(?:(?: (?![mB]))?(?P<scale>{_SCALE}| million| billion)(?![^\W\d_円元원])\.?)?"
    rf"(?: ?(?P<sign>{_SIGN})(?:(?<![A-Za-z])|(?![A-Za-z]))(?: ?(?P<code>[A-Z]{{3}})\b)?)?"
)
_DIGIT = re.compile(r"\d")
_MINUS = re.compile(r"(?<![\w,.])-\Z")
_BARE_ENDING = re.compile(r"[kK]?(?:(?: ?/ ?| per | a )[^\W\d]+)?")
_GROUPS = re.compile(r"\d+|[^0\D]\d{0,2}(?P<mark>[.,' ])(?:\d{2,3}(?P=mark))*\d{3}")
_SIMPLE = re.compile(r"[0-9]+(?:\.[0-9]{2})?")
_LOOK_BACK = 16


def read_price(text: str) -> Price | None:
    """The first amount that has a currency, or the number that the whole text is. The time is linear."""
    return next((found.price for found in _prices(_plain(text))), None)


def currency_amounts(text: str) -> list[Decimal]:
    """Every amount in `text` that has a currency."""
    return [found.price.amount for line in text.split("\n") for found in _prices(_plain(line)) if found.sign]


def respell_prices(text: str) -> str:
    """`text` with one spelling for each amount that has a currency. It is for comparing, not for showing."""
    if not _DIGIT.search(text):
        return text
    plain, pieces, done = _plain(text), [], 0
    for price, start, end, sign, top in _prices(plain):
        if sign:
            amount = f"{price.amount:f}"
            amount = amount.rstrip("0").rstrip(".") if "." in amount else amount
            pieces += [plain[done:start], f"<{amount}-{top}:{price.currency or sign.lower()}>"]
            done = end
    return "".join(pieces) + plain[done:] if pieces else text


def _prices(plain: str) -> Iterator[_Found]:
    done = 0
    for number in _NUMBER.finditer(plain):
        if number.start() >= done and (found := _price_at(number, done)):
            done = found.end
            yield found


def _plain(text: str) -> str:
    if not text.isascii():
        # Normalising sorts each run of combining marks, which is quadratic in a long one.
        text = _LONG_MARKS.sub(r"\1", text)
        text = _RAISED_CENTS.sub(lambda cents: "." + unicodedata.normalize("NFKC", cents[0]), text)
        text = _EURO_AS_COMMA.sub(r",\1 €", unicodedata.normalize("NFKC", text.translate(_PLAIN)))
    text = " ".join(text.split())
    return f"£0.{pence[1]:0>2}{text[pence.end() :]}" if (pence := _PENCE.match(text)) else text


def _price_at(number: re.Match[str], earliest: int) -> _Found | None:
    text, (start, end) = number.string, number.span()
    reach = max(earliest, start - _LOOK_BACK)
    before, after = _BEFORE.search(text, reach, start), _AFTER.match(text, end)
    assert after  # All of its parts are optional.
    leads = before is not None and _is_currency(before["sign"])
    # In "2 $10 plans" the sign belongs to the next number.
    trails = _is_currency(after["sign"]) and after["sign"] != "R" and not _DIGIT.match(text, after.end())
    if before and leads:
        signs = [before["code"], before["sign"], after["sign"] if trails else None]
        negative = bool(before["outer"] or before["inner"])
        start = before.start(
            "code" if _is_currency(before["code"]) else "outer" if before["outer"] else "sign"
        )
        # In "€ 5 € 9" too.
        trails = trails and after["sign"] != before["sign"]
    else:
        signs = [after["sign"], after["code"]] if trails else []
        negative = _MINUS.search(text, reach, start) is not None
        bare = start == int(negative) and _BARE_ENDING.fullmatch(text, end)
        if not trails and not bare:
            return None
        start -= negative
    named = [sign for sign in signs if sign and _is_currency(sign)]
    # A code settles which dollar or crown is meant: "$12 CAD".
    sign = next((sign for sign in named if sign in _codes()), named[0] if named else "")
    currency = _SIGNS.get(sign) or _WORDS.get(sign.lower()) or (sign if sign in _codes() else None)
    scale = -2 if sign == "¢" else _SCALES.get((after["scale"] or "").strip(), 0)
    fine = bool(scale) or currency in _THREE_DECIMALS or (leads and sign in _POINT_FOR_DECIMALS)
    digits = _digits(number[0], point_is_decimal=fine)
    if digits is None:
        return None
    amount = Decimal(f"{'-' * negative}{digits}e{scale}")
    if trails:
        end = after.end("code" if _is_currency(after["code"]) else "sign")
    elif after["sign"]:
        end = len(text[end : after.start("sign")].rstrip()) + end
    else:
        end = after.end()
    return _Found(Price(Decimal(f"{amount:f}"), currency), start, end, sign, after["top"] or "")


@cache
def _codes() -> frozenset[str]:
    from babel.core import get_global

    in_use = get_global("territory_currencies").values()
    codes = {code for history in in_use for code, _, end, tender in history if tender and end is None}
    return frozenset(codes | {"BGN"}) - _CODES_THAT_ARE_WORDS


def _is_currency(sign: str | None) -> bool:
    return sign is not None and (sign in _SIGNS or sign.lower() in _WORDS or sign in _codes())


def _digits(written: str, *, point_is_decimal: bool) -> str | None:
    """The number with no grouping, and a point for decimals; `None` if it is no number, like `1.2.3`."""
    if len(written) > _MOST_DIGITS:
        return None
    if _SIMPLE.fullmatch(written):
        return written
    cut = max(written.rfind("."), written.rfind(","))
    whole, fraction = written, ""
    if cut >= 0 and written.count(written[cut]) == 1:
        # One mark before three digits, as in "1.250", is the only form that can be read both ways.
        groups = _GROUPS.fullmatch(written) and not (point_is_decimal and written[cut] == ".")
        if not groups:
            whole, fraction = written[:cut] or "0", written[cut + 1 :]
    if not _GROUPS.fullmatch(whole) or (fraction and not fraction.isdecimal()):
        return None
    return f"{re.sub(r'[^0-9]', '', _ascii(whole))}.{_ascii(fraction)}"


def _ascii(digits: str) -> str:
    return "".join(str(unicodedata.decimal(digit, digit)) for digit in digits)
