"""Tells open pages that a project has changed. It carries no data: they read the database again."""

import asyncio
from collections.abc import AsyncIterator, Collection


class Changes:
    def __init__(self) -> None:
        self._listeners: dict[asyncio.Event, str] = {}
        self._ended = False

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    def announce(self, project_ids: Collection[str]) -> None:
        for signal, project_id in self._listeners.items():
            if project_id in project_ids:
                signal.set()

    def end(self) -> None:
        """Let every listener go, so that the server can stop."""
        self._ended = True
        self.announce(set(self._listeners.values()))

    async def follow(self, project_id: str, *, at_most_every: float) -> AsyncIterator[None]:
        """Yield at once, for what was missed before listening, and then after changes."""
        signal = asyncio.Event()
        self._listeners[signal] = project_id
        try:
            while not self._ended:
                yield
                await asyncio.sleep(at_most_every)
                await signal.wait()
                signal.clear()
        finally:
            del self._listeners[signal]
