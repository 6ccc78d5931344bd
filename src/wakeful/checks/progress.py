"""How far an inspection has come."""

from collections.abc import Callable

OnProgress = Callable[[int, int], None]
"""Called with the addresses that are done, and all that are known so far."""


class Progress:
    def __init__(self, report: OnProgress | None) -> None:
        self._report = report
        # The home page is read before anything is queued.
        self._done = 1

    def step(self, left: int) -> None:
        self._done += 1
        self.show(left)

    def show(self, left: int) -> None:
        if self._report:
            self._report(self._done, self._done + left)
