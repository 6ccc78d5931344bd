"""Whether the markup says what the page shows: its name, price and rating."""

import re
from collections.abc import Iterator
from decimal import Decimal
from html import unescape

from wakeful.checks.geo.item_fields import NUMBER, kinds_of
from wakeful.checks.geo.items import Fault, Item
from wakeful.checks.pages import Page
from wakeful.fetch.prices import currency_amounts
from wakeful.fetch.text import page_text
from wakeful.prose import clipped, listed

_NAMED_BY = {
    "Product": "name",
    "Recipe": "name",
    "Event": "name",
    "JobPosting": "title",
    "Article": "headline",
}
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_FIGURE = re.compile(r"(?<![\d.,])\d{1,3}(?:[.,]\d{1,3})?(?![.,]?\d)")
_RATED = re.compile(
    r"\d ?(?:/ ?(?:5|10)\b|out of|stars?\b|von 5|sur 5|de 5)|rat(?:ed|ing):? \d", re.IGNORECASE
)
_STARS = (
    '[class*="star" i], [class*="rating" i], [class*="review" i], [aria-label*="star" i], img[alt*="star" i]'
)
_MOST_ITEMS = 20


def disagreements(subjects: list[Item], page: Page) -> Iterator[Fault]:
    """Only plain ones: a script may add a price or draw the stars."""
    named = [(item, kind.name) for item in subjects for kind in kinds_of(item) if kind.name in _NAMED_BY][
        :_MOST_ITEMS
    ]
    if not named or not page.text:
        return
    is_sold_or_rated = any("offers" in item.fields or "aggregateRating" in item.fields for item, _ in named)
    # A price may be in a sidebar or on a button, which are not among the page's own blocks.
    text = page_text(page.response.text) if is_sold_or_rated else page.text
    for item, kind in named:
        # Ghost and WordPress write HTML entities into their JSON.
        name = unescape(item.text(_NAMED_BY[kind])[:300])
        if name and name not in text and not _is_shown(name, page):
            yield Fault("name-differs", "", f'The {kind} is "{clipped(name, 100)}".')
        yield from _price_faults(item, text)
        for rating in item.items("aggregateRating")[:1]:
            yield from _rating_faults(rating.text("ratingValue"), text, page)


def _is_shown(name: str, page: Page) -> bool:
    words = set(_WORD.findall(name.casefold()))
    for shown in (" ".join(node.text() for node in page.tree.css("title, h1")), page.text):
        if 2 * len(words.intersection(_WORD.findall(shown.casefold()))) > len(words):
            return True
    return not words


def _price_faults(item: Item, text: str) -> Iterator[Fault]:
    offers = item.items("offers")
    offers += [part for offer in offers for part in offer.items("priceSpecification")]
    written = [offer.text(name) for offer in offers for name in ("price", "lowPrice", "highPrice")]
    prices = [Decimal(price) for price in written if NUMBER.fullmatch(price)]
    if not prices or not all(prices):
        return
    shown = list(dict.fromkeys(currency_amounts(text)))
    if shown and set(prices).isdisjoint(shown):
        amounts = listed([str(amount) for amount in shown[:3]])
        yield Fault("price-differs", "", f"The markup says {prices[0]}, and the page shows {amounts}.")


def _rating_faults(rating: str, text: str, page: Page) -> Iterator[Fault]:
    if not NUMBER.fullmatch(rating):
        return
    figures = {float(figure.replace(",", ".")) for figure in _FIGURE.findall(text)}
    if any(abs(figure - float(rating)) < 0.051 for figure in figures):
        return
    if _RATED.search(text):
        yield Fault("rating-differs", "", f"The markup says {rating}, and the page shows another rating.")
    elif not ("★" in text or "⭐" in text or page.tree.css_matches(_STARS)):
        yield Fault("rating-differs", "", f"The markup says {rating}, and the page shows no rating.")
