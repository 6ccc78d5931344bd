"""All that the model is given for one turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wakeful.chats.live import Limits
from wakeful.chats.permissions import Permission, Tool


@dataclass(frozen=True)
class Line:
    speaker: Literal["user", "agent"]
    text: str


@dataclass(frozen=True)
class Brief:
    instructions: str
    lines: Sequence[Line]
    limits: Limits
    tools: Sequence[tuple[Tool, Permission]] = ()
