"""When a page's scripts count as finished. Some never are, so every wait has an end."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypedDict

QUIET_SECONDS = 0.4
RESTLESS_SECONDS = 3
"""How long a page is given that keeps changing or polling."""
PATIENT_SECONDS = 6
"""How long a page is given that still lacks what it asked for, or what we did."""
_ASKS_BEFORE_POLLING = 5

Kind = Literal["need", "poll"]


class Activity(TypedDict):
    """What browser_activity.js reports."""

    quiet: float
    """Seconds since the last change to the page or the last short timer."""
    found: bool


class Loading:
    """The requests that a page is waiting for."""

    def __init__(self) -> None:
        self._asks = Counter[str]()
        self._open = Counter[Kind]()
        self._last_answer: dict[Kind, float] = {"need": 0.0, "poll": 0.0}

    @contextmanager
    def of(self, url: str) -> Iterator[None]:
        path = url.partition("?")[0]
        self._asks[path] += 1
        kind: Kind = "poll" if self._asks[path] > _ASKS_BEFORE_POLLING else "need"
        self._open[kind] += 1
        try:
            yield
        finally:
            self._open[kind] -= 1
            self._last_answer[kind] = time.monotonic()

    def is_busy(self, kind: Kind, now: float) -> bool:
        return self._open[kind] > 0 or now - self._last_answer[kind] < QUIET_SECONDS


def is_settled(activity: Activity, loading: Loading, shown_since: float, now: float) -> bool:
    if loading.is_busy("need", now) or not activity["found"]:
        return now - shown_since > PATIENT_SECONDS
    if loading.is_busy("poll", now) or activity["quiet"] < QUIET_SECONDS:
        return now - shown_since > RESTLESS_SECONDS
    return True
