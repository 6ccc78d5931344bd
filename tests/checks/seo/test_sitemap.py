import gzip
from datetime import UTC, datetime

import pytest

from tests.checks.seo.small_sites import LIVE, NOINDEX, canonical, good, home, publish, rules, text, urlset
from tests.sites import Reply, link, page, redirect
from wakeful.checks.seo.sitemap_dates import date_faults
from wakeful.checks.seo.sitemap_files import file_faults
from wakeful.fetch.responses import Response

pytestmark = pytest.mark.anyio
MAP, ROBOTS = "/sitemap.xml", "/robots.txt"
GONE = Reply(status=404)
BOTH = urlset("@/", "@/a")


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return text(f'<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</sitemapindex>')


CASES = [
    ("", {}),
    ("no-sitemap", {ROBOTS: GONE, MAP: page("Any address gives a page")}),
    ("not-declared", {ROBOTS: GONE}),
    ("unreadable", {MAP: GONE}),
    ("", {MAP: Reply(status=403)}),
    ("unreadable", {MAP: index("@/one.xml", "@/two.xml"), "/one.xml": urlset("@/")}),
    ("", {MAP: index("@/one.xml", "@/two.txt"), "/one.xml": urlset("@/"), "/two.txt": text("@/a\n")}),
    ("nested-index", {MAP: index("@/one.xml"), "/one.xml": index("@/two.xml"), "/two.xml": BOTH}),
    ("invalid", {MAP: page("A page")}),
    ("invalid", {MAP: text(urlset("@/").body.removesuffix("</urlset>"))}),
    ("invalid", {MAP: text(BOTH.body.replace("0.9", "9"))}),
    ("invalid", {MAP: urlset("@/", "/a")}),
    ("", {MAP: text(f"\n {BOTH.body}")}),
    ("invalid", {MAP: Reply(b"\x1f\x8b damaged", type="application/gzip")}),
    ("invalid", {MAP: urlset("@/", ("@/a", "<priority>1.1</priority>"))}),
    ("invalid", {MAP: urlset("@/", ("@/a", "<changefreq>often</changefreq>"))}),
    ("", {MAP: urlset(("@/", "<priority>1.00</priority>"), ("@/a", "<priority> .5</priority>"))}),
    ("", {MAP: urlset("@/", ("@/a", "<changefreq>Daily</changefreq>"))}),
    ("empty", {MAP: urlset()}),
    ("lists-broken", {"/a": GONE}),
    ("lists-redirect", {"/a": redirect("/b"), "/b": good("/b")}),
    ("lists-noindex", {"/a": page(head=NOINDEX)}),
    ("lists-non-canonical", {"/a": good("/b"), "/b": good("/b")}),
    ("lists-blocked", {ROBOTS: text("User-agent: *\nDisallow: /a\nSitemap: @/sitemap.xml")}),
    ("lists-other-origin", {MAP: urlset("@/", f"{LIVE}/a")}),
    ("", {MAP: urlset(f"{LIVE}/", f"{LIVE}/a"), ROBOTS: text(f"Sitemap: {LIVE}/sitemap.xml")}),
    (
        "lists-broken",
        {
            MAP: urlset(f"{LIVE}/", f"{LIVE}/gone"),
            "/": page(link("/"), head=canonical(f"{LIVE}/")),
        },
    ),
    ("lists-twice", {MAP: urlset("@/", "@/a", "@/a")}),
    ("unlisted", {MAP: urlset("@/")}),
    ("", {MAP: urlset("@/"), "/a": page(head=NOINDEX)}),
    ("", {MAP: urlset("@/"), "/a": good("/")}),
    ("", {"/": home("/a", "/a?sort=up"), "/a?sort=up": page("Sorted")}),
    ("date-invalid", {MAP: urlset("@/", ("@/a", "<lastmod>03/04/2020</lastmod>"))}),
]


@pytest.fixture(autouse=True)
def two_pages(site):
    publish(site, {"/": home("/a"), "/a": good("/a"), MAP: BOTH, ROBOTS: text("Sitemap: @/sitemap.xml")})


@pytest.mark.parametrize(("expected", "pages"), CASES)
async def test_each_fault_and_its_near_miss(site, run, expected, pages):
    publish(site, pages)
    assert rules((await run("sitemap", external=False)).new) == expected


async def test_a_sitemap_that_is_out_of_reach_mends_nothing(site, run):
    publish(site, {MAP: urlset("@/")})
    await run("sitemap")
    site.pages[MAP] = Reply(status=503)
    again = await run("sitemap")
    assert (again.changed, rules(again.unverified)) == (False, "unverified-sitemap")


async def test_a_folder_answers_for_its_own_entries_and_its_findings_close(site, run):
    publish(site, {"/docs/": good("/docs/"), MAP: urlset("@/docs/", "@/gone", "elsewhere")})
    assert rules((await run("sitemap", at="/docs/")).new) == "invalid"
    publish(site, {MAP: urlset("@/docs/", "@/gone")})
    assert rules((await run("sitemap", at="/docs/")).fixed) == "invalid"


@pytest.mark.parametrize(("count", "expected"), [(50_000, []), (50_001, ["too-large"])])
def test_a_sitemap_holds_50_000_entries(count, expected):
    response = Response(LIVE, 200, {}, gzip.compress(b"https://example.com/\n" * count), 0)
    assert [rule for rule, _ in file_faults(response)] == expected


@pytest.mark.parametrize(
    ("expected", "dates"),
    [
        (set(), ["2024", "2024-02", "2024-02-29", "2024-03-01T10:00Z", "2025-06-02T01:00:00.5+14:00"]),
        ({"date-invalid"}, ["2023-02-29", "2024-03-01 10:00", "20240301"]),
        ({"date-impossible"}, ["2025-07-01", "1970-01-01", "0001-01-01T00:00+14:00"]),
        ({"dates-alike"}, ["2025-01-01"] * 10),
        ({"dates-alike"}, ["2025-06-01T11:59:58Z"] * 3),
        (set(), ["2025-06-01"] * 5),
    ],
)
def test_dates_must_be_believable(expected, dates):
    faults = list(date_faults(dict(enumerate(dates)), datetime(2025, 6, 1, 12, tzinfo=UTC)))
    assert {rule for rule, *_ in faults} == expected
    assert len(faults) == (len(dates) if expected else 0)
