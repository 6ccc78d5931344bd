"""All that the model is given for one turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from wakeful.chats.live import Limits
from wakeful.chats.tools import Tool


@dataclass(frozen=True)
class Line:
    speaker: Literal["user", "agent"]
    text: str


@dataclass(frozen=True)
class PastCall:
    id: str
    tool: str
    arguments: dict[str, Any]
    answer: str


@dataclass(frozen=True)
class Brief:
    model: str
    instructions: str
    lines: Sequence[Line | PastCall]
    """What this turn is about."""
    limits: Limits
    tools: Sequence[Tool] = ()
    past: Sequence[Line | PastCall] = ()
    """What comes before the lines, and can be left out if the model has no room for it."""
    routine_budget: float = 0
    spent: float = 0
    """By the run's checks, which share its cost limit."""
    has_outside_text: bool = False
    """Whether outside text may be in the past without its fence, as in a reply or a summary."""
