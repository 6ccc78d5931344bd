"""How hard one server is asked."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from wakeful.fetch.failures import FetchError
from wakeful.fetch.responses import Response

CONNECTIONS = 6
LONGEST_WAIT = 60.0
USUAL_WAIT = 1.0
_CALM_ANSWERS = 20
_NEVER_SLOW = 0.5
_SLOWDOWN = 3


class Pace:
    """Halves the connections when the server shows strain, and adds one back after a run of calm answers."""

    def __init__(self, most: int = CONNECTIONS, delay: float = 0, patience: float = LONGEST_WAIT) -> None:
        self._patience = patience
        self._most = 1 if delay else most
        self._delay = delay
        self.connections = self._most
        self._open = 0
        self._calm = 0
        self._usual_seconds: float | None = None
        self._not_before = 0.0
        self._freed = asyncio.Event()

    async def send(self, request: Callable[[], Awaitable[Response]]) -> Response:
        """Make the request when its turn comes, and learn from the answer."""
        await self._take_turn()
        try:
            response = await request()
        except FetchError as error:
            if error.cause == "timeout":
                self._ease_off()
            raise
        else:
            self._learn(response)
            return response
        finally:
            self._open -= 1
            self._freed.set()

    async def _take_turn(self) -> None:
        while True:
            if (wait := self._not_before - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            elif self._open >= self.connections:
                self._freed.clear()
                await self._freed.wait()
            else:
                self._open += 1
                self._hold_for(self._delay)
                return

    def _learn(self, response: Response) -> None:
        usual = response.seconds if self._usual_seconds is None else self._usual_seconds
        if response.status in (429, 503):
            self._ease_off()
            if not says_come_back_later(response, self._patience):
                self._hold_for(_wait_asked_by(response))
        elif response.seconds > max(_NEVER_SLOW, _SLOWDOWN * usual):
            self._ease_off()
        else:
            self._calm += 1
            if self._calm % _CALM_ANSWERS == 0:
                self.connections = min(self._most, self.connections + 1)
        self._usual_seconds = 0.95 * usual + 0.05 * response.seconds

    def _ease_off(self) -> None:
        self.connections = max(1, self.connections // 2)
        self._calm = 0

    def _hold_for(self, seconds: float) -> None:
        # An event loop's timers round to milliseconds, so holding for nothing would still cost a sleep.
        if seconds:
            self._not_before = max(self._not_before, time.monotonic() + seconds)


def says_come_back_later(response: Response, patience: float = LONGEST_WAIT) -> bool:
    """Whether the server asks for a longer wait than is worth sitting out. The caller should give up."""
    return response.status in (429, 503) and _wait_asked_by(response) > patience


def _wait_asked_by(response: Response) -> float:
    asked = retry_after(response.headers.get("Retry-After", ""), datetime.now(UTC))
    return USUAL_WAIT if asked is None else asked


def retry_after(header: str, now: datetime) -> float | None:
    """The seconds that a `Retry-After` header asks for, as a number or as a date."""
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds())
