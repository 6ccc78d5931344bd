"""A document as marks: a short digest of each thing that it has, and one of that thing's value.

A page of a sitemap is a thing, and its date the value. So are a line of text and its numbers. Order is lost.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

Marks = Mapping[str, str]

NOW = "???"
"""The value tells the present time, and so says nothing."""
TODAY = "!!!"
"""Like `NOW`, but news where it takes the place of an older date."""
RESTLESS = "***"
"""The value was seen to differ from one request to the next. It is never compared again."""
_KEY, _VALUE = 7, len(NOW)


@dataclass(frozen=True)
class Reading:
    marks: Marks
    locales: frozenset[str] = frozenset()
    links: Mapping[str, str] = field(default_factory=dict)
    """The documents that it leads to, each with the date that it gives for it."""


@dataclass(frozen=True)
class Difference:
    added: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    altered: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.altered)


def marks_of(things: Iterable[tuple[str, str]]) -> Marks:
    values = defaultdict(set)
    for thing, value in things:
        values[thing].add(value)
    return {
        _short(thing, _KEY): min(own & {NOW, TODAY}, default="") or _short("\n".join(sorted(own)), _VALUE)
        for thing, own in values.items()
    }


def steady(reads: Sequence[Marks], old: Marks) -> Marks:
    """What all of the reads have."""
    first, *others = reads
    return {
        key: RESTLESS if old.get(key) == RESTLESS or any(read[key] != value for read in others) else value
        for key, value in first.items()
        if all(key in read for read in others)
    }


def difference(old: Marks, loose: Collection[str], reads: Sequence[Marks]) -> Difference:
    """What every one of the reads bears out. `loose` has the keys that are known to come and go."""
    new = steady(reads, old)
    return Difference(
        added=frozenset(new).difference(old, loose),
        removed=frozenset(old).difference(*reads),
        altered=frozenset(
            key
            for key, value in new.items()
            if old.get(key, TODAY) not in (value, TODAY) and {old[key], value}.isdisjoint((NOW, RESTLESS))
        ),
    )


def pack(marks: Marks) -> str:
    return "".join(key + value for key, value in marks.items())


def unpack(packed: str) -> Marks:
    starts = range(0, len(packed), _KEY + _VALUE)
    return {packed[at : at + _KEY]: packed[at + _KEY : at + _KEY + _VALUE] for at in starts}


def _short(text: str, length: int) -> str:
    return b64encode(blake2b(text.encode(errors="replace"), digest_size=6).digest()).decode()[:length]
