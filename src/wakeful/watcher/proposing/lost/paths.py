"""Finds a snapshot's values in JSON whose paths have moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from typing import Any

from wakeful.watcher.proposing.lost.likeness import SAME, Table, likeness
from wakeful.watcher.proposing.structure.data_outline import branches, collections, leaves
from wakeful.watcher.proposing.structure.hooks import words_in
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.spec import Rows

_SAMPLE = 40
_MOST_LEAVES = 200


def moved_rows(data: Any, rows: Rows, old: Table) -> Iterator[Rows]:
    """Each list whose items have the old keys, those with the most first."""
    keyed: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for each, items in collections(data).items():
        for item in items:
            values = dict(islice(leaves(item), _MOST_LEAVES))
            for path, text in values.items():
                if text in old:
                    keyed[each, path][text] = values
    for each, key in nlargest(3, keyed, key=lambda one: len(keyed[one])):
        fields = {
            field: key if field == rows.key_field else _moved_field(keyed[each, key], old, field, former)
            for field, former in rows.fields.items()
        }
        yield rows.model_copy(update={"each": each, "fields": fields})


def moved_value(data: Any, name: str, old: str, former: str) -> list[tuple[str, bool]]:
    """The likeliest paths, each with whether it is beyond doubt."""
    words = words_in(f"{name} {former}")
    scores = {
        path: likeness(old, text) + 0.4 * len(shared) + 0.3 * bool(words_in(path.rpartition(".")[2]) & words)
        for path, text in leaves(data)
        if (shared := words_in(path) & words) or text == old
    }
    best = [path for path in nlargest(3, scores, key=scores.__getitem__) if scores[path] >= SAME]
    # A short value such as `1` or `true` is equal by chance, and one in a list may be some other thing's.
    telling = bool(best) and (scores[best[0]] > 1.2 or len(old) > 4)
    leads = len(best) == 1 or (len(best) > 1 and scores[best[0]] - scores[best[1]] >= 0.2)
    return [(path, path == best[0] and telling and leads) for path in best]


def moved_part(data: Any, baseline: Reading) -> str | None:
    """The path of the object or array that has most of the baseline's values and least else."""
    old = Counter(line.rpartition(": ")[2].strip('"') for line in baseline.lines)
    shares = {
        path: min(shared, old.total()) / (count + old.total())
        for path, count, shared in branches(data, old.__contains__)
        if shared
    }
    return max(shares, key=shares.__getitem__, default=None)


def _moved_field(items: dict[str, dict[str, str]], old: Table, field: str, former: str) -> str:
    words = words_in(f"{field} {former}")
    votes: dict[str, float] = defaultdict(float)
    for key, values in islice(items.items(), _SAMPLE):
        for path, text in values.items() if field in old[key] else ():
            alike, named = likeness(old[key][field], text), bool(words_in(path) & words)
            # Any number is like any other, so only its name or its being the same tells.
            votes[path] += alike + 0.5 * named if named or alike == SAME else 0
    return max((path for path in votes if votes[path]), key=votes.__getitem__, default=former)
