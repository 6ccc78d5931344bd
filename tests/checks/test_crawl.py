import asyncio
import gzip
import re
import threading

import pytest

from tests.sites import Reply, link, page, redirect
from wakeful.checks import traps
from wakeful.checks.inspect import inspect
from wakeful.checks.site import Site
from wakeful.errors import Offline, WakefulError
from wakeful.fetch import network

pytestmark = pytest.mark.anyio


def text(body):
    return Reply(body, type="text/plain")


async def test_pages_are_found_through_an_index_of_gzipped_sitemaps(site, run):
    site.pages.update(
        {"/": page(), "/orphan": page(link("/gone")), "/robots.txt": text("Sitemap: /index.xml")}
    )
    entries = "<sitemap><loc>/one.xml.gz</loc></sitemap><sitemap><loc>/index.xml</loc></sitemap>"
    site.pages["/index.xml"] = text(f"<sitemapindex>{entries}</sitemapindex>")
    site.pages["/one.xml.gz"] = text(gzip.compress(b"<urlset><url><loc>/orphan</loc></url></urlset>"))
    assert [finding.pages for finding in (await run()).new] == [[site.at("/orphan")]]
    assert len(site.paths) == len(set(site.paths))


async def test_what_acts_is_excluded_or_disallowed_is_never_fetched(site, run):
    never = [
        "/wp-admin/",
        "/wp-login.php",
        "/xmlrpc.php",
        "/?replytocom=1",
        "/?add-to-cart=2",
        "/cdn-cgi/l/e",
    ]
    never += ["/logout", "/users/sign_out", "/?action=logout", "/drafts/a", "/private/a"]
    site.pages["/"] = page(*map(link, never), link("/via"), '<a href="/posts/1" data-method="delete">x</a>')
    site.pages.update(
        {"/via": redirect("/private/b"), "/robots.txt": text("\ufeffUser-agent: *\nDisallow: /private")}
    )
    difference = await run(exclude=["/drafts"])
    assert set(site.paths) == {"/robots.txt", "/", "/sitemap.xml", "/via"}
    assert (difference.new, [finding.rule for finding in difference.unverified]) == ([], ["disallowed"])


async def test_without_external_no_other_host_is_contacted(site, other, run):
    site.pages["/"] = page(link(other.url), link("/away"), f'<img src="{other.url}a.png">')
    site.pages.update({"/away": redirect(other.url), "/robots.txt": text(f"Sitemap: {other.url}map.xml")})
    difference = await run(external=False)
    assert (other.requests, difference.new, difference.unverified) == ([], [], [])


async def test_the_projects_headers_go_to_its_own_origin_only(site, other, run):
    site.pages.update({"/": page(link(other.url), link("/away")), "/away": redirect(other.at("/b"))})
    await run(headers={"Authorization": "Basic abc"})
    assert {request.headers["Authorization"] for request in site.requests} == {"Basic abc"}
    assert {request.headers["Authorization"] for request in other.requests} == {None}


async def test_the_crawl_moves_with_a_site_that_redirects_to_its_other_port(site, other, run):
    site.outage = lambda request: redirect(other.at(request.path))
    other.pages["/"] = page(link("/gone"))
    assert [finding.message for finding in (await run(external=False)).new] == ["The page /gone is missing."]


async def test_a_crawl_of_a_folder_checks_links_out_of_it_and_goes_no_further(site, run):
    site.pages.update(
        {"/docs": redirect("/docs/"), "/docs/": page(link("/blog#no")), "/blog": page(link("/far"))}
    )
    difference = await run(at="/docs")
    assert ([finding.target for finding in difference.new], difference.pages) == ([site.at("/blog#no")], 1)
    assert "/far" not in site.paths


async def test_the_crawl_stops_at_its_limit_and_says_so(site, run):
    site.pages["/"] = page(*(link(f"/{n}") for n in range(40)))
    site.pages.update({f"/{n}": page() for n in range(40)})
    capped = await run(max_pages=5)
    assert (capped.pages, capped.capped, capped.new) == (5, True, [])
    assert len(site.paths) < 15
    whole = await run(max_pages=41)
    assert (whole.pages, whole.capped) == (41, False)


def next_month(request):
    year, month = map(int, re.findall(r"\d+", request.path) or (2030, 1))
    return page(link(f"/trap/{year + month // 12}/{month % 12 + 1}/"))


def more_filters(request):
    return page(*(link(f"{request.path}{'&' if '?' in request.path else '?'}f={c}") for c in "abc"))


def next_number(request):
    return page(link(f"/trap/?page={int(request.path.partition('=')[2] or 0) + 1}"))


@pytest.mark.parametrize("trap", [next_month, more_filters, next_number, lambda _: page(link("deeper/"))])
async def test_an_endless_part_is_left_and_does_not_grow_with_each_crawl(site, run, trap, monkeypatch):
    monkeypatch.setattr(traps, "MAX_CHAIN", 70)
    site.pages["/"] = page(link("/trap/"))
    site.otherwise = lambda request: trap(request) if request.path.startswith("/trap") else Reply(status=404)
    first = await run("broken-links", "monitoring")
    assert (first.capped, first.new, [finding.rule for finding in first.unverified]) == (
        False,
        [],
        ["endless"],
    )
    again = await run("broken-links", "monitoring")
    assert (again.pages, again.changed) == (first.pages, False)


@pytest.mark.parametrize(
    ("path", "answer", "advice"),
    [
        ("/", Reply(status=403), "allow the user agent"),
        ("/", Reply(page(title="Just a moment..."), 503), "allow the user agent"),
        ("/a", Reply(status=429, headers={"Retry-After": "3600"}), "allow the user agent"),
        ("/robots.txt", text("User-agent: *\nDisallow: /"), '"User-agent: Wakeful" and "Allow: /"'),
        ("/robots.txt", text("User-agent: *\nCrawl-delay: 600"), "Crawl-delay: 1"),
        ("/robots.txt", Reply(status=500), "make it answer 200 or 404"),
    ],
)
async def test_a_site_that_blocks_the_crawl_is_never_quiet(site, run, path, answer, advice):
    site.pages.update({"/": page(link("/a")), path: answer})
    for _ in range(2):
        difference = await run()
        assert advice in difference.blocked
        assert (difference.changed, difference.new) == (True, [])


async def test_a_site_that_refuses_all_but_its_home_page_counts_as_blocking(site, run):
    site.pages["/"] = page(*(link(f"/{n}") for n in range(8)))
    site.otherwise = Reply(status=403)
    assert "refused 8" in (await run()).blocked


async def test_a_site_that_falls_over_during_the_crawl_is_one_outage_and_is_left_alone(site, run):
    def fall_over(_):
        site.outage = Reply(status=500)
        return site.outage

    site.pages["/"] = page(*(link(f"/{n}") for n in range(200)))
    site.pages["/0"] = fall_over
    assert [finding.rule for finding in (await run()).new] == ["outage"]
    assert len(site.paths) < 100


async def test_a_private_site_that_was_not_allowed_is_an_error_of_ours(run):
    with pytest.raises(WakefulError, match="WAKEFUL_ALLOW_PRIVATE"):
        await run(allow_private=())


async def test_with_no_network_the_site_is_not_blamed(monkeypatch):
    monkeypatch.setattr(network, "is_offline", lambda: True)
    monkeypatch.setattr(network, "is_on_loopback", lambda _: False)
    with pytest.raises(Offline):
        await inspect(Site("http://127.0.0.1/"), ["broken-links"], None, None)


async def test_progress_rises_to_all_that_is_known(site):
    site.pages.update({"/": page(link("/a"), link("/b")), "/a": page(link("/c"))})
    seen = []
    await inspect(
        Site(site.url, allow_private={site.host}), ["broken-links"], None, lambda *step: seen.append(step)
    )
    assert seen[-1] == (4, 4)
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)


async def test_a_cancelled_crawl_leaves_nothing_behind(site):
    loop, arrived, over = asyncio.get_running_loop(), asyncio.Queue(), threading.Event()

    def hang(_):
        loop.call_soon_threadsafe(arrived.put_nowait, None)
        over.wait()

    site.pages.update({"/": page(link("/slow")), "/slow": hang})
    before = asyncio.all_tasks()
    subject = Site(site.url, allow_private={site.host})
    crawls = [asyncio.create_task(inspect(subject, ["broken-links"], None, None)) for _ in range(2)]
    await arrived.get(), await arrived.get()
    for crawl in crawls:
        crawl.cancel()
    await asyncio.wait(crawls)
    over.set()
    assert all(crawl.cancelled() for crawl in crawls)
    assert asyncio.all_tasks() <= before
