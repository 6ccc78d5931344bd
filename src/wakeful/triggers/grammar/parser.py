"""Finding every way in which a pattern accounts for a run of tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

_MOST_STEPS = 12_000
"""An everyday sentence takes a few hundred. The bound keeps a heap of ambiguous words from taking long."""

Value: TypeAlias = str | int | float


class Part(NamedTuple):
    """What a `slot:` in a form caught."""

    slot: str
    items: "Items"

    @property
    def values(self) -> list[Value]:
        return [item for item in self.items if not isinstance(item, Part)]

    def parts(self, *slots: str) -> list["Part"]:
        return [item for item in self.items if isinstance(item, Part) and (item.slot in slots or not slots)]

    def values_of(self, slot: str) -> list[Value]:
        return [value for part in self.parts(slot) for value in part.values]


Items: TypeAlias = tuple[Value | Part, ...]
Reading: TypeAlias = tuple[int, Items, int]
"""Where it ends, what it caught, and its doubt. Of two readings, the less doubtful one is meant."""
Found: TypeAlias = tuple[str, int, Items, int]
"""A token's name, how many words it takes, what it brings, and its doubt."""
Tokens: TypeAlias = Sequence[Mapping[str, Sequence[Reading]]]
"""For each word, and once more for the end: the tokens that may start there, by name."""


class TooAmbiguous(Exception):
    """The words can be read in too many ways to list."""


@dataclass
class Chart:
    tokens: Tokens
    known: dict[tuple[int, int], Sequence[Reading]] = field(default_factory=dict)
    steps: int = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise TooAmbiguous


class Pattern(Protocol):
    first: frozenset[str]
    """The tokens with which it can start."""
    may_be_empty: bool

    def read(self, chart: Chart, at: int) -> Sequence[Reading]: ...


class Token:
    """One of several words, or a token such as `NUMBER`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.first, self.may_be_empty = frozenset(names), False

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        return [one for name, found in chart.tokens[at].items() if name in self.first for one in found]


class Mark:
    """Takes no word, and adds a value or some doubt."""

    def __init__(self, items: Items = (), doubt: int = 0) -> None:
        self.first, self.may_be_empty = frozenset[str](), True
        self.items, self.doubt = items, doubt

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        return [(at, self.items, self.doubt)]


class Peek:
    """Takes no word, and holds if what follows is, or is not, the pattern."""

    def __init__(self, inner: Pattern, *, wanted: bool) -> None:
        self.first, self.may_be_empty = frozenset[str](), True
        self.inner, self.wanted = inner, wanted

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        return [(at, (), 0)] if bool(self.inner.read(chart, at)) == self.wanted else []


class Slot:
    def __init__(self, slot: str, inner: Pattern) -> None:
        self.first, self.may_be_empty = inner.first, inner.may_be_empty
        self.slot, self.inner = slot, inner

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        return [(end, (Part(self.slot, items),), doubt) for end, items, doubt in self.inner.read(chart, at)]


class Choice:
    def __init__(self, options: Sequence[Pattern]) -> None:
        self.first = frozenset[str]().union(*(option.first for option in options))
        self.may_be_empty = any(option.may_be_empty for option in options)
        self.options = options

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        here = chart.tokens[at]
        found: list[Reading] = []
        for option in self.options:
            if option.may_be_empty or not option.first.isdisjoint(here):
                found += option.read(chart, at)
        return found


class Series:
    def __init__(self, steps: Sequence[Pattern]) -> None:
        needed = next((index for index, step in enumerate(steps) if not step.may_be_empty), len(steps))
        self.first = frozenset[str]().union(*(step.first for step in steps[: needed + 1]))
        self.may_be_empty = needed == len(steps)
        self.steps = steps

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        found: Sequence[Reading] = [(at, (), 0)]
        for step in self.steps:
            if not (found := _extended(found, step, chart)):
                break
        return found


class Repeat:
    """Any number of times, or with `once` at most once."""

    def __init__(self, inner: Pattern, *, once: bool = False) -> None:
        self.first, self.may_be_empty = inner.first, True
        self.inner, self.once = inner, once

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        found: list[Reading] = [(at, (), 0)]
        if self.first.isdisjoint(chart.tokens[at]):
            return found
        latest = self.inner.read(chart, at)
        while latest:
            found += latest
            latest = [] if self.once else list(dict.fromkeys(_extended(latest, self.inner, chart)))
        return found


class Form:
    """A named pattern, which is read once at each place however many others ask for it."""

    def __init__(self, inner: Pattern) -> None:
        self.first, self.may_be_empty = inner.first, inner.may_be_empty
        self.inner = inner

    def read(self, chart: Chart, at: int) -> Sequence[Reading]:
        found = chart.known.get((id(self), at))
        if found is None:
            found = self.inner.read(chart, at)
            chart.known[id(self), at] = found = list(dict.fromkeys(found)) if len(found) > 1 else found
        return found


def _extended(readings: Sequence[Reading], step: Pattern, chart: Chart) -> list[Reading]:
    longer = []
    for at, items, doubt in readings:
        if step.may_be_empty or not step.first.isdisjoint(chart.tokens[at]):
            found = step.read(chart, at)
            chart.spend(len(found))
            for end, more, added in found:
                longer.append((end, items + more, doubt + added))
    return longer


def whole_readings(pattern: Pattern, tokens: Tokens) -> list[tuple[int, Part]]:
    """Each reading that leaves no word over, with its doubt."""
    try:
        found = pattern.read(Chart(tokens), 0)
    except TooAmbiguous:
        return []
    return [(doubt, Part("", items)) for end, items, doubt in found if end == len(tokens) - 1]


def occurs(pattern: Pattern, tokens: Tokens) -> bool:
    """Whether some run of the words, anywhere, is the pattern."""
    chart = Chart(tokens)
    try:
        return any(pattern.read(chart, at) for at in range(len(tokens)))
    except TooAmbiguous:
        return False
