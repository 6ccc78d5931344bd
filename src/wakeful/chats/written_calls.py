"""Small models often write a tool call out as text, in tags that their server does not recognise."""

import re
from collections.abc import Collection

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_ai import ModelResponse, TextPart, ToolCallPart

_ALONE = re.compile(r"(?:```\w*+\s*+)?(\{.*\})\s*+(?:```)?", re.DOTALL)
_IN_TAGS = re.compile(r'<\w++>\s*+(\{\s*+"name".*?\})\s*+(?:</\w+>|\Z)', re.DOTALL)
_LONGEST = 20_000


class _Written(BaseModel):
    name: str
    arguments: dict[str, JsonValue] = {}


def make_real(response: ModelResponse, tools: Collection[str], call_id: str) -> None:
    """An answer that holds a call of one of these tools becomes that call. The rest is a made-up result."""
    text = (response.text or "").strip()
    if response.tool_calls or len(text) > _LONGEST:
        return
    if not (wrapped := _ALONE.fullmatch(text) or _IN_TAGS.search(text)):
        return
    try:
        written = _Written.model_validate_json(wrapped[1])
    except ValidationError:
        return
    if written.name in tools:
        others = [part for part in response.parts if not isinstance(part, TextPart)]
        response.parts = [*others, ToolCallPart(written.name, written.arguments, call_id)]
