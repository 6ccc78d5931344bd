"""A reply while the model writes it. Nothing here is stored: the finished reply is a message."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wakeful.chats.turns import Turn

Listener = Callable[[str | None], None]
"""Given each piece of text, and None when the text so far is void: it became a message, or begins again."""


class Streams:
    def __init__(self) -> None:
        self._pieces: dict[str, tuple[str, list[str]]] = {}
        self._listeners: dict[str, list[Listener]] = {}

    def add(self, turn: Turn, piece: str) -> None:
        self._pieces.setdefault(turn.agent_id, (turn.id, []))[1].append(piece)
        self._tell(turn.agent_id, piece)

    def clear(self, turn: Turn) -> None:
        if self.text_of(turn):
            del self._pieces[turn.agent_id]
            self._tell(turn.agent_id, None)

    def text_of(self, turn: Turn) -> str:
        turn_id, pieces = self._pieces.get(turn.agent_id, ("", []))
        return "".join(pieces) if turn_id == turn.id else ""

    @contextmanager
    def listening(self, agent_id: str, listener: Listener) -> Iterator[None]:
        """One who comes late is first given what they missed."""
        if agent_id in self._pieces:
            listener("".join(self._pieces[agent_id][1]))
        self._listeners.setdefault(agent_id, []).append(listener)
        try:
            yield
        finally:
            self._listeners[agent_id].remove(listener)
            if not self._listeners[agent_id]:
                del self._listeners[agent_id]

    def _tell(self, agent_id: str, piece: str | None) -> None:
        for listener in self._listeners.get(agent_id, ()):
            listener(piece)
