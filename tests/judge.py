"""A scripted decision model behind a real System One server on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.model import Held, Refusal

__all__ = ["KEY", "NAME", "TOKENS_IN", "Busy", "Held", "Raw", "Refusal", "scripted_judge"]

NAME = "typesafe:jev-latest"
KEY = "ts-a-key-for-tests"
TOKENS_IN = 1000


@dataclass
class Busy:
    """A 429 that says how long to wait."""

    seconds: int


@dataclass
class Raw:
    """A 200 with exactly this body."""

    body: str


@dataclass
class Request:
    body: dict
    authorization: str | None

    @property
    def text(self):
        return self.body["state"]

    @property
    def questions(self):
        """Each question, followed by its guidance if it has any."""
        return [question["instructions"] for question in self.body["questions"].values()]


class ScriptedJudge(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.answers = [0.9]
        self.lock = threading.Lock()
        url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "WAKEFUL_JUDGE": NAME,
            "TYPESAFE_API_KEY": KEY,
            "TYPESAFE_BASE_URL": url,
            "SYSTEM_ONE_API_KEY": KEY,
            "SYSTEM_ONE_BASE_URL": url,
        }

    def will(self, *answers):
        """Give each answer once, and the last from then on.

        An answer is one probability for all the questions, a list with one for each, a `Refusal`, `Busy`,
        `Raw`, `Held` or any other function of the request. A 429 or a 5xx is asked again twice.
        """
        self.answers = list(answers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        judge = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/systemone":
            self.reply(404, json.dumps({"detail": "Not Found"}))
            return
        request = Request(body, self.headers["Authorization"])
        with judge.lock:
            answer = judge.answers.pop(0) if len(judge.answers) > 1 else judge.answers[0]
            judge.requests.append(request)
        match answer(request) if callable(answer) else answer:
            case Refusal(status, message):
                self.reply(status, json.dumps({"detail": message}))
            case Busy(seconds):
                self.reply(429, json.dumps({"detail": "Slow down."}), {"Retry-After": str(seconds)})
            case Raw(text):
                self.reply(200, text)
            case list(probabilities):
                self.decide(body, probabilities)
            case probability:
                self.decide(body, [probability] * len(body["questions"]))

    def decide(self, body, probabilities):
        answers = {
            name: {"type": "noul", "noul": probability}
            for name, probability in zip(body["questions"], probabilities, strict=False)
        }
        usage = {"input_tokens": TOKENS_IN, "output_tokens": len(answers)}
        self.reply(200, json.dumps({"model": body["model"], "answers": answers, "usage": usage}))

    def handle(self):
        # Wakeful hangs up on a call that is late, and when it is killed.
        with suppress(OSError, json.JSONDecodeError):
            super().handle()

    def reply(self, status, text, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_judge():
    with ScriptedJudge() as judge:
        threading.Thread(target=judge.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield judge
        finally:
            judge.shutdown()
