"""What a check can find, what a row of failures means, and when to look again."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from wakeful.errors import WakefulError
from wakeful.fetch.responses import Response

Good = Literal["baseline", "unchanged", "content", "values"]
Bad = Literal["missing", "blocked", "gone", "moved", "error", "disallowed"]
Result = Good | Bad

LEAST_MINUTES = 15
_STRIKES = {"missing": 2, "gone": 2, "moved": 2, "blocked": 3}
_SECOND_LOOK = timedelta(hours=1)
_LONGEST_BACK_OFF = timedelta(hours=6)
_PATIENCE = timedelta(days=1)


class Failure(WakefulError):
    """A check that leaves the baseline alone. Its message is the reason."""

    def __init__(self, result: Bad, reason: str, response: Response | None = None) -> None:
        super().__init__(reason)
        self.result = result
        self.response = response


@dataclass(frozen=True)
class Health:
    result: Result | None = None
    streak: int = 0
    """How many checks in a row have failed with this result."""
    failing_since: datetime | None = None

    def after_failing(self, result: Bad, now: datetime) -> "Health":
        return Health(result, self.streak + 1 if result == self.result else 1, self.failing_since or now)

    @property
    def strikes_left(self) -> int | None:
        """Negative once it has failed more often than it takes. None if no count of such failures is news."""
        return _STRIKES[self.result] - self.streak if self.result in _STRIKES else None

    @property
    def is_struck_out(self) -> bool:
        return self.strikes_left is not None and self.strikes_left <= 0

    def is_news(self, told: str | None, now: datetime) -> bool:
        """Whether a watch that last broke with the result `told` must hear of this."""
        if self.is_struck_out:
            return told != self.result
        # Failures of changing kinds never make a streak, and must not be silent for that.
        return told is None and self.failing_since is not None and now - self.failing_since >= _PATIENCE

    def wait(self, every: timedelta) -> timedelta:
        """From this check to the next."""
        if self.result in ("error", "blocked"):
            back_off = timedelta(minutes=LEAST_MINUTES * 2 ** min(self.streak, 20))
            return min(back_off, max(every, _LONGEST_BACK_OFF))
        if self.streak == 1 and self.strikes_left:
            return min(every, _SECOND_LOOK)
        return every
