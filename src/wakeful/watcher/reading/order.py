"""Putting the lists of a later reading back in the order of an earlier one.

Items only ever trade places inside their own list, so a poor match can hide no change.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from wakeful.fetch.prices import read_price
from wakeful.fetch.text import CELL, END, ITEM, LIST

_DEEPEST = 40
_TICK = re.compile(r"\W{1,2}|yes|no", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d]{4}")


@dataclass
class _Item:
    parts: "list[str | _List]" = field(default_factory=list)
    content: int = 0
    """The same for items that differ only by noise, and by the order of their own lists."""
    heading: str = ""


@dataclass
class _List:
    items: list[_Item] = field(default_factory=list)

    @property
    def content(self) -> int:
        return hash(tuple(sorted(item.content for item in self.items)))


def in_earlier_order(before: str, after: str, gists: Mapping[str, str]) -> list[str]:
    """The lines of the text `after`. A line that `gists` lacks stands for itself."""
    return list(_Earlier(_parse(before, gists)).arrange(_parse(after, gists)))


def _parse(text: str, gists: Mapping[str, str]) -> _Item:
    stack, too_deep = [_Item()], 0
    for line in text.split("\n"):
        parts = stack[-1].parts
        if line == ITEM and len(stack) > _DEEPEST:
            too_deep += 1
        elif line == END and too_deep:
            too_deep -= 1
        elif line == LIST:
            parts.append(_List())
        elif line == ITEM:
            last = parts[-1] if parts else None
            if not isinstance(last, _List):
                parts.append(last := _List())
            last.items.append(item := _Item())
            stack.append(item)
        elif line != END:
            parts.append(line)
        elif len(stack) > 1:
            _sum_up(stack.pop(), gists)
    return stack[0]


def _sum_up(item: _Item, gists: Mapping[str, str]) -> None:
    item.parts = [piece for part in item.parts for piece in _unless_positional(part)]
    contents = [gists.get(part, part) if isinstance(part, str) else part.content for part in item.parts]
    item.content = hash(tuple(contents))
    first = item.parts[0] if item.parts else ""
    if isinstance(first, str):
        item.heading = gists.get(first, first).lstrip(CELL).partition(CELL)[0]


def _unless_positional(part: "str | _List") -> "list[str | _List]":
    if isinstance(part, str):
        return [part]
    if not part.items or _is_positional(part):
        return [piece for item in part.items for piece in item.parts]
    return [part]


def _is_positional(listed: _List) -> bool:
    """An item that is only a price or a tick belongs to whatever stands before or above it."""
    lone = (item.parts[0] for item in listed.items if len(item.parts) == 1)
    return any(isinstance(line, str) and (_TICK.fullmatch(line) or _is_only_a_price(line)) for line in lone)


def _is_only_a_price(line: str) -> bool:
    amount = line.partition("/")[0].partition(" per ")[0]
    if len(amount) > 20 or CELL in line or _NAME.search(amount) or amount[:3].istitle():
        return False
    price = read_price(amount)
    return price is not None and not amount.isdigit()


def _lists(item: _Item) -> Iterator[_List]:
    for part in item.parts:
        if isinstance(part, _List):
            yield part
            for inner in part.items:
                yield from _lists(inner)


class _Earlier:
    """The lists of the earlier reading. Each serves once, as the model for a later one."""

    def __init__(self, page: _Item) -> None:
        self._unused = dict(enumerate(_lists(page)))
        self._by_content: dict[int, deque[int]] = defaultdict(deque)
        self._by_clue: dict[int | str, deque[int]] = defaultdict(deque)
        for number, listed in self._unused.items():
            self._by_content[listed.content].append(number)
            for item in listed.items:
                self._by_clue[item.content].append(number)
                self._by_clue[item.heading].append(number)

    def arrange(self, item: _Item) -> Iterator[str]:
        for part in item.parts:
            if isinstance(part, str):
                yield part
            else:
                for inner in part.items if _is_positional(part) else _like(self._take_model(part), part):
                    yield from self.arrange(inner)

    def _take_model(self, later: _List) -> _List:
        number = self._first_unused(self._by_content[later.content])
        if number is None:
            clues = (clue for item in later.items for clue in (item.content, item.heading) if clue)
            votes = Counter(self._first_unused(self._by_clue[clue]) for clue in clues)
            number = next((number for number, _ in votes.most_common(2) if number is not None), None)
        return _List() if number is None else self._unused.pop(number)

    def _first_unused(self, numbers: deque[int]) -> int | None:
        while numbers and numbers[0] not in self._unused:
            numbers.popleft()
        return numbers[0] if numbers else None


def _like(model: _List, later: _List) -> list[_Item]:
    """An item goes where its twin was, or else where its heading was. A new one follows its neighbour."""
    places: dict[int, int] = {}
    for clue_of in (attrgetter("content"), attrgetter("heading")):
        taken, free = set(places.values()), defaultdict[object, deque[int]](deque)
        for place, item in enumerate(model.items):
            if place not in taken:
                free[clue_of(item)].append(place)
        for index, item in enumerate(later.items):
            if index not in places and (twins := free.get(clue_of(item))):
                places[index] = twins.popleft()
    for index in range(len(later.items)):
        places.setdefault(index, places.get(index - 1, -1))
    return [later.items[index] for index in sorted(places, key=lambda index: (places[index], index))]
