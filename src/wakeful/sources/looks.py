"""What a polled source is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Protocol, runtime_checkable

from wakeful.errors import WakefulError
from wakeful.store.transactions import Row
from wakeful.triggers.events import Event


@dataclass(frozen=True)
class Look:
    """What one poll saw. All of it is stored in one transaction, or none."""

    state: Any
    """JSON for the next look."""
    events: Sequence[Event] = ()
    baseline: Sequence[Event] = ()
    """What stands already. The entries and the inventory learn of it, and no event is stored."""
    notes: Sequence[str] = ()
    """Sentences for the owner, such as which file cannot be read. They replace those of the last look."""
    trouble: str | None = None
    """What is wrong with the thing looked at. It is shown as a failure, but is not counted as one."""
    again_in: timedelta | None = None
    """If not after the usual time."""


class ToldElsewhere(WakefulError):
    """A failed look that asks nothing of the owner, since another source tells of its cause."""


class PolledSource(Protocol):
    name: str
    title: str
    """As a sentence starts with it: "The repository"."""
    every: timedelta

    def subject(self, project: Row) -> str | None:
        """What it looks at for this project, or None if nothing. A new subject starts a new baseline."""

    async def look(self, project: Row, state: Any) -> Look:
        """`state` is None at first. A `WakefulError` leaves it as it was, and is shown to the owner."""


@runtime_checkable
class SoughtSource(Protocol):
    """A polled source that finds out by itself whether a project has it."""

    def is_found(self, state: Any) -> bool: ...
