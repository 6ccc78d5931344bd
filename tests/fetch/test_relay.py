import socket
import socketserver
import threading
import traceback
from base64 import b64encode
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest

from tests.sites import Reply, closed_url, redirect, serve
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, FetchError
from wakeful.fetch.relay import Relay
from wakeful.settings import Settings

pytestmark = pytest.mark.anyio
SECRET = "very-secret-key"
SHOP = "http://shop.test/"
LOGIN = Credentials(SHOP, {"X-Key": "k"})


def service_at(url):
    return f"{url}?key={SECRET}&url={{url}}"


def proxy_at(url):
    return url.replace("//", f"//me:{SECRET}@")


def asking_for(url):
    return f"/?key={SECRET}&url={quote(url, safe='')}"


async def get(url, service=None, proxy=None, credentials=None, allow=("shop.test",)):
    async with Relay(service, proxy) as relay:
        return await relay.get(url, allow, credentials)


async def failure(url, **how):
    with pytest.raises(FetchError) as caught:
        await get(url, **how)
    assert SECRET not in "".join(traceback.format_exception(caught.value)) + caught.value.url
    return caught.value


@contextmanager
def tunnel_to(site):
    """A proxy that answers every CONNECT with a pipe to `site`."""

    def pump(source, sink):
        with suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

    def handle(client, *_):
        heads.append(client.recv(65536).decode())
        with socket.create_connection(site.server_address) as server:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=pump, args=(server, client), daemon=True).start()
            pump(client, server)

    heads = []
    with socketserver.TCPServer(("127.0.0.1", 0), handle) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}", heads


async def test_a_service_is_asked_for_each_hop_and_never_gets_credentials():
    pages = {asking_for(SHOP + "?a=1&b=%20"): redirect("/new"), asking_for(SHOP + "new"): "hello"}
    with serve(pages) as service:
        response = await get(SHOP + "?a=1&b=%20", service_at(service.url), credentials=LOGIN)
    assert (response.url, response.text) == (SHOP + "new", "hello")
    assert [request.headers["X-Key"] for request in service.requests] == [None, None]


async def test_a_watch_with_credentials_takes_the_proxy():
    with serve() as service, serve({SHOP: "hello"}) as proxy:
        response = await get(SHOP, service_at(service.url), proxy_at(proxy.url), LOGIN)
    sent = proxy.requests[0].headers
    assert (response.text, sent["X-Key"], service.requests) == ("hello", "k", [])
    assert sent["Proxy-Authorization"] == f"Basic {b64encode(f'me:{SECRET}'.encode()).decode()}"


async def test_https_is_tunnelled_and_only_the_proxy_sees_its_password(certified):
    with serve({"/": "hello"}, certified("shop.test")) as site, tunnel_to(site) as (proxy, heads):
        assert (await get("https://shop.test/", proxy=proxy_at(proxy))).text == "hello"
    assert heads[0].startswith("CONNECT shop.test:443") and "Proxy-Authorization" in heads[0]
    assert "Proxy-Authorization" not in site.requests[0].headers


@pytest.mark.parametrize(("kind", "address"), [("service", service_at), ("proxy", proxy_at)])
class TestEitherKind:
    @pytest.mark.parametrize(
        ("host", "cause"), [("127.0.0.1", "private"), ("inner.test", "private"), ("absent.test", "dns")]
    )
    async def test_the_target_of_every_hop_passes_the_guard(self, names, kind, address, host, cause):
        names["inner.test"] = ["127.0.0.1"]
        with serve() as relay, serve() as inner:
            relay.otherwise = redirect(f"http://{host}:{inner.server_port}/")
            assert (await failure(SHOP, **{kind: address(relay.url)})).cause == cause
        assert (len(relay.requests), inner.requests) == (1, [])

    async def test_a_relay_that_is_down_gets_the_blame(self, kind, address):
        error = await failure(SHOP, **{kind: address(closed_url())})
        assert f"{kind} failed: 127.0.0.1" in str(error)

    async def test_a_bad_answer_does_not_show_the_key(self, kind, address):
        with serve() as relay:
            relay.otherwise = Reply(headers={"Bad Name": "x"})
            assert (await failure(SHOP, **{kind: address(relay.url)})).cause == "answer"


async def test_a_service_that_has_moved_is_not_taken_for_the_page():
    with serve() as service, serve() as new:
        service.otherwise = lambda request: redirect(new.at(request.path))
        assert "has moved" in str(
            await failure(SHOP, service=service_at(service.url), allow={"shop.test", new.host})
        )


@pytest.mark.parametrize("url", [SHOP, "https://shop.test/"])
async def test_a_proxy_that_declines_is_not_taken_for_the_page(url):
    with serve() as proxy:
        proxy.otherwise = Reply(status=407)
        assert "The proxy declined" in str(await failure(url, proxy=proxy_at(proxy.url)))


@pytest.mark.parametrize(
    "given",
    [
        {"fetch_service": f"https://fetch.example/?key={SECRET}"},
        {"fetch_service": f"https://{{url}}/?key={SECRET}"},
        {"fetch_proxy": f"socks5://me:{SECRET}@proxy.example"},
        {"fetch_proxy": f"http://me:{SECRET}@proxy.example/path"},
    ],
)
def test_a_bad_setting_is_refused_without_being_repeated(given):
    with pytest.raises(Invalid, match=r"--fetch-.* Write it like") as caught:
        Settings.load(**given)
    assert SECRET not in str(caught.value)


def test_the_settings_do_not_show_their_keys():
    assert SECRET not in repr(Settings.load(fetch_service=service_at(SHOP), fetch_proxy=proxy_at(SHOP)))
