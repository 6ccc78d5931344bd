"""A tool as a turn is handed it. What each one does is in `wakeful.tools`."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from wakeful.chats.turns import Turn
from wakeful.shapes import Shape


@dataclass(frozen=True)
class Call:
    turn: Turn
    key: str
    """Unique, and the same if the call is made again after a crash."""
    arguments: dict[str, Any]
    has_outside_text: bool
    """Whether the model has read anything that the owner did not write."""
    is_approved: bool


class Shown(Shape):
    """What the chat shows of a call. All of it is plain text."""

    title: str
    details: dict[str, str] = {}
    """By label, such as a trigger's words and its explanation."""
    link: str | None = None
    """A path in the app."""


@dataclass(frozen=True)
class Done:
    answer: str
    """For the model."""
    shown: Shown
    is_outside: bool = True
    """Whether the answer may hold outside text, and so is fenced."""


class MustAsk(Exception):
    """A tool that is allowed needs approval for this one call, and has done nothing. It says why."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON Schema. `run` checks the arguments itself."""
    run: Callable[[Call], Awaitable[Done]]
    """Raises `MustAsk`, or a `WakefulError` that the model is told."""
    asks: bool
    """Whether each call needs approval."""
    acts: bool
    """Whether it changes or sends something, so that a call that a crash interrupted is not made again."""
