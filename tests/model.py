"""A scripted model behind a real OpenAI-style server on loopback."""

import json
import re
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# A name with a known price, so that calls have a cost.
NAME = "openai-chat:gpt-4o"
TOKENS_IN, TOKENS_OUT = 1000, 100
HEAD = {"id": "completion", "created": 1, "model": "gpt-4o"}


def calls(tool, /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}]}


def says(text):
    return {"content": text}


def reports(text):
    return calls("report", report=text)


@dataclass
class Refusal:
    status: int
    message: str = "No."
    code: str | None = None


@dataclass
class Pieces:
    """A streamed answer. A piece is text, an event to wait for, or None to hang up."""

    pieces: list


class Held:
    """An answer that comes only once the test lets it go."""

    def __init__(self, answer):
        self.answer = answer
        self.release = threading.Event()

    def __call__(self, _request):
        self.release.wait(60)
        return self.answer


@dataclass
class Request:
    body: dict

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def tools(self):
        return {tool["function"]["name"] for tool in self.body.get("tools", ())}

    @property
    def tool_answers(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.answers = [calls("quiet")]
        self.environment = {
            "WAKEFUL_MODEL": NAME,
            "OPENAI_API_KEY": "sk-a-key-for-tests",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
        }

    def will(self, *answers):
        """Give each answer once, and the last from then on. An answer may be a function of the request."""
        self.answers = list(answers)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        model = self.server
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        answer = model.answers.pop(0) if len(model.answers) > 1 else model.answers[0]
        model.requests.append(request)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Refusal):
            self.reply(answer.status, {"error": {"message": answer.message, "code": answer.code}})
            return
        usage = {
            "prompt_tokens": TOKENS_IN,
            "completion_tokens": TOKENS_OUT,
            "total_tokens": TOKENS_IN + TOKENS_OUT,
        }
        if request.body.get("stream"):
            self.stream(answer, usage)
            return
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **answer}}
        self.reply(200, {**HEAD, "object": "chat.completion", "choices": [choice], "usage": usage})

    def stream(self, answer, usage):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if isinstance(answer, Pieces):
            pieces, tool_calls = answer.pieces, []
        else:
            pieces, tool_calls = (
                re.findall(r"\S+\s*", answer.get("content", "")),
                answer.get("tool_calls", []),
            )
        for piece in pieces:
            if piece is None:
                return
            piece.wait(60) if isinstance(piece, threading.Event) else self.send_chunk({"content": piece})
        for index, call in enumerate(tool_calls):
            self.send_chunk({"tool_calls": [{"index": index, **call}]})
        self.send_chunk({}, "tool_calls" if tool_calls else "stop", usage=usage)
        self.wfile.write(b"data: [DONE]\n\n")

    def send_chunk(self, delta, finish_reason=None, **more):
        choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish_reason}
        chunk = {**HEAD, "object": "chat.completion.chunk", "choices": [choice], **more}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def handle(self):
        # Wakeful hangs up on a call that it has cancelled, and when it is killed.
        with suppress(OSError, json.JSONDecodeError):
            super().handle()

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model():
    with ScriptedModel() as model:
        threading.Thread(target=model.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
