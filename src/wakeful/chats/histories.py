"""A turn's conversation in pydantic-ai's terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from pydantic_ai import (
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.usage import RunUsage

from wakeful.chats.briefs import Line, PastCall
from wakeful.models.fences import clipped_inside, has_fence

_SHRUNK_CHARACTERS = 2000


def history_of(lines: Sequence[Line | PastCall]) -> list[ModelMessage]:
    history = [message for line in lines for message in _messages(line)]
    # Providers want a conversation to begin with the user.
    opening = ModelRequest([UserPromptPart("(The chat's earlier part is left out.)")])
    return [opening, *history] if isinstance(history[0], ModelResponse) else history


def _messages(line: Line | PastCall) -> Iterator[ModelMessage]:
    if isinstance(line, PastCall):
        yield ModelResponse([ToolCallPart(line.tool, line.arguments, line.id)])
        yield ModelRequest([ToolReturnPart(line.tool, line.answer, line.id)])
    elif line.speaker == "user":
        yield ModelRequest([UserPromptPart(line.text)])
    else:
        yield ModelResponse([TextPart(line.text)])


def dumped(history: list[ModelMessage]) -> str:
    return ModelMessagesTypeAdapter.dump_json(history).decode()


def loaded(text: str) -> list[ModelMessage]:
    return ModelMessagesTypeAdapter.validate_json(text)


def usage_of(history: Sequence[ModelMessage]) -> RunUsage:
    """What this turn has used, so that its limits hold across a wait."""
    usage = RunUsage()
    for message in filter(_is_of_this_turn, history):
        assert isinstance(message, ModelResponse)
        usage.incr(message.usage)
        usage.requests += 1
    return usage


def _is_of_this_turn(message: ModelMessage) -> bool:
    """A chat's past names no model."""
    return isinstance(message, ModelResponse) and message.model_name is not None


def holds_outside_text(history: Sequence[ModelMessage], fence: str) -> bool:
    parts = (part for message in history if isinstance(message, ModelRequest) for part in message.parts)
    return any(
        has_fence(text, fence) for part in parts if isinstance(text := getattr(part, "content", 0), str)
    )


def up_to_the_last_request(history: Sequence[ModelMessage]) -> list[ModelMessage]:
    """Without an answer that broke off."""
    last = max(place for place, message in enumerate(history) if isinstance(message, ModelRequest))
    return list(history[: last + 1])


def own_part(history: Sequence[ModelMessage]) -> list[ModelMessage]:
    """From this turn's first answer on."""
    return list(dropwhile(lambda message: not _is_of_this_turn(message), history))


def with_short_answers(message: ModelMessage, fence: str) -> ModelMessage:
    if isinstance(message, ModelResponse):
        return message
    parts = [
        ToolReturnPart(
            part.tool_name, clipped_inside(part.content, fence, _SHRUNK_CHARACTERS), part.tool_call_id
        )
        if isinstance(part, ToolReturnPart)
        and isinstance(part.content, str)
        and len(part.content) > _SHRUNK_CHARACTERS + 100
        else part
        for part in message.parts
    ]
    return replace(message, parts=parts)
