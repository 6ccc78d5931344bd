"""Small models often write a tool call out as text, in a form that their server does not recognise."""

import json
import re
from collections.abc import Collection

from pydantic_ai import ModelResponse, TextPart, ToolCallPart

_START = re.compile(r'\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"arguments"\s*:\s*(?=\{)')


def make_real(response: ModelResponse, tools: Collection[str], call_id: str) -> None:
    """An answer that holds a call of one of these tools becomes that call. The rest is a made-up result."""
    written = _START.search(response.text or "")
    if response.tool_calls or written is None or written[1] not in tools:
        return
    try:
        arguments, _ = json.JSONDecoder().raw_decode(written.string, written.end())
    except (ValueError, RecursionError):
        return
    others = [part for part in response.parts if not isinstance(part, TextPart)]
    response.parts = [*others, ToolCallPart(written[1], arguments, call_id)]
