"""Findings close when they are mended, and not when a page or a sitemap has a bad day."""

import pytest

from tests.checks.seo.small_sites import disallow, good, home, publish, rules, urlset
from tests.sites import Reply, link, page, redirect

pytestmark = pytest.mark.anyio
NO_PAGE = [{"/x": Reply(status=500)}, {"/robots.txt": disallow("/x")}]


@pytest.mark.parametrize("fault", [*NO_PAGE, {"/x": Reply(status=503)}, {"/x": redirect("/x")}])
async def test_an_address_that_gives_no_page_is_fixed_by_losing_its_links(site, run, fault):
    publish(site, {"/": home("/x"), **fault})
    [found] = (await run("technical-seo")).new
    publish(site, {"/": home()})
    assert (await run("technical-seo")).fixed == [found]


@pytest.mark.parametrize("fault", NO_PAGE)
async def test_and_by_leaving_the_sitemap(site, run, fault):
    publish(site, {"/": home(), "/sitemap.xml": urlset("@/", "@/x"), **fault})
    await run("sitemap")
    publish(site, {"/sitemap.xml": urlset("@/")})
    assert rules((await run("sitemap")).fixed) in ("lists-broken", "lists-blocked")


@pytest.mark.parametrize("silent", ["/x", "/a"])
async def test_it_stays_open_while_it_or_the_page_that_links_to_it_is_not_seen(site, run, silent):
    publish(site, {"/": home("/a"), "/a": good("/a", link("/x"))})
    first = await run("technical-seo")
    site.pages[silent] = Reply(status=403)
    assert (await run("technical-seo")).still_open == first.new


@pytest.mark.parametrize("check", ["technical-seo", "hreflang"])
async def test_a_sitemap_that_is_busy_fixes_nothing(site, run, check):
    wrong = '<xhtml:link rel="alternate" hreflang="en-UK" href="@/"/>'
    publish(site, {"/": home(), "/sitemap.xml": urlset(("@/", wrong), "@/gone")})
    [found] = (await run(check)).new
    site.pages["/sitemap.xml"] = Reply(status=503)
    assert (await run(check)).still_open == [found]


@pytest.mark.parametrize(("pages", "fixed"), [(["/a"], ""), (["/a", "/b"], "canonical-missing")])
async def test_a_page_that_is_now_disallowed_keeps_no_finding_open(site, run, pages, fixed):
    publish(site, {"/": home(*pages), "/a": page("One"), "/b": page("Two")})
    await run("technical-seo")
    publish(site, {"/b": good("/b"), "/robots.txt": disallow("/a")})
    found = await run("technical-seo")
    assert (rules(found.fixed), found.still_open) == (fixed, [])
