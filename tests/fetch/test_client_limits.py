"""What a hostile or broken server, or a long life, can do to the client."""

import asyncio
import gc
import pickle
import sys
import tracemalloc
import zlib
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime

import pytest
from aiohttp.client_reqrep import ConnectionKey

from tests.sites import Reply, redirect, serve
from wakeful.fetch import client
from wakeful.fetch.client import Credentials, Fetcher, FetchError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

pytestmark = pytest.mark.anyio
LOOPBACK = {"127.0.0.1"}


async def get(url, allow=LOOPBACK, **limits):
    async with Fetcher(allow, **limits) as fetcher:
        return await fetcher.get(url)


@asynccontextmanager
async def endless(chunk, pause):
    async def answer(_, writer):
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            while True:
                writer.write(chunk)
                await writer.drain()
                await asyncio.sleep(pause)

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"


@pytest.mark.parametrize(
    ("size", "pause", "seconds", "cause"), [(65536, 0, 30, "size"), (1, 0.01, 0.1, "timeout")]
)
async def test_a_body_that_never_ends_is_cut_off(size, pause, seconds, cause):
    async with endless(bytes(size), pause) as url:
        with pytest.raises(FetchError) as failure:
            await get(url, seconds=seconds)
    assert failure.value.cause == cause


@pytest.mark.parametrize(
    ("encoding", "packer"),
    [
        ("gzip", lambda: zlib.compressobj(1, wbits=31)),
        ("deflate", lambda: zlib.compressobj(1)),
        ("zstd", zstd.ZstdCompressor),
    ],
)
async def test_a_bomb_is_refused_before_it_is_unpacked(encoding, packer):
    packing = packer()
    bomb = b"".join(packing.compress(bytes(1_000_000)) for _ in range(50)) + packing.flush()
    with serve({"/": Reply(bomb, headers={"Content-Encoding": encoding})}) as site:
        tracemalloc.start()
        try:
            with pytest.raises(FetchError, match="larger than the limit"):
                await get(site.url, max_bytes=1_000_000)
            assert tracemalloc.get_traced_memory()[1] < 5_000_000
        finally:
            tracemalloc.stop()


async def test_ssl_cert_file_is_trusted_and_the_answer_can_be_pickled(certified):
    with serve({"/": "hello"}, certified()) as site:
        response = await get(site.url)
    copy = pickle.loads(pickle.dumps(response))
    assert copy == response and copy.certificate and copy.headers["CONTENT-TYPE"] == "text/html"


@pytest.mark.parametrize(
    ("fault", "words"),
    [({"name": "other.test"}, "mismatch"), ({"not_after": datetime(2020, 1, 1, tzinfo=UTC)}, "has expired")],
)
async def test_a_bad_certificate_from_a_trusted_authority_is_refused(certified, fault, words):
    with serve({"/": "hello"}, certified(**fault)) as site, pytest.raises(FetchError, match=words):
        await get(site.url)


async def test_proxies_in_the_environment_are_not_used(monkeypatch):
    with serve() as proxy, serve() as inner:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        with pytest.raises(FetchError, match="private address"):
            await get(inner.url, allow={proxy.host})
        await get(inner.url)
    assert (proxy.requests, inner.paths) == ([], ["/"])


async def test_each_hop_is_prepared():
    async def prepare(url):
        return {"X-For": url}

    with serve({"/": redirect("/new"), "/new": "hello"}) as site:
        async with Fetcher(LOOPBACK) as fetcher:
            await fetcher.get(site.url, prepare=prepare)
    assert [request.headers["X-For"] for request in site.requests] == [site.url, site.at("/new")]


async def test_an_open_connection_lends_no_rights_to_its_next_user():
    with serve({"/": "hello"}) as site:
        async with Fetcher() as fetcher:
            await fetcher.using({site.host}, Credentials(site.url, {"X-Key": "k"})).get(site.url)
            await fetcher.using({site.host}, None).get(site.url)
            with pytest.raises(FetchError, match="private address"):
                await fetcher.get(site.url)
    assert [request.headers["X-Key"] for request in site.requests] == ["k", None]


async def test_nothing_is_kept_for_each_host(names, monkeypatch):
    def remembered():
        gc.collect()
        return sum(
            type(thing) is ConnectionKey and thing.host.endswith(".many.test") for thing in gc.get_objects()
        )

    monkeypatch.setattr(client, "_IDLE_SECONDS", 0.01)
    names.update({f"{number}.many.test": ["127.0.0.1"] for number in range(50)})
    with serve({"/": "hello"}) as site:
        async with Fetcher(names) as fetcher:
            for name in names:
                await fetcher.get(f"http://{name}:{site.server_port}/")
            await asyncio.sleep(0.1)
            assert (len(site.requests), remembered()) == (51, 0)
