"""Where notifications arrive: a real SMTP server and an HTTP endpoint, both on loopback."""

import email
import email.policy
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.ports import free_port

PASSWORD = "a-mail-password"
TOKEN = "a-secret-path"


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.mails = []

    def url(self, to="ann@example.com", password=PASSWORD):
        return f"mailto://wakeful:{password}@127.0.0.1:{self.port}?from=wakeful@example.com&to={to}"

    async def handle_DATA(self, _server, _session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    def check(_server, _session, _envelope, _mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    box = Mailbox()
    server = Controller(
        box, "127.0.0.1", box.port, server_hostname="localhost", authenticator=check, auth_require_tls=False
    )
    server.start()
    try:
        yield box
    finally:
        server.stop()


class Endpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/{TOKEN}"
        self.status = 200
        self.posts = []
        self.may_answer = threading.Event()
        self.may_answer.set()

    @property
    def titles(self):
        return [post["title"] for post in self.posts]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.may_answer.wait(60)
        with suppress(OSError):
            self.send_response(self.server.status)
            self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def http_endpoint():
    with Endpoint() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield endpoint
        finally:
            endpoint.may_answer.set()
            endpoint.shutdown()
