import socket
import ssl
import time

import pytest
import trustme

from tests.checks.seo.small_sites import (
    LIVE,
    NOINDEX,
    canonical,
    disallow,
    good,
    home,
    publish,
    refresh,
    rules,
    urlset,
)
from tests.sites import Reply, link, page, redirect, serve
from wakeful.checks.inspect import inspect
from wakeful.checks.seo import slowness
from wakeful.checks.seo.variants import variants_to_try
from wakeful.checks.site import Site

pytestmark = pytest.mark.anyio
CHECK = "technical-seo"
TEXT = " ".join(f"word{number}" for number in range(150))
CHINESE = "".join(map(chr, range(0x4E00, 0x4F00)))


def naming(href, head=""):
    return page("Words", head=canonical(href) + head)


def saying(path, words, lang="en"):
    return f'<html lang="{lang}"><head>{canonical(f"@{path}")}</head><body>{words} {link("/b")}'


CASES = [
    ("", {}),
    ("not-found", {"/a": Reply(status=410)}),
    ("not-found", {"/sitemap.xml": urlset("@/only-listed")}),
    ("", {"/a": good("/a", '<img src="/gone.png">', link("/gone.pdf"))}),
    ("server-error", {"/a": Reply(status=500)}),
    ("error-status", {"/a": Reply(status=502)}),
    ("", {"/a": Reply(status=403)}),
    ("redirect-loop", {"/a": redirect("/b"), "/b": redirect("/a")}),
    ("redirect-chain", {"/a": redirect("/b"), "/b": redirect("/")}),
    ("", {"/a": redirect("/")}),
    ("redirect-loop", {"/a": refresh("/b"), "/b": refresh("/a")}),
    ("redirect-loop", {"/a": redirect("/b"), "/b": refresh("/a", 3)}),
    ("redirect-chain", {"/a": refresh("/b"), "/b": refresh("/")}),
    ("redirect-chain", {"/a": refresh("/b"), "/b": redirect("/")}),
    ("", {"/a": redirect("/a/"), "/a/": refresh("/")}),
    ("", {"/a": refresh("/a")}),
    ("", {"/a": refresh("/b", 30), "/b": refresh("/a", 30)}),
    ("", {"/a": page(head=f"<noscript>{refresh('/b')}</noscript>"), "/b": redirect("/a")}),
    ("canonical-missing", {"/a": page("Words")}),
    ("", {"/a": Reply(page("Words"), headers={"Link": '<@/a>; rel="canonical"'})}),
    ("canonical-missing", {"/a": naming("")}),
    ("noindex", {"/a": good("/a", head=NOINDEX.replace("robots", "bingbot"))}),
    ("canonical-several", {"/a": Reply(good("/a"), headers={"Link": "<@/>; rel=canonical"})}),
    ("", {"/a": good("/a", head='<LINK REL="Canonical" HREF="/a">')}),
    ("", {"/a": naming("../a", head='<base href="/x/">')}),
    ("canonical-off-scheme", {"/a": naming("file:///srv/a.html")}),
    ("canonical-in-body", {"/a": page("Words", canonical("@/a"))}),
    ("canonical-other-host", {"/a": naming(f"{LIVE}/other")}),
    ("", {"/": page(link("/a"), head=canonical(f"{LIVE}/")), "/a": naming(f"{LIVE}/a")}),
    ("canonical-broken", {"/a": naming("@/gone")}),
    ("canonical-redirects", {"/a": naming("@/b"), "/b": redirect("/")}),
    ("canonical-not-indexable", {"/a": naming("@/b"), "/b": naming("@/")}),
    ("canonical-not-indexable noindex", {"/a": naming("@/b"), "/b": good("/b", head=NOINDEX)}),
    ("", {"/a": naming("@/")}),
    ("canonical-shared", {"/": home("/a", "/b", "/c"), **dict.fromkeys(("/a", "/b", "/c"), naming("@/"))}),
    ("noindex", {"/a": Reply(good("/a"), headers={"X-Robots-Tag": "noindex"})}),
    ("kept-out", {"/": home("/cart"), "/cart": page(head=NOINDEX)}),
    ("", {"/a": good("/a", head='<meta name="robots" content="noai, made-up, max-image-preview:none">')}),
    ("robots-blocks-page", {"/robots.txt": disallow("/a")}),
    ("robots-blocks-page", {"/robots.txt": disallow("/a", "googlebot/2.1")}),
    ("", {"/robots.txt": disallow("/a", "Google")}),
    ("robots-blocks-asset", {"/robots.txt": disallow("/s"), "/a": good("/a", '<img src="/s/a.png">')}),
    ("", {"/robots.txt": disallow("/cdn-cgi/"), "/a": good("/a", '<img src="/cdn-cgi/a.png">')}),
    ("slash-variant", {"/a/": good("/a").replace("@/a", "@/a/")}),
    ("", {"/a/": good("/a")}),
    ("", {"/a/": redirect("/a")}),
    ("canonical-missing slash-variant", {"/": home("/a", "/a/"), "/a": page(TEXT), "/a/": page(TEXT)}),
    ("canonical-missing index-variant", dict.fromkeys(("/", "/index.html"), page(link("/index.html")))),
    ("", dict.fromkeys(("/", "/index.html"), home("/index.html"))),
    ("soft-404", {"/a": page("<h1>Oops! Page not found</h1>")}),
    ("soft-404", {"/a": page("<h1>Hoppla</h1><p>Die Seite wurde nicht gefunden.</p>")}),
    ("", {"/a": good("/a", "<h1>Error 404: what it means</h1>")}),
    ("", {"/a": good("/a", "<h1>404 Not Found</h1>", TEXT)}),
    ("soft-404", {"/a": page("<h1>Page not found</h1>", TEXT, title="Not found | Acme")}),
    ("duplicate", {"/a": saying("/a", TEXT), "/b": saying("/b", TEXT)}),
    ("", {"/a": saying("/a", TEXT), "/b": saying("/b", TEXT, "de")}),
    ("", {"/a": saying("/a", TEXT), "/b": saying("/a", TEXT)}),
    ("noindex", {"/a": saying("/a", TEXT), "/b": saying("/b", TEXT + NOINDEX)}),
    ("near-duplicate", {"/a": saying("/a", TEXT), "/b": saying("/b", TEXT.replace("word70", "other"))}),
    ("near-duplicate", {"/a": saying("/a", CHINESE), "/b": saying("/b", CHINESE[5:])}),
    ("", {"/a": saying("/a", TEXT), "/b": saying("/b", TEXT[:600])}),
]


@pytest.fixture(autouse=True)
def two_pages(site):
    publish(site, {"/": home("/a"), "/a": good("/a")})


@pytest.mark.parametrize(("expected", "pages"), CASES)
async def test_each_fault_and_its_near_miss(site, run, expected, pages):
    publish(site, pages)
    assert rules((await run(CHECK, external=False)).new) == expected


async def test_dead_addresses_are_one_finding_that_closes_when_nothing_leads_to_them(site, run):
    publish(site, {"/": home("/x", "/y", "/a"), "/a": Reply(status=403)})
    first = await run(CHECK)
    assert [finding.pages for finding in first.new] == [[site.at("/x"), site.at("/y")]]
    assert rules(first.unverified) == "unverified-status"
    publish(site, {"/": home()})
    assert rules((await run(CHECK)).fixed) == "not-found"


async def test_staging_may_keep_search_engines_out(site, run):
    publish(site, {"/a": good("/a", head=NOINDEX), "/robots.txt": disallow("/", "Googlebot")})
    assert not (await run(CHECK, staging=True)).new


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("soft-404-site", page("Anything")),
        ("soft-404-site", redirect("/")),
        ("", page("Anything", head=NOINDEX)),
        ("", redirect("/404")),
    ],
)
async def test_a_made_up_address_must_give_an_error(site, run, expected, answer):
    site.pages |= dict.fromkeys(("/robots.txt", "/404"), Reply(status=404))
    site.otherwise = answer
    assert rules((await run(CHECK)).new) == expected


async def test_a_slow_page_is_confirmed_and_stays_slow_until_it_is_clearly_faster(site, run, monkeypatch):
    monkeypatch.setattr(slowness, "SLOW_SECONDS", 0.2)
    body = site.pages["/a"]
    waits = [0.21]
    site.pages["/a"] = lambda _: time.sleep(waits.pop() if waits else 0) or body
    assert not (await run(CHECK)).new
    waits += [0.21] * 3
    assert rules((await run(CHECK)).new) == "slow"
    waits += [0.11]
    assert not (await run(CHECK)).changed
    monkeypatch.setattr(slowness, "SLOW_SECONDS", 60)
    assert rules((await run(CHECK)).fixed) == "slow"


async def test_a_secure_page_must_not_lean_on_http(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with serve(tls=tls) as site:
        plain = f"http://{site.host}"
        mixed = f'<iframe src="{plain}/f"></iframe><img src="{plain}/i.png"><form action="{plain}/"></form>'
        upgrade = {"Content-Security-Policy": "upgrade-insecure-requests"}
        pages = {
            "/": home("/a", "/b", "/c", "/d"),
            "/a": good("/a", mixed, link(f"{plain}/b")),
            "/b": Reply(good("/b", mixed), headers=upgrade),
            "/c": good("/c", link("http://example.com/"), '<img src="//example.com/i.png">'),
            "/d": naming(f"{plain}/d"),
        }
        publish(site, pages)
        found, _ = await inspect(Site(site.url, external=False, allow_private={site.host}), [CHECK])
    on_a = ("mixed-content", "mixed-media", "insecure-form", "link-to-variant")
    expected = {rule: [site.at("/a")] for rule in on_a} | {"canonical-other-scheme": [site.at("/d")]}
    assert {finding.rule: finding.pages for finding in found.new} == expected


@pytest.mark.parametrize(
    ("expected", "external", "redirects"),
    [("host-variant", True, False), ("", True, True), ("", False, False)],
)
async def test_the_other_host_must_redirect(site, monkeypatch, expected, external, redirects):
    address = (socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", site.server_port))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [address])
    url = f"http://shop.example:{site.server_port}/"
    body = page("Words", head=canonical("/"))
    site.pages["/"] = lambda request: (
        redirect(url) if redirects and "www" in request.headers["Host"] else body
    )
    found, _ = await inspect(
        Site(url, external=external, allow_private={"shop.example", "www.shop.example"}), [CHECK]
    )
    assert rules(found.new) == expected
    assert any("www" in request.headers["Host"] for request in site.requests) == external


def test_the_other_scheme_is_tried_only_on_the_usual_port_of_a_public_name():
    assert ("scheme-variant", f"{LIVE}/", "http://example.com/") in variants_to_try(f"{LIVE}/", [])
    assert [rule for rule, *_ in variants_to_try(f"{LIVE}:8443/", [])] == ["host-variant"]
    assert not variants_to_try("http://localhost/", [])


async def test_beside_broken_links_a_missing_page_is_told_once(site, run):
    site.pages["/"] = page(link("/gone"))

    errors = [one for one in (await run(CHECK, "broken-links")).new if one.severity == "error"]

    assert [(one.check, one.target) for one in errors] == [("broken-links", site.at("/gone"))]
