import asyncio
import select
import socket
import threading

import pytest
import trustme

from tests.sites import Reply, page, redirect, serve
from wakeful.fetch import browser_settling
from wakeful.fetch.browser import Browser
from wakeful.fetch.browser_pool import find_program
from wakeful.fetch.client import USER_AGENT, Credentials, FetchError

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.skipif(not find_program(None), reason="No Chromium is installed."),
]


@pytest.fixture(scope="module")
async def browser():
    async with Browser() as browser:
        yield browser


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(browser_settling, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(browser_settling, "RESTLESS_SECONDS", 0.5)


def script(code):
    return f"<script>{code}</script>"


def show(expression):
    """Shows the value in `#done`, once it is known."""
    return script(
        f"Promise.resolve({expression}).then("
        "text => document.body.insertAdjacentHTML('beforeend', `<p id=done>${text}</p>`))"
    )


async def test_a_page_comes_with_what_its_scripts_fetched_and_its_own_status(browser):
    body = page("é", "<img src=/logo.png>", show("fetch('/price').then(answer => answer.text())"))
    headers = {"ETag": '"1"', "X-Robots-Tag": "noindex", "Content-Disposition": "attachment"}
    pages = {
        "/": Reply(status=302, headers={"Location": "/new", "Set-Cookie": "seen=1"}),
        "/new": Reply(body.encode("cp1252"), 404, headers, "text/html; charset=windows-1252"),
        "/price": "9 €",
    }
    with serve(pages) as site:
        response = await browser.render(site.url, {site.host}, wait_for="#done")
        await browser.render(site.at("/price"), {site.host})
    assert (response.url, response.status) == (site.at("/new"), 404)
    assert "é" in response.body.decode() and '<p id="done">9 €</p>' in response.text
    assert (response.headers.get("etag"), response.headers["x-robots-tag"]) == (None, "noindex")
    assert site.paths == ["/", "/new", "/price", "/price"]
    assert [request.headers["Cookie"] for request in site.requests] == [None, "seen=1", "seen=1", None]
    assert {request.headers["User-Agent"] for request in site.requests} == {USER_AGENT}


async def test_what_css_hides_is_marked_and_shadow_roots_are_flattened(browser):
    body = page(
        '<p class="gone">a</p><p class="shown" hidden>b</p><p class="unseen">c</p>',
        '<div class="unseen">d<i class="seen">e</i></div><form><input name="childNodes">f</form>',
        '<x-card><template shadowrootmode="open"><h3><slot name="n"></slot></h3></template>'
        '<b slot="n">Lite</b><b>unslotted</b></x-card>',
        head="<style>.gone{display:none} .shown{display:block} "
        ".unseen{visibility:hidden} .seen{visibility:visible}</style>",
    )
    with serve({"/": body}) as site:
        text = (await browser.render(site.url, {site.host})).text
    assert '<p class="gone" hidden="">a</p><p class="shown">b</p><p class="unseen" hidden="">c</p>' in text
    assert '<div class="unseen">d<i class="seen">e</i></div><form><input name="childNodes">f</form>' in text
    assert '<x-card><h3><slot name="n"><b slot="n">Lite</b></slot></h3></x-card>' in text


async def test_a_timer_is_waited_for_but_not_dialogs_or_endless_polling(browser, monkeypatch):
    monkeypatch.setattr(browser_settling, "RESTLESS_SECONDS", 1)
    poll = "setInterval(() => fetch('/poll?' + Date.now()).then(() => document.title = Date.now()), 30)"
    late = show("new Promise(done => setTimeout(done, 400, 'late'))")
    with serve({"/": page(script(f"alert(1); confirm(2); {poll}"), late)}) as site:
        assert '<p id="done">late</p>' in (await browser.render(site.url, {site.host})).text


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b'{"a": "<b>"}', type="application/json"),
        Reply(b"%PDF-1.4 \xff", type="application/pdf"),
        Reply(page(script("fetch('/solved')"), title="Just a moment...").encode(), 403),
    ],
)
async def test_a_file_or_a_challenge_comes_as_it_was_sent(browser, reply):
    with serve({"/": reply}) as site:
        response = await browser.render(site.url, {site.host})
    assert (response.status, response.body, site.paths) == (reply.status, reply.body, ["/"])


async def test_a_page_that_starts_a_download_is_still_the_answer(browser):
    pages = {"/": page("Thanks", script("onload = () => location = '/app.zip'"))}
    with serve({**pages, "/app.zip": Reply("PK", type="application/zip")}) as site:
        response = await browser.render(site.url, {site.host})
    assert response.url == site.url and "Thanks" in response.text


async def test_the_page_asks_before_it_goes_elsewhere(browser):
    asked = []

    async def may_follow(url):
        asked.append(url)
        return "private" not in url

    pages = {"/": page(script("location = '/next'")), "/next": redirect("/private")}
    with serve(pages) as site:
        response = await browser.render(site.url, {site.host}, wait_for="#never", may_follow=may_follow)
    assert asked == [site.at("/next"), site.at("/private")]
    assert (response.status, response.location, site.paths) == (301, site.at("/private"), ["/", "/next"])


async def test_credentials_go_only_to_their_origin_and_not_by_way_of_another(browser):
    with serve() as site, serve({"/": redirect(site.at("/back"))}) as other:
        calls = f"Promise.allSettled([fetch('/own'), fetch('{other.url}', {{mode: 'no-cors'}})])"
        site.pages["/"] = Reply(page(show(calls)), headers={"Set-Cookie": "page=2"})
        credentials = Credentials(site.url, {"cookie": "owner=1", "X-Key": "k"})
        await browser.render(site.url, {site.host, other.host}, credentials, wait_for="#done")
    sent = {request.path: (request.headers["X-Key"], request.headers["Cookie"]) for request in site.requests}
    assert (sent["/"], sent["/own"], sent["/back"][0]) == (("k", "owner=1"), ("k", "owner=1; page=2"), None)
    assert [request.headers["X-Key"] for request in other.requests] == [None]
    assert "owner" not in str(other.requests[0].headers)


async def test_nothing_in_a_page_reaches_a_host_that_is_not_allowed(browser):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        inner, inner_udp = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        url = f"http://{inner}/"
        calls = f"fetch('{url}').catch(() => 0); new WebSocket('ws://{inner}/');"
        body = page(
            *(f'<link rel="{rel}" href="{url}">' for rel in ("stylesheet", "prefetch", "preconnect", "icon")),
            f'<iframe src="{url}"></iframe><script src="{url}"></script><script src="/away"></script>',
            f'<img src="{url}"><object data="{url}"></object>',
            '<iframe sandbox="allow-scripts" src="/frame"></iframe>',
            f'<script type="speculationrules">{{"prefetch": [{{"urls": ["{url}"]}}]}}</script>',
            script(f"{calls} open('{url}'); navigator.sendBeacon('{url}'); new EventSource('{url}')"),
            script("new Worker('/worker.js'); new SharedWorker('/worker.js')"),
            script(f"new WebTransport('https://{inner_udp}/')"),
            script(
                f"const call = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{inner_udp}'}},"
                f"{{urls: 'turn:{inner}?transport=tcp', username: 'a', credential: 'b'}}]}});"
                "call.createDataChannel('a'); call.setLocalDescription()"
            ),
            show("new Promise(done => setTimeout(done, 700))"),
        )
        pages = {"/": body, "/away": redirect(url), "/frame": script(calls)}
        with serve({**pages, "/worker.js": Reply(calls, type="text/javascript")}) as site:
            response = await browser.render(site.url, {site.host}, wait_for="#done")
        assert '<p id="done">' in response.text and {*pages, "/worker.js"} <= set(site.paths)
        assert select.select([tcp, udp], [], [], 0)[0] == []


@pytest.mark.parametrize("leave", [redirect, lambda url: script(f"location = '{url}'")])
async def test_a_page_that_leaves_for_a_private_address_is_refused(browser, leave):
    with serve({"/": "secret"}) as inner, serve({"/": leave(inner.url)}) as site:
        with pytest.raises(FetchError, match=f"add {inner.host} to WAKEFUL_ALLOW_PRIVATE"):
            await browser.render(site.url, {site.host}, wait_for="#never")
        assert inner.requests == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (redirect("/"), "redirects"),
        (page("<p hidden id=a></p>", script("a.append('x'.repeat(11e6))")), "size"),
    ],
)
async def test_a_page_past_a_limit_is_named(browser, answer, cause):
    with serve({"/": answer}) as site, pytest.raises(FetchError) as failure:
        await browser.render(site.url, {site.host})
    assert failure.value.cause == cause


async def test_a_script_that_spins_runs_out_of_time_and_the_next_page_works(browser, monkeypatch):
    with serve({"/": page(script("for (;;);")), "/next": "fine"}) as site:
        with monkeypatch.context() as patch, pytest.raises(FetchError, match="did not answer in time"):
            patch.setattr(browser, "_seconds", 0.7)
            await browser.render(site.url, {site.host})
        assert "fine" in (await browser.render(site.at("/next"), {site.host})).text


async def test_certificates_are_verified_against_ssl_cert_file(browser, certified):
    with serve({"/": page(show("isSecureContext"))}, certified()) as site:
        assert '<p id="done">true</p>' in (await browser.render(site.url, {site.host})).text
    with serve({"/": "hello"}, certified(by=trustme.CA())) as site, pytest.raises(FetchError) as failure:
        await browser.render(site.url, {site.host})
    assert failure.value.cause == "tls"


async def test_a_visit_that_is_cancelled_gives_its_page_back(browser):
    arrived, over = threading.Semaphore(0), threading.Event()
    with serve({"/": lambda _: arrived.release() or (over.wait() and None), "/next": "fine"}) as site:
        visits = [asyncio.create_task(browser.render(site.url, {site.host})) for _ in range(2)]
        for _ in visits:
            await asyncio.to_thread(arrived.acquire)
        for visit in visits:
            visit.cancel()
        assert "fine" in (await browser.render(site.at("/next"), {site.host})).text
        over.set()
