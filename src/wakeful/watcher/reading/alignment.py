"""Where two sequences differ, in close to linear time whatever they hold."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

_WINDOW = 2000
"""The longest stretch that is aligned exactly, which is quadratic."""


class Gap(NamedTuple):
    """What stands in `before` has given way to what stands in `after`. One of them may be empty."""

    before: slice
    after: slice


class _Run(NamedTuple):
    before: int
    after: int
    length: int


def gaps(before: Sequence[str], after: Sequence[str]) -> list[Gap]:
    numbers: dict[str, int] = {}
    middle = between_equal_ends(before, after)
    old, new = (
        [numbers.setdefault(item, len(numbers)) for item in side]
        for side in (before[middle.before], after[middle.after])
    )
    found, i, j, skipped = [], 0, 0, middle.before.start
    for run in (*_runs(old, new), _Run(len(old), len(new), 0)):
        if (i, j) != (run.before, run.after):
            found.append(
                Gap(slice(skipped + i, skipped + run.before), slice(skipped + j, skipped + run.after))
            )
        i, j = run.before + run.length, run.after + run.length
    return found


def between_equal_ends(before: Sequence[str], after: Sequence[str]) -> Gap:
    """Most changes are a line or two of a long page."""
    shorter = min(len(before), len(after))
    head = next(compress(count(), map(ne, before, after)), shorter)
    tail = min(next(compress(count(), map(ne, reversed(before), reversed(after))), shorter), shorter - head)
    return Gap(slice(head, len(before) - tail), slice(head, len(after) - tail))


def _runs(old: list[int], new: list[int]) -> Iterator[_Run]:
    i, j = 0, 0
    for x, y in _anchors(old, new) if max(len(old), len(new)) > _WINDOW else []:
        yield from _runs_between(old[i:x], new[j:y], i, j)
        yield _Run(x, y, 1)
        i, j = x + 1, y + 1
    yield from _runs_between(old[i:], new[j:], i, j)


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The longest chain of items that each side has once and in the same order, as in a patience diff."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: y for y, item in enumerate(new) if in_new[item] == 1 == in_old[item]}
    pairs = {places[item]: x for x, item in enumerate(old) if item in places}
    tails: list[int] = []
    previous = {}
    for y in pairs:
        length = bisect_left(tails, y)
        previous[y] = tails[length - 1] if length else -1
        tails[length : length + 1] = [y]
    chain, y = [], tails[-1] if tails else -1
    while y >= 0:
        chain.append((pairs[y], y))
        y = previous[y]
    return chain[::-1]


def _runs_between(old: list[int], new: list[int], old_start: int, new_start: int) -> Iterator[_Run]:
    """Window by window. What a window finds in its second half is left to the next, which sees further."""
    from rapidfuzz.distance import LCSseq

    i, j, half = 0, 0, _WINDOW // 2
    while i < len(old) and j < len(new):
        last = max(len(old) - i, len(new) - j) <= _WINDOW
        step = (half, half)
        for x, y, size in LCSseq.editops(old[i : i + _WINDOW], new[j : j + _WINDOW]).as_matching_blocks()[
            :-1
        ]:
            yield _Run(old_start + i + x, new_start + j + y, size)
            step = (x + size, y + size)
            if not last and max(step) >= half:
                break
        else:
            if last:
                return
            step = (max(step[0], half), max(step[1], half))
        i, j = i + step[0], j + step[1]
