import gzip
import ssl
import threading

import pytest
import trustme

from tests.sites import Reply, closed_url, redirect, serve
from wakeful.fetch.client import Credentials, Fetcher, FetchError

pytestmark = pytest.mark.anyio
LOOPBACK = {"127.0.0.1"}


async def get(url, allow=LOOPBACK, credentials=None, may_follow=None, **limits):
    async with Fetcher(allow, credentials, **limits) as fetcher:
        return await fetcher.get(url, may_follow)


async def test_a_page_comes_back_decoded_from_where_the_redirects_end():
    page = Reply("<meta charset=windows-1252>café".encode("cp1252"))
    with serve({"/": redirect("/new"), "/new": page}) as site:
        response = await get(site.url)
    assert (response.url, response.status) == (site.at("/new"), 200)
    assert response.text.endswith("café")
    assert response.headers["content-type"] == "text/html"
    assert "Wakeful" in site.requests[0].headers["User-Agent"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
async def test_loopback_is_refused_however_it_is_spelled(host):
    with serve({"/": "secret"}) as site, pytest.raises(FetchError, match="WAKEFUL_ALLOW_PRIVATE"):
        await get(f"http://{host}:{site.server_port}/", allow=())
    assert site.requests == []


async def test_an_allowed_host_cannot_redirect_to_one_that_is_not():
    with serve({"/": "secret"}) as inner, serve({"/": redirect(inner.url)}) as site:
        with pytest.raises(FetchError, match=f"add {inner.host} to WAKEFUL_ALLOW_PRIVATE"):
            await get(site.url, allow={site.host})
        assert inner.requests == []


async def test_credentials_stay_behind_once_a_redirect_leaves_their_origin():
    with serve() as site, serve({"/": redirect(site.at("/back"))}) as other:
        site.pages.update({"/": redirect("/in"), "/in": redirect(other.url), "/back": "hello"})
        await get(site.url, credentials=Credentials(site.url, {"X-Key": "k"}))
    assert [request.headers["X-Key"] for request in site.requests] == ["k", "k", None]
    assert other.requests[0].headers["X-Key"] is None


async def test_a_redirect_that_may_not_be_followed_is_the_answer():
    with serve({"/": redirect("/private")}) as site:
        response = await get(site.url, may_follow=lambda url: "private" not in url)
    assert (response.status, response.location, site.paths) == (301, site.at("/private"), ["/"])


async def test_the_size_limit_counts_the_bytes_after_decompression():
    packed = Reply(gzip.compress(bytes(200_000)), headers={"Content-Encoding": "gzip"})
    with serve({"/": packed}) as site:
        assert len((await get(site.url, max_bytes=200_000)).body) == 200_000
        with pytest.raises(FetchError, match="larger than the limit of 199,999"):
            await get(site.url, max_bytes=199_999)


async def test_a_download_is_left_unread_when_only_html_is_wanted():
    with serve({"/": Reply(bytes(5000), type="application/zip")}) as site:
        async with Fetcher(LOOPBACK, max_bytes=10) as fetcher:
            response = await fetcher.get(site.url, html_only=True)
    assert (response.status, response.body) == (200, b"")


async def test_a_server_that_never_answers_runs_out_of_time():
    over = threading.Event()
    with serve({"/": lambda _: over.wait() and None}) as site, pytest.raises(FetchError, match="in time"):
        await get(site.url, seconds=0.05)
    over.set()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (redirect("/"), "redirects in a loop"),
        (lambda _: None, "closed the connection"),
        (Reply("not gzip", headers={"Content-Encoding": "gzip"}), "not valid HTTP"),
    ],
)
async def test_a_bad_answer_is_named(answer, words):
    with serve({"/": answer}) as site, pytest.raises(FetchError, match=words):
        await get(site.url)


async def test_a_closed_port_is_named():
    with pytest.raises(FetchError, match="refused the connection"):
        await get(closed_url())


async def test_what_is_not_on_the_web_is_not_opened():
    with pytest.raises(FetchError, match="not a web address"):
        await get("ftp://127.0.0.1/")


async def test_a_certificate_from_an_unknown_authority_is_refused():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with (
        serve({"/": "hello"}, tls) as site,
        pytest.raises(FetchError, match=r"certificate of .* is not valid: \w"),
    ):
        await get(site.url)
