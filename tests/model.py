"""A scripted model behind a real OpenAI-style server on loopback."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# A name with a known price, so that calls have a cost.
NAME = "openai-chat:gpt-4o"
TOKENS_IN, TOKENS_OUT = 1000, 100


def calls(tool, **arguments):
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
    def do_POST(self):
        model = self.server
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        answer = model.answers.pop(0) if len(model.answers) > 1 else model.answers[0]
        model.requests.append(request)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Refusal):
            self.reply(answer.status, {"error": {"message": answer.message, "code": answer.code}})
            return
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **answer}}
        usage = {
            "prompt_tokens": TOKENS_IN,
            "completion_tokens": TOKENS_OUT,
            "total_tokens": TOKENS_IN + TOKENS_OUT,
        }
        head = {"id": "completion", "object": "chat.completion", "created": 1, "model": "gpt-4o"}
        self.reply(200, {**head, "choices": [choice], "usage": usage})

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
