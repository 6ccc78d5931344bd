"""A provider on loopback, and how OpenAI, Anthropic and Google answer with a web search."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

URL, TITLE = "https://tea.example/prices", "Tea prices"


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        reply = self.server.replies.pop(0)
        reply = reply() if callable(reply) else reply
        status, body = (reply, {"error": {"message": "No."}}) if isinstance(reply, int) else (200, reply)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def searching_provider():
    """It gives its `replies` in turn. One that is a number is that status, and a function is called."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


ANTHROPIC = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-sonnet-5-5",
    "stop_reason": "end_turn",
    "content": [
        {
            "type": "text",
            "text": "Tea is up.",
            "citations": [
                {"type": "web_search_result_location", "url": URL, "title": TITLE}
                | {"encrypted_index": "x", "cited_text": "Up."}
            ],
        }
    ],
    "usage": {"input_tokens": 9, "output_tokens": 9, "server_tool_use": {"web_search_requests": 1}},
}
OPENAI = {
    "id": "resp_1",
    "object": "response",
    "created_at": 1,
    "model": "gpt-4o",
    "status": "completed",
    "output": [
        {
            "type": "web_search_call",
            "id": "ws_1",
            "status": "completed",
            "action": {"type": "search", "query": "tea"},
        },
        {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "content": [
                {
                    "type": "output_text",
                    "text": "Tea is up.",
                    "annotations": [
                        {"type": "url_citation", "url": URL, "title": TITLE, "start_index": 0, "end_index": 3}
                    ],
                }
            ],
        },
    ],
    "usage": {"input_tokens": 10, "output_tokens": 9, "total_tokens": 19},
}
GOOGLE = {
    "modelVersion": "gemini-3.5-flash",
    "candidates": [
        {
            "content": {"role": "model", "parts": [{"text": "Tea is up."}]},
            "finishReason": "STOP",
            "groundingMetadata": {
                "webSearchQueries": ["tea"],
                "groundingChunks": [{"web": {"uri": URL, "title": TITLE}}],
                "groundingSupports": [
                    {"segment": {"endIndex": 3, "text": "Tea"}, "groundingChunkIndices": [0]}
                ],
            },
        }
    ],
    "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 9, "totalTokenCount": 18},
}
