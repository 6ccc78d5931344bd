"""A turn while it is live: what stops it, and how it steps aside."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from wakeful.chats.transcripts import Transcript
from wakeful.chats.turns import Turn
from wakeful.errors import WakefulError
from wakeful.projects.budgets import SpentBudget
from wakeful.prose import counted
from wakeful.shapes import Dollars, Shape

OFFLINE_PAUSE = timedelta(seconds=30)


class Limits(Shape):
    seconds: float = Field(
        1800, gt=0, le=86_400, description="Working time. Queueing and waiting do not count."
    )
    steps: int = Field(20, ge=1, le=500, description="Model calls.")
    cost: Dollars = 1.0

    def allow_a_call(self, calls_made: int, spent: float) -> None:
        if calls_made >= self.steps:
            raise _reached(f"step limit of {counted(self.steps, 'model call')}")
        if spent >= self.cost:
            raise _reached(f"cost limit of ${self.cost:g}")


def _reached(limit: str) -> WakefulError:
    return WakefulError(f"It reached its {limit}. Raise the limit, or give it less to do.")


class Held(Exception):
    """The turn cannot go on yet, and nothing is wrong with it."""

    def __init__(
        self, note: str, until: datetime, transcript: Transcript | None = None, *, tell: bool
    ) -> None:
        self.note = note
        self.until = until
        self.transcript = transcript
        self.tell = tell

    @classmethod
    def over_budget(cls, spent: SpentBudget, transcript: Transcript | None = None) -> "Held":
        note = f"{spent} The run waits until midnight, or until the budget is raised."
        return cls(note, spent.renews_at, transcript, tell=True)

    @classmethod
    def offline(cls, now: datetime, transcript: Transcript | None = None) -> "Held":
        note = "This machine is offline. The work goes on when it is back."
        return cls(note, now + OFFLINE_PAUSE, transcript, tell=False)


@dataclass(frozen=True)
class ToolCall:
    id: str
    tool: str
    arguments: dict[str, Any]
    reason: str
    """Why it asks, if not because the tool always does."""


class NeedsApproval(Exception):
    def __init__(self, calls: list[ToolCall], transcript: Transcript) -> None:
        self.calls = calls
        self.transcript = transcript


class LiveTurn:
    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self._loop = asyncio.get_running_loop()
        self._began = self._loop.time() - turn.worked_seconds
        self._timeout: asyncio.Timeout | None = None
        self._stopping = turn.cancelling

    @property
    def worked_seconds(self) -> float:
        return self._loop.time() - self._began

    def stop(self) -> None:
        """Interrupt the work, wherever it is."""
        self._stopping = True
        self._set_deadline(None)

    @asynccontextmanager
    async def within(self, limits: Limits) -> AsyncIterator[None]:
        """The part of the work that the time limit, or a cancel, can interrupt."""
        try:
            async with asyncio.timeout(None) as self._timeout:
                self._set_deadline(self._began + limits.seconds)
                yield
        except TimeoutError:
            if not (self._timeout and self._timeout.expired()):
                raise
            raise _reached(f"time limit of {limits.seconds:g} s") from None
        finally:
            self._timeout = None

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """Time spent waiting for other turns is not this one's work."""
        deadline, paused_at = self._timeout.when() if self._timeout else None, self._loop.time()
        self._set_deadline(None)
        try:
            yield
        finally:
            pause = self._loop.time() - paused_at
            self._began += pause
            self._set_deadline(deadline and deadline + pause)

    def _set_deadline(self, deadline: float | None) -> None:
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(self._loop.time() if self._stopping else deadline)
