"""Small models often write a tool call out as text, in tags that their server does not recognise."""

import re
from collections.abc import Collection

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_ai import ModelResponse, TextPart, ToolCallPart

_WRAPPED = re.compile(r"(?:<\w+>|```\w*)?\s*(\{.*\})\s*+(?:</\w+>|```)?", re.DOTALL)
_LONGEST = 20_000


class _Written(BaseModel):
    name: str
    arguments: dict[str, JsonValue] = {}


def make_real(response: ModelResponse, tools: Collection[str], call_id: str) -> None:
    """An answer that is nothing but a call of one of these tools becomes that call."""
    text = (response.text or "").strip()
    if response.tool_calls or len(text) > _LONGEST or not (wrapped := _WRAPPED.fullmatch(text)):
        return
    try:
        written = _Written.model_validate_json(wrapped[1])
    except ValidationError:
        return
    if written.name in tools:
        others = [part for part in response.parts if not isinstance(part, TextPart)]
        response.parts = [*others, ToolCallPart(written.name, written.arguments, call_id)]
