"""The hosted providers' own wire formats, on loopback.

Each model calls the tool that it is told to, and then answers in words. Every call reads 1,000 fresh tokens
and 4,000 from the cache, and writes 100. Anthropic's also puts 2,000 into the cache.
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WORDS = ["All ", "is ", "well."]
TEXT = "".join(WORDS)


def anthropic(name, call):
    """The whole answer, and its stream."""
    usage = {"input_tokens": 1000, "cache_read_input_tokens": 4000, "cache_creation_input_tokens": 2000}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": name, "stop_sequence": None}
    if call:
        block, stop = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": call[1]}, "tool_use"
        text = json.dumps(call[1])
        empty = block | {"input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": part} for part in (text[:3], text[3:])]
    else:
        block, stop = {"type": "text", "text": TEXT}, "end_turn"
        empty, deltas = block | {"text": ""}, [{"type": "text_delta", "text": word} for word in WORDS]
    begun = head | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    return head | {"content": [block], "stop_reason": stop, "usage": usage | {"output_tokens": 100}}, [
        {"type": "message_start", "message": begun},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "ping"},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 100}},
        {"type": "message_stop"},
    ]


def openai(name, call):
    usage = {
        "input_tokens": 5000,
        "input_tokens_details": {"cached_tokens": 4000},
        "output_tokens": 100,
        "output_tokens_details": {"reasoning_tokens": 60},
        "total_tokens": 5100,
    }
    head = {"id": "resp_1", "object": "response", "created_at": 1_800_000_000, "model": name}
    place = {"item_id": "item_1", "output_index": 0}
    if call:
        text = json.dumps(call[1])
        item = {"type": "function_call", "call_id": "call_1", "name": call[0], "arguments": text}
        empty = {"arguments": ""}
        middle = [
            {"type": "response.function_call_arguments.delta", **place, "delta": text},
            {"type": "response.function_call_arguments.done", **place, "arguments": text},
        ]
    else:
        part = {"type": "output_text", "text": TEXT, "annotations": []}
        item, empty = {"type": "message", "role": "assistant", "content": [part]}, {"content": []}
        place["content_index"] = 0
        middle = [
            {"type": "response.content_part.added", **place, "part": part | {"text": ""}},
            *({"type": "response.output_text.delta", **place, "delta": word} for word in WORDS),
            {"type": "response.output_text.done", **place, "text": TEXT},
            {"type": "response.content_part.done", **place, "part": part},
        ]
    item |= {"id": "item_1", "status": "completed"}
    whole = head | {"status": "completed", "output": [item], "usage": usage}
    events = [
        {"type": "response.created", "response": head | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | empty},
        *middle,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return whole, [event | {"sequence_number": number} for number, event in enumerate(events)]


def openai_chat(name, call):
    usage = {
        "prompt_tokens": 5000,
        "prompt_tokens_details": {"cached_tokens": 4000},
        "completion_tokens": 100,
        "total_tokens": 5100,
    }
    message, deltas, stop = {"content": TEXT}, [{"content": word} for word in WORDS], "stop"
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        message = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}
        deltas, stop = [message], "tool_calls"
    head = {"id": "chatcmpl-1", "created": 1_800_000_000, "model": name, "object": "chat.completion.chunk"}
    choice = {"index": 0, "finish_reason": stop, "message": {"role": "assistant", **message}}
    return head | {"object": "chat.completion", "choices": [choice], "usage": usage}, [
        *(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas),
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]},
        head | {"choices": [], "usage": usage},
    ]


def google(name, call):
    usage = {
        "promptTokenCount": 5000,
        "cachedContentTokenCount": 4000,
        "candidatesTokenCount": 40,
        "thoughtsTokenCount": 60,
        "totalTokenCount": 5100,
    }

    def chunk(part, *, is_last):
        candidate = {"index": 0, "content": {"role": "model", "parts": [part]}}
        return {
            "candidates": [candidate | ({"finishReason": "STOP"} if is_last else {})],
            "usageMetadata": usage if is_last else {"promptTokenCount": 5000, "totalTokenCount": 5000},
            "modelVersion": name,
            "responseId": "1",
        }

    if call:
        whole = chunk({"functionCall": {"name": call[0], "args": call[1]}}, is_last=True)
        return whole, [whole]
    pieces = [chunk({"text": word}, is_last=word == WORDS[-1]) for word in WORDS]
    return chunk({"text": TEXT}, is_last=True), pieces


_BY_PATH = {"/v1/messages": anthropic, "/responses": openai, "/chat/completions": openai_chat}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((str(self.headers), body))
        path = self.path.partition("?")[0]
        name = body.get("model") or path.rpartition("/")[2].partition(":")[0]
        call = self.server.calls.pop(0) if self.server.calls else None
        whole, events = _BY_PATH.get(path, google)(name, call)
        is_streamed = body.get("stream") or "streamGenerateContent" in path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_streamed else "application/json")
        self.end_headers()
        framed = (
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in events
        )
        self.wfile.write(("".join(framed) if is_streamed else json.dumps(whole)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def providers():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.calls, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
