"""What a broken link may have meant. Each search looks at a few names, however many there are."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from wakeful.fetch.urls import path_of

_LEAST_LIKENESS = 85
_LEAST_NAME_LIKENESS = 70
_NEIGHBOURS = 100
_DIGITS = re.compile(r"\d+")


class Names:
    """A slip leaves the start or the end of a name as it was, so the name is near in one of two orders."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_start = sorted(names)
        self._by_end = sorted(self._by_start, key=_backwards)

    def nearest(self, name: str) -> str | None:
        start, end = bisect(self._by_start, name), bisect(self._by_end, _backwards(name), key=_backwards)
        near = _around(self._by_start, start) + _around(self._by_end, end)
        best = process.extractOne(name, near, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        # The item with the next number is another item.
        return best[0] if best and _DIGITS.sub("", best[0]) != _DIGITS.sub("", name) else None


class Addresses:
    def __init__(self, live: Iterable[str]) -> None:
        self._by_path = {path_of(url): url for url in live}
        self._paths = Names(self._by_path)
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for url in self._by_path.values():
            self._by_name[_last_segment(url)].append(url)

    def nearest(self, url: str) -> str | None:
        """A page that moved keeps its name, and a slip keeps most of the path."""
        name = _last_segment(url)
        moved = self._by_name.get(name, [])
        if name and len(moved) == 1 and not name.startswith("index."):
            return moved[0]
        near = self._by_path.get(self._paths.nearest(path_of(url)) or "")
        # A long folder and a common ending make any two neighbours look alike.
        stems = (segment.partition(".")[0] for segment in (name, _last_segment(near or url)))
        return near if fuzz.ratio(*stems) >= _LEAST_NAME_LIKENESS else None


def _backwards(name: str) -> str:
    return name[::-1]


def _around(names: list[str], place: int) -> list[str]:
    return names[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]


def _last_segment(url: str) -> str:
    return path_of(url).rstrip("/").rpartition("/")[2]
