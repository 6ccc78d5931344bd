"""HTTPS sites on loopback, in a process of their own so that nobody is charged for their CPU."""

import asyncio
import multiprocessing
import ssl
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import trustme
import uvloop
from aiohttp import web

from benchmarks.watcher.pages import Page


@dataclass(frozen=True)
class Sites:
    """All serve the same pages. One that is asked for with `?etag` has an ETag, and can answer 304."""

    folder: Path
    hosts: list[str]
    authority: Path

    def url(self, name: str, number: int = 0) -> str:
        return f"https://{self.hosts[number % len(self.hosts)]}/{name}"

    def put(self, name: str, html: str) -> None:
        (self.folder / name).write_text(html, encoding="utf-8")

    def publish(self, pages: Iterable[Page], edition: int) -> None:
        for page in pages:
            self.put(page.name, page.html(edition))

    def trust_the_usual_roots(self) -> None:
        roots = Path(ssl.get_default_verify_paths().cafile or "").read_bytes()
        self.authority.write_bytes(roots + self.authority.read_bytes())


@contextmanager
def hosting(count: int = 1, *, keep_alive: bool = False) -> Iterator[Sites]:
    """Without `keep_alive` each request costs a handshake, as when every page is on another site."""
    processes = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        authority = folder / "authority.pem"
        ours, theirs = processes.Pipe()
        process = processes.Process(target=_run, args=(folder, authority, count, keep_alive, theirs))
        process.start()
        theirs.close()
        try:
            yield Sites(folder, ours.recv(), authority)
        finally:
            process.kill()
            process.join()


def _run(folder: Path, authority: Path, count: int, keep_alive: bool, parent: Connection) -> None:
    async def answer(request: web.Request) -> web.Response:
        file = folder / request.match_info["name"]
        response = _response(request, file.read_bytes()) if file.is_file() else web.Response(status=404)
        if not keep_alive:
            response.force_close()
        return response

    async def serve() -> None:
        issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert("127.0.0.1").configure_cert(context)
        issuer.cert_pem.write_to_path(authority)
        app = web.Application()
        app.router.add_get(r"/{name:\w[\w.-]*}", answer)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        # To the watcher, each port is a host of its own.
        for _ in range(count):
            await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
        parent.send([f"{address}:{port}" for address, port in runner.addresses])
        await asyncio.Event().wait()

    uvloop.run(serve())


def _response(request: web.Request, body: bytes) -> web.Response:
    headers = {"ETag": f'"{zlib.crc32(body)}"'} if "etag" in request.query else {}
    if headers and request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, headers=headers, content_type="text/html", charset="utf-8")
