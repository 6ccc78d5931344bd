"""Repeated cards that each have a name and a price."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from wakeful.watcher.proposing.structure.amounts import (
    is_price,
    is_struck,
    likeliest_price,
    prices_in_words,
    stock_element,
    struck_in,
)
from wakeful.watcher.proposing.structure.elements import HEADINGS, SHORT, Element
from wakeful.watcher.proposing.structure.hooks import hook_words, hooks, lasting_hooks, words_in
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import SAMPLE, best_field, field_for, selector_for
from wakeful.watcher.reading.selectors import target_of

_MOST_GROUPS = 200
_NAME_WORDS = frozenset({"name", "title", "heading", "tier"})
_BADGE_WORDS = frozenset({"badge", "ribbon", "tag", "flag", "brand", "vendor", "button", "btn"})


@dataclass(frozen=True)
class Cards:
    elements: list[Element]
    fields: dict[str, str]
    prices: list[Element]


def card_groups(page: Outline, prices: Sequence[Element]) -> Iterator[Cards]:
    """Innermost first. A price belongs to one group, so a page's sections do not count as cards."""
    held = _prices_by_holder([*prices, *prices_in_words(page, prices)])
    taken: set[Element] = set()
    for group in _repeats(held)[:_MOST_GROUPS]:
        free = {card: likeliest_price(one for one in held[card] if one not in taken) for card in group}
        priced = {card: price for card, price in free.items() if price and price.size < card.size}
        if len(priced) > 1 and (cards := _described(page, priced)):
            taken.update(price for card in priced for price in held[card])
            yield cards


def joined(page: Outline, groups: Sequence[Cards]) -> Iterator[Cards]:
    """Like groups as one, such as a menu's courses. Not if names recur, as on a tab of yearly prices."""
    alike = defaultdict(list)
    for cards in groups:
        first = cards.elements[0]
        alike[first.depth, first.tag, *first.classes[:1], *cards.fields.values()].append(cards)
    for several in (several for several in alike.values() if len(several) > 1):
        fields = several[0].fields
        elements = [card for cards in several for card in cards.elements]
        names = {name.text for card in elements if (name := page.first(fields["name"], card))}
        if len(names) == len(elements):
            yield Cards(elements, fields, [price for cards in several for price in cards.prices])


def with_lookalikes(page: Outline, cards: Sequence[Element], name: str) -> list[Element]:
    """These cards and the siblings that are built like them, such as a plan that says "Contact us"."""
    known, looks = set(cards), {frozenset(card.classes) for card in cards[:SAMPLE]}
    shared = frozenset.intersection(*looks)
    parents = list(dict.fromkeys(card.parent for card in cards if card.parent))

    def is_alike(one: Element) -> bool:
        dressed = 2 * len(shared.intersection(one.classes)) >= len(shared)
        return (
            one.tag == cards[0].tag and dressed and len(page.inside(one)) > 1 and bool(page.first(name, one))
        )

    def is_grid_row(one: Element) -> bool:
        return bool(one.classes) and one.classes == parents[0].classes and all(map(is_alike, one.children))

    grid = parents[0].parent
    if grid and parents[-1].parent is grid and all(map(is_grid_row, grid.children)):
        parents = grid.children
    found = [one for parent in parents for one in parent.children if one in known or is_alike(one)]
    return found[1:] if found[0] not in known and _is_header(page, found[0], cards[0]) else found


def _is_header(page: Outline, first: Element, card: Element) -> bool:
    """A table's header may be built just as its rows are, but it has no figure where they have one."""
    tabular = first.tag == "tr" or any(words_in(cell.text) == {"price"} for cell in first.children)
    if not tabular or any(map(str.isdigit, first.text)) or not any(map(str.isdigit, card.text)):
        return False
    return not any(map(first.holds, prices_in_words(page, page.inside(card))))


def each_selector(
    page: Outline, cards: Sequence[Element], within: Element, fields: Iterable[str]
) -> str | None:
    """Cards are often in wrappers that only lay them out, so the selector may be for what is inside."""
    levels = [list(cards)]
    wanted = [
        found
        for css, _ in map(target_of, fields)
        if (found := page.first(css, cards[0]) if css else cards[0])
    ]
    while len(levels) < 4 and all(_is_wrapper(card) for card in levels[-1]):
        inner = [next(one for one in card.children if one.size) for card in levels[-1]]
        if not all(map(inner[0].holds, wanted)):
            break
        levels.append(inner)
    best = next((level for level in levels if lasting_hooks(level[0])), levels[0])
    return selector_for(page, best, within)


def ignores_for_old_prices(page: Outline, prices: Iterable[Element], within: Element) -> list[str]:
    """What to ignore so that `$20 $15`, with the first struck out, is read as `$15`."""
    struck = [one for price in islice(prices, SAMPLE) for one in struck_in(page, price)]
    marks = dict.fromkeys(
        one.tag if one.tag in ("s", "del") else next(iter(hooks(one)), "") for one in struck
    )
    return [mark for mark in marks if _only_struck(page, mark, within)]


def _only_struck(page: Outline, selector: str, within: Element) -> bool:
    return all(is_struck(one) for one in page.find(selector, within))


def _is_wrapper(element: Element) -> bool:
    return any(0 < child.size == element.size for child in element.children)


def _prices_by_holder(prices: Sequence[Element]) -> dict[Element, list[Element]]:
    held = defaultdict(list)
    for price in prices:
        for holder in price.lineage():
            held[holder].append(price)
    return held


def _repeats(holders: Iterable[Element]) -> list[list[Element]]:
    """Siblings with one tag, and their cousins, since a grid may be cut into rows."""
    groups = defaultdict(list)
    for one in holders:
        if parent := one.parent:
            family = (parent.parent, parent.tag, *parent.classes) if parent.classes else (parent,)
            groups[one.tag, *family].append(one)
    repeated = [group for group in groups.values() if len({one.parent for one in group}) < len(group)]
    return sorted(repeated, key=lambda group: -group[0].depth)


def _described(page: Outline, priced: Mapping[Element, Element]) -> Cards | None:
    name = _name_field(page, dict(islice(priced.items(), SAMPLE)))
    price = field_for(page, priced) if name else None
    if name is None or price is None:
        return None
    cards = with_lookalikes(page, [card for card in priced if page.first(name, card)], name)
    fields = {"name": name, "price": price}
    stocks = {card: stock for card in cards[:SAMPLE] if (stock := stock_element(page, card))}
    if 2 * len(stocks) > len(cards[:SAMPLE]) and (availability := field_for(page, stocks)):
        fields["availability"] = availability
    return Cards(cards, fields, list(priced.values()))


def _name_field(page: Outline, priced: Mapping[Element, Element]) -> str | None:
    def distinct_names(finds: Sequence[Element | None]) -> float:
        pairs = zip(finds, priced.values(), strict=True)
        names = [found.text for found, price in pairs if found and _may_be_name(found, price)]
        # Rows may share a key, but a word that most cards have is a label or a button.
        if len(set(names)) < 2 or 3 * len(set(names)) < len(names) or 2 * len(names) <= len(priced):
            return 0
        return len(names) + (2 * len(set(names)) > len(names))

    first_few = islice(priced.items(), 2)
    ranked = [[(card, name) for name in _names_in(page, card, price)[:4]] for card, price in first_few]
    examples = [pair for place in range(4) for names in ranked for pair in names[place : place + 1]]
    return best_field(page, list(priced), examples, distinct_names)


def _names_in(page: Outline, card: Element, price: Element) -> list[Element]:
    def doubts(one: Element) -> tuple[bool, bool, bool]:
        words = hook_words(one)
        titled = one.tag in HEADINGS or one.tag in ("th", "dt") or bool(words & _NAME_WORDS)
        return (
            bool(words & _BADGE_WORDS),
            not titled,
            any(child.size and child.tag in HEADINGS for child in one.children),
        )

    inside = [one for one in page.inside(card)[:60] if _may_be_name(one, price) and _has_own_text(one)]
    return sorted(inside, key=doubts)


def _has_own_text(element: Element) -> bool:
    """A heading counts with all that it holds. Another element counts if it is more than a wrapper."""
    return element.tag in HEADINGS or sum(child.size for child in element.children) < element.size


def _may_be_name(element: Element, price: Element) -> bool:
    apart = not element.holds(price) and not price.holds(element)
    return apart and 0 < element.size <= SHORT and not is_price(element.text)
