"""Server-sent events."""

from collections.abc import AsyncIterator

from starlette.responses import StreamingResponse


def event_stream(events: AsyncIterator[str]) -> StreamingResponse:
    framed = (f"{event}\n\n" async for event in events)
    return StreamingResponse(framed, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
