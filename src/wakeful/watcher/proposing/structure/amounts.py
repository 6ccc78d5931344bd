"""Which elements of a page show a price, or say whether a thing is in stock."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wakeful.fetch.prices import read_price
from wakeful.watcher.proposing.structure.elements import Element, squashed
from wakeful.watcher.proposing.structure.hooks import hook_words
from wakeful.watcher.proposing.structure.outline import Outline

_LONGEST = 60
_MOST_WORDS = 8
_MOST_PRICES = 5000

_IN_WORDS = ("Free", "FREE", "Gratis", "Gratuit", "Kostenlos", "Custom", "Contact us", "Contact sales")
_DIGIT = re.compile(r"\d")
_PERIOD = r"(?:/|\b(?:per|a|an|each|pro|par|al|por|im|every)\b|monthly|yearly|annually|月|年)"
_BEFORE_A_PRICE = re.compile(r"(?:from|starting at|ab|desde|dès|à partir de)? ?", re.I)
_AFTER_A_PRICE = re.compile(rf" ?[.,]?\d{{0,2}} ?(?-i:[A-Z]{{3}})? ?(?:{_PERIOD}\D{{0,22}})?", re.I)
_RECURRING = re.compile(rf"{_PERIOD} ?(?:mo|y|an|jahr|mes|user|seat)|monthly|yearly|月", re.I)
_STRUCK = re.compile(
    r"line-?through|strike|crossed|compare|sr-only|visually-?hidden|screen-reader"
    r"|(?<![a-z])(?:old|was|original|previous|before|rrp|msrp)(?![a-z])|(?:old|was|original|list)-?_?price",
    re.I,
)
_STOCK = re.compile(
    r"\b(?:in stock|out of stock|sold out|low stock|only \d+ left|(?:un)?available|back-?order|pre-?order"
    r"|auf lager|ausverkauft|lieferbar|en stock|rupture de stock|épuisé|agotado|disponible"
    r"|esaurito|op voorraad)",
    re.I,
)


@lru_cache(maxsize=4096)
def is_price(text: str) -> bool:
    """A price and at most a few words, as against a sentence that names one."""
    if len(text) > _LONGEST or len(text.split()) > _MOST_WORDS or (price := read_price(text)) is None:
        return False
    return price.currency is not None or "kr" in text.lower()


def has_price(text: str) -> bool:
    # With a word before it, a bare number is not read as one.
    return read_price(f"is {text}") is not None


def is_recurring(text: str) -> bool:
    return _RECURRING.search(text) is not None


def shape_of(text: str) -> str:
    """What stays of a value when its numbers change: `$#/mo`."""
    return re.sub(r"\d[\d.,']*", "#", squashed(text)).casefold()


def price_elements(page: Outline) -> list[Element]:
    """In the page's order. Each has a whole price with its period, and is not struck out."""
    found: list[Element] = []
    for element in page.short:
        if len(found) == _MOST_PRICES:
            break
        if _shows_price(page, element) and not any(_shows_price(page, one) for one in page.inside(element)):
            found.append(_with_period(page, element))
    return list(dict.fromkeys(found))


def prices_in_words(page: Outline, prices: Iterable[Element]) -> list[Element]:
    """Such as "Free", where it is set just as a real price is."""
    looks = {(one.depth, one.tag, *one.classes) for one in prices}
    said = (one for words in _IN_WORDS for one in page.saying(words)[:_MOST_PRICES])
    return [one for one in said if (one.depth, one.tag, *one.classes) in looks]


def likeliest_price(prices: Iterable[Element]) -> Element | None:
    """Of a card's prices, the one that it costs, and not a saving or an extra."""

    def doubts(price: Element) -> tuple[bool, bool, bool]:
        words = {word for one, _ in zip(price.lineage(), range(3), strict=False) for word in hook_words(one)}
        worded = bool(re.match(r"(?!from|start)[a-z]{4}|or |\+", price.text, re.I))
        return bool(words & {"save", "saving", "discount", "shipping", "unit"}), worded, "price" not in words

    return min(prices, key=doubts, default=None)


def struck_in(page: Outline, element: Element) -> list[Element]:
    """The old prices, and words for screen readers, inside a short element."""
    struck: list[Element] = []
    for one in page.inside(element):
        if one.size and _is_marked_struck(one) and not (struck and struck[-1].holds(one)):
            struck.append(one)
    return struck


def is_struck(element: Element) -> bool:
    return any(_is_marked_struck(one) for one in element.lineage() if one.size <= _LONGEST)


def says_stock(text: str) -> bool:
    return _STOCK.search(text) is not None


def stock_element(page: Outline, within: Element) -> Element | None:
    """The first that says whether a thing can be had."""
    for one in page.inside(within):
        if not 0 < one.size <= _LONGEST or any(says_stock(child.text) for child in one.children):
            continue
        if says_stock(one.text) or hook_words(one) & {"stock", "availability"}:
            return one
    return None


def _shows_price(page: Outline, element: Element) -> bool:
    if element.size > 2 * _LONGEST or not _DIGIT.search(page.squashed, element.start, element.end):
        return False
    return is_price(current_text(page, element)) and not is_struck(element)


def current_text(page: Outline, element: Element) -> str:
    text = element.text
    for struck in struck_in(page, element):
        text = text.replace(struck.text, "", 1)
    return text.strip()


def _with_period(page: Outline, price: Element) -> Element:
    """`$9` and `/ month` are often siblings, and so are `$9` and its cents."""
    whole, text = price, current_text(page, price)
    for outer in price.lineage():
        if outer.size > 2 * _LONGEST:
            break
        before, _, after = current_text(page, outer).partition(text)
        if not (_BEFORE_A_PRICE.fullmatch(before) and _AFTER_A_PRICE.fullmatch(after)):
            break
        if outer.size > whole.size or "price" in hook_words(outer):
            whole = outer
    return whole


def _is_marked_struck(element: Element) -> bool:
    if element.tag in ("s", "del", "strike"):
        return True
    attributes = element.node.attributes
    return _STRUCK.search(f"{attributes.get('class') or ''} {attributes.get('style') or ''}") is not None
