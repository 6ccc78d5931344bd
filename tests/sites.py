"""A real web site on loopback, whose pages a test can change while it runs.

with serve({"/": page(link("/about")), "/about": page("Hello")}) as site:
    del site.pages["/about"]
    site.pages["/old"] = redirect("/")
"""

import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    type: str = "text/html"


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes = b""


Answer = str | Reply | Callable[[Request], "str | Reply | None"]
"""HTML, a whole reply, or a function of the request. A function that returns None hangs up."""


def page(*body: str, title: str = "A page", head: str = "") -> str:
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{' '.join(body)}</body></html>"
    )


def link(href: str, text: str = "a link") -> str:
    return f'<a href="{href}">{text}</a>'


def redirect(location: str, status: int = 301) -> Reply:
    return Reply(status=status, headers={"Location": location})


def in_turn(*answers: str | Reply | None) -> Answer:
    """Each answer once, and the last one from then on."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class LoopbackSite(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, pages: Mapping[str, Answer], tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages: dict[str, Answer] = dict(pages)
        """By path with its query."""
        self.otherwise: Answer = Reply("Not found", 404)
        self.outage: Answer | None = None
        """While set, the answer to every request."""
        self.requests: list[Request] = []
        self.host = f"127.0.0.1:{self.server_port}"
        """The entry for `allow_private`."""
        self.url = f"{'https' if tls else 'http'}://{self.host}/"

    def at(self, path: str) -> str:
        return self.url + path.lstrip("/")

    @property
    def paths(self) -> list[str]:
        """What was asked for, in order."""
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: LoopbackSite

    def handle(self) -> None:
        # A client may hang up on a body that it does not want.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        answer = self.server.outage or self.server.pages.get(self.path, self.server.otherwise)
        reply = answer(request) if callable(answer) else answer
        if reply is None:
            self.close_connection = True
        else:
            self._send(Reply(reply) if isinstance(reply, str) else reply)

    do_HEAD = do_POST = do_GET

    def _send(self, reply: Reply) -> None:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve(
    pages: Mapping[str, Answer] | None = None, tls: ssl.SSLContext | None = None
) -> Iterator[LoopbackSite]:
    with LoopbackSite(pages or {}, tls) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def closed_url() -> str:
    """The address of a site that has just stopped, so that connections to it are refused."""
    with serve() as site:
        return site.url
