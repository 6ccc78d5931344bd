"""The real changes between the texts of two readings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, filterfalse, pairwise
from typing import NamedTuple

from wakeful.fetch.text import CELL, STRUCTURE, shown
from wakeful.watcher.reading.alignment import Gap, between_equal_ends, gaps
from wakeful.watcher.reading.noise import gist, without_idle_spaces
from wakeful.watcher.reading.order import in_earlier_order

_CONTEXT = 2
_LONGEST_REWRAP = 200
"""In lines. A longer stretch is the same only if its lines' gists are."""


class Edit(NamedTuple):
    removed: list[str]
    added: list[str]
    lead: list[str]
    """The unchanged lines just before it."""
    trail: list[str]
    apart: bool
    """Whether lines are left out between it and the edit before."""


def edits(before: str, after: str, *, ordered: bool) -> list[Edit]:
    if before == after:
        return []
    old, new = _lines(before), _lines(after)
    # The noise rules cost far more than a look-up, so at first they see only the lines that came or went.
    middle = between_equal_ends(old, new)
    gists = {
        line: gist(line)
        for line, _ in Counter(old[middle.before]).items() ^ Counter(new[middle.after]).items()
    }
    only_moved = not gists and not ordered and old != new
    found = [Gap(slice(0, len(old)), slice(0, len(new)))] if only_moved else _real_gaps(old, new, gists)
    # Then, for as long as something seems to have moved, the order is undone, and next all the noise.
    for more in [[*old, *new]] if ordered else [[], [*old, *new]]:
        if not _something_moved(old, new, found, gists):
            break
        gists |= {line: gist(line) for line in set(more) - gists.keys()}
        new = new if ordered else in_earlier_order(before, after, gists)
        found = _real_gaps(old, new, gists)
    return list(_with_context(old, new, found))


def _lines(text: str) -> list[str]:
    return list(filterfalse(STRUCTURE.__contains__, text.split("\n"))) if text else []


def _something_moved(old: list[str], new: list[str], found: list[Gap], gists: Mapping[str, str]) -> bool:
    removed = {gists.get(line, line) for gap in found for line in old[gap.before]}
    return any(gists.get(line, line) in removed for gap in found for line in new[gap.after])


def _real_gaps(old: list[str], new: list[str], gists: Mapping[str, str]) -> list[Gap]:
    was, now = (list(map(gists.get, side, side)) for side in (old, new))

    def is_rewrapped(gap: Gap) -> bool:
        removed, added = old[gap.before], new[gap.after]
        if not removed or not added or _changed_columns(removed, added):
            return False
        if _run_on(was[gap.before]) == _run_on(now[gap.after]):
            return True
        # A price or a time may have been cut in two.
        reshaped = len(removed) != len(added) or CELL in removed[0] + added[0]
        short = len(removed) + len(added) <= _LONGEST_REWRAP
        return reshaped and short and gist(_run_on(removed)) == gist(_run_on(added))

    found = [part for gap in gaps(was, now) if not is_rewrapped(gap) for part in _split(gap, was, now)]
    found = [gap for gap in found if not is_rewrapped(gap)]
    if len(found) > 1 and sum(_size(line) for gap in found for line in was[gap.before]) == sum(
        _size(line) for gap in found for line in now[gap.after]
    ):
        # A piece of a re-wrapped line may have been matched with a like line further on.
        first, last = found[0], found[-1]
        if is_rewrapped(
            Gap(slice(first.before.start, last.before.stop), slice(first.after.start, last.after.stop))
        ):
            return []
    return found


def _run_on(lines: list[str]) -> str:
    return without_idle_spaces(" ".join(" ".join(lines).replace(CELL, " ").split()))


def _size(line: str) -> int:
    return len(line) - line.count(" ") - line.count(CELL)


def _changed_columns(removed: list[str], added: list[str]) -> bool:
    """Whether a table kept its shape while something moved into a cell that was empty."""
    was, now = (
        [bool(cell.strip()) for line in side for cell in line.split(CELL)] for side in (removed, added)
    )
    return len(removed) == len(added) and len(was) == len(now) and was != now


def _split(gap: Gap, was: list[str], now: list[str]) -> list[Gap]:
    """Cut off the lines at each end that hold as much on both sides, since they may be only re-wrapped."""
    old, new = ([_size(line) for line in side] for side in (was[gap.before], now[gap.after]))
    if len(old) == len(new):
        return [gap]
    start, stop = (gap.before.start, gap.after.start), (gap.before.stop, gap.after.stop)
    cuts = [start, *((start[0] + i, start[1] + j) for i, j in _level_points(old, new))]
    ends = [(stop[0] - i, stop[1] - j) for i, j in reversed(_level_points(old[::-1], new[::-1]))]
    cuts += [end for end in ends if end[0] >= cuts[-1][0] and end[1] >= cuts[-1][1]]
    return [Gap(slice(a[0], b[0]), slice(a[1], b[1])) for a, b in pairwise([*cuts, stop]) if a != b]


def _level_points(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    counts = {total: count for count, total in enumerate(accumulate(new), 1)}
    return [(count, counts[total]) for count, total in enumerate(accumulate(old), 1) if total in counts]


def _with_context(old: list[str], new: list[str], found: list[Gap]) -> Iterator[Edit]:
    done = 0
    for gap, following in zip(found, [*(gap.after.start for gap in found[1:]), len(new)], strict=False):
        lead = max(gap.after.start - _CONTEXT, done)
        apart, done = lead > done, min(gap.after.stop + _CONTEXT, following)
        parts = old[gap.before], new[gap.after], new[lead : gap.after.start], new[gap.after.stop : done]
        removed, added, before, after = ([shown(line) for line in part] for part in parts)
        yield Edit(removed, added, before, after, apart)
