"""The card of each tool call in a chat."""

from typing import Any, Literal

from pydantic import Field

from wakeful.chats.tools import Shown

ANSWER_CHARACTERS = 4000


class Card(Shown):
    tool: str
    arguments: dict[str, Any]
    state: Literal["running", "done", "failed", "stopped"] = "running"
    answer: str = Field(
        "", description=f"The first {ANSWER_CHARACTERS:,} characters that the model was told."
    )
    is_outside: bool = False
