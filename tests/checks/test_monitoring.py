import pytest

from tests.sites import Reply, link, page, redirect

pytestmark = pytest.mark.anyio
TEXT = "Plenty of words. " * 50
NOINDEX = '<meta name="ROBOTS" content="follow, NoIndex">'


@pytest.fixture(autouse=True)
async def baseline(site, run):
    site.pages.update({"/": page(link("/a"), '<img src="/logo.png">'), "/a": page(TEXT)})
    assert not (await run("monitoring")).changed


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("page-new", {"/a": page(TEXT, link("/b")), "/b": page()}),
        ("page-gone", {"/a": Reply(status=404)}),
        ("page-failing", {"/a": Reply(status=500)}),
        ("page-redirected", {"/a": redirect("/")}),
        ("page-redirected", {"/a": '<meta http-equiv="refresh" content="0; url=/">'}),
        ("noindex", {"/a": page(TEXT, head=NOINDEX)}),
        ("noindex", {"/a": Reply(page(TEXT), headers={"X-Robots-Tag": "googlebot: none"})}),
        ("title-changed", {"/a": page(TEXT, title="Another")}),
        ("canonical-changed", {"/a": page(TEXT, head='<link rel="canonical" href="/">')}),
        ("text-lost", {"/a": page(f"<script>{TEXT}</script>")}),
        ("robots-changed", {"/robots.txt": "User-agent: *\nDisallow: /x"}),
    ],
)
async def test_a_change_is_told_once_and_never_comes_back_as_fixed(site, run, rule, change):
    site.pages.update(change)
    assert [finding.rule for finding in (await run("monitoring")).new] == [rule]
    again = await run("monitoring")
    assert (again.changed, again.still_open) == (False, [])


@pytest.mark.parametrize(
    "change",
    [
        {"/a": page(TEXT, "<svg><title>An icon</title></svg>", title="\n A  page ")},
        {"/a": page(TEXT, head='<meta name="robots" content="max-image-preview: none, noai">')},
        {"/a": Reply(page(TEXT), headers={"X-Robots-Tag": "otherbot: noindex"})},
        {"/robots.txt": "# Made just now"},
    ],
)
async def test_what_only_looks_like_a_change_is_none(site, run, change):
    site.pages.update(change)
    assert not (await run("monitoring")).changed


async def test_a_change_to_every_page_is_one_notice(site, run):
    site.pages.update({"/": page(link("/a"), title="New"), "/a": page(TEXT, title="New")})
    [notice] = (await run("monitoring")).new
    assert (notice.message, notice.pages) == ("2 pages have new titles.", [site.url, site.at("/a")])
    assert notice.evidence == 'from "A page" to "New"'


async def test_noindex_is_no_fault_on_staging(site, run):
    site.pages["/a"] = page(TEXT, head=NOINDEX)
    assert not (await run("monitoring", staging=True)).changed


async def test_a_page_that_fails_for_a_while_is_not_gone_and_is_compared_when_it_is_back(site, run):
    site.pages["/a"] = Reply(status=503)
    assert not (await run("monitoring")).changed
    site.pages["/a"] = page(TEXT, title="Another")
    assert [finding.rule for finding in (await run("monitoring")).new] == ["title-changed"]


async def test_a_failing_page_is_news_again_only_after_it_was_back(site, run):
    told = []
    for status in 500, 503, 500, 200, 500:
        site.pages["/a"] = Reply(page(TEXT), status)
        told.append(len((await run("monitoring")).new))
    assert told == [1, 0, 0, 0, 1]


async def test_a_failing_page_that_is_linked_is_left_to_broken_links(site, run):
    site.pages.update({"/": page(link("/a")), "/a": page(TEXT, link("/b")), "/b": page()})
    await run("monitoring", "broken-links")
    site.pages.update({"/a": Reply(status=500), "/b": Reply(status=500)})
    found = await run("monitoring", "broken-links")
    assert [(one.rule, one.target or one.pages) for one in found.new] == [
        ("server-error", site.at("/a")),
        ("page-failing", [site.at("/b")]),
    ]


async def test_monitoring_alone_fetches_only_pages(site):
    assert "/logo.png" not in site.paths
