"""Finds a snapshot's single values in a redesigned page, by what they said and what stood beside them."""

from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from wakeful.watcher.proposing.lost.likeness import SAME, likeness
from wakeful.watcher.proposing.page_ideas import heading_over
from wakeful.watcher.proposing.structure.amounts import (
    current_text,
    is_price,
    is_struck,
    price_elements,
    says_stock,
)
from wakeful.watcher.proposing.structure.elements import Element, Place, squashed
from wakeful.watcher.proposing.structure.hooks import hook_words, words_in
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.selectors import target_of

_CONTEXT = 10
_MOST_OPTIONS = 3000
_CLEAR_LEAD = 0.25


class FoundValue(NamedTuple):
    place: Place
    sure: bool


def places_of(page: Outline, text: str, former: str) -> list[Place]:
    """Where the page has exactly this. Attributes count if the `former` selector read one."""
    in_attributes = page.by_attribute.get(text, []) if target_of(former).attribute else []
    return in_attributes or [Place(one) for one in page.saying(text)]


def worth(page: Outline, name: str, old: str, place: Place, former: str = "") -> float:
    """How likely it is, taken alone, that this is where the value is now."""
    text = place.read()
    if not text or (place.attribute is None and is_struck(place.element) and "old" not in name):
        return 0
    alike = likeness(old, text)
    if place.attribute:
        return alike + 0.3 * (place.attribute == target_of(former).attribute)
    if alike < SAME and place.element.children and is_price(old):
        alike = likeness(old, current_text(page, place.element))
    if says_stock(old) and says_stock(text) and len(text) <= len(old) + 20:
        alike = max(alike, 0.5)
    named = bool(hook_words(place.element) & words_in(f"{name} {former}"))
    return alike + (0.25 if named and (alike or not is_price(old)) else 0)


def find_value(page: Outline, name: str, old: str, former: str, baseline: Reading) -> list[FoundValue]:
    """The likeliest places, best first."""
    before, found, after = squashed("".join(baseline.lines)).partition(squashed(old))
    before, after = (before[-_CONTEXT:], after[:_CONTEXT]) if found else ("", "")

    def neighbours(one: Element) -> int:
        follows = bool(before) and page.squashed.endswith(before, 0, one.start)
        return follows + (bool(after) and page.squashed.startswith(after, one.end))

    exact = places_of(page, old, former)
    options = dict.fromkeys(islice([*exact, *_other_places(page, old, former)], _MOST_OPTIONS))
    options |= dict.fromkeys(islice((Place(one) for one in page.short if neighbours(one)), _MOST_OPTIONS))
    scores = {}
    for place in options:
        alone, beside = worth(page, name, old, place, former), neighbours(place.element)
        if alone >= 0.3 or (beside == 2 and not is_price(old) and not is_struck(place.element)):
            scores[place] = alone + 0.45 * beside
    best = nlargest(8, scores, key=scores.__getitem__)
    rivals = [one for one in best[1:] if not _overlap(one, best[0])]

    def is_sure(place: Place) -> bool:
        leads = not rivals or scores[place] - scores[rivals[0]] >= _CLEAR_LEAD
        if place in exact:
            return leads or (rivals[0] in exact and len(old) > _CONTEXT)
        # Under a heading that is new, the one price that is left may be another product's.
        at_home = heading_over(page, place.element) in baseline.text
        fits = at_home if before or after else scores[place] >= 0.8
        alone = not rivals and baseline.title == page.title and fits
        return leads and (neighbours(place.element) > 0 or alone)

    return [FoundValue(one, one == best[0] and is_sure(one)) for one in [*best[:1], *rivals[:2]]]


def _other_places(page: Outline, old: str, former: str) -> list[Place]:
    if attribute := target_of(former).attribute:
        return [
            place for places in page.by_attribute.values() for place in places if place.attribute == attribute
        ]
    if is_price(old):
        return [
            Place(one) for price in price_elements(page) for one in [price, *page.inside(price)] if one.size
        ]
    size = len(squashed(old))
    return [Place(one) for one in page.short if size / 3 <= one.size <= 3 * size]


def _overlap(one: Place, other: Place) -> bool:
    return one.element.holds(other.element) or other.element.holds(one.element)
