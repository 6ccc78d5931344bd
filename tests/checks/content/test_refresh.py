import json
from datetime import UTC, datetime

import pytest

from tests import sites
from tests.sites import Reply, link
from wakeful.checks.search.figures import Figures, Row

pytestmark = pytest.mark.anyio
YEAR = datetime.now(UTC).year
PAST, NEXT = YEAR - 3, YEAR + 1


def page(*body, **parts):
    """With a link, since a short page with a script and none is taken for a shell, and rendered."""
    return sites.page(link("/"), *body, **parts)


def markup(kind, **fields):
    data = {"@context": "https://schema.org", "@graph": [{"@type": kind, **fields}]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


CASES = {
    "stale-page": (
        [
            page("Text", head=markup("Article", datePublished=f"{PAST}-01-05")),
            page("Text", head=f'<meta property="article:modified_time" content="{PAST}-01-05T10:00Z">'),
            page(f'<time datetime="{PAST}-01-05">Then</time>'),
            page(f"<p>Last updated: January 5, {PAST}</p>"),
        ],
        [
            page("Text", head=markup("Article", datePublished=f"{PAST}-01-05", dateModified=f"{YEAR}-01-01")),
            Reply(page("Text"), headers={"Last-Modified": f"Mon, 05 Jan {PAST} 10:00:00 GMT"}),
            page(f'Text<footer>Built <time datetime="{PAST}-01-05">{PAST}</time></footer>'),
            page(f'<time datetime="{PAST}-01-05">Then</time>', title="Release notes"),
            page("Text", head=markup("Review", datePublished=f"{PAST}-01-05")),
        ],
    ),
    "past-year": (
        [
            page(title=f"Best kettles in {PAST}"),
            page(f"<h1>The {PAST} guide to bread</h1>"),
            page(title=f"Die besten Brote {PAST}"),
            page(title=f"Top 10 kettles {PAST}"),
            page(f"<p>Our shop is coming in spring {PAST}.</p>"),
        ],
        [
            page(title=f"Best kettles in {YEAR}"),
            page(title=f"Best kettles {PAST}-{YEAR}"),
            page(title=f"The best books of {PAST}"),
            page(title=f"How to use Office {PAST}"),
            page(f"<p>New for {PAST}: rye.</p>", title="Changelog"),
            page(f"<p>We opened in {PAST}. © {PAST}</p>", title=f"Best bread since {PAST}"),
        ],
    ),
    "dated-fact": (
        [
            page(f"<p>As of May {PAST}, a loaf costs $4.</p>"),
            page(f"<p>Here are the best loaves for {PAST}.</p>"),
        ],
        [page(f"<p>As of {YEAR - 1}, a loaf costs $4.</p>"), page(f"<p>As of {PAST}, we had two shops.</p>")],
    ),
    "old-copyright": (
        [page(f"<footer>© 2010-{PAST} Bakery</footer>"), page(f"<p>Copyright {PAST} Bakery</p>")],
        [
            page(f"<footer>© {PAST}-{YEAR - 1} Bakery</footer>"),
            page(f"<footer>© {PAST}-present</footer>"),
            page(f"<footer>© <b>{PAST}</b></footer><script>year = new Date().getFullYear()</script>"),
        ],
    ),
    "expired-offer": (
        [
            page(f"<p>This offer ends March 31, {PAST}.</p>"),
            page(f"<p>20% off all bread! Valid until {PAST}-03-31.</p>"),
            page("<p itemscope itemtype=https://schema.org/Offer>", f"<i itemprop=validThrough>{PAST}-03-31"),
            page(f"<p>Angebot nur bis 31.03.{PAST}</p>"),
            page(head=markup("Product", offers={"@type": "Offer", "priceValidUntil": f"{PAST}-03-31"})),
        ],
        [
            page(f"<p>This offer ends March 31, {NEXT}.</p>"),
            page(f"<p>The sale ran until 31 March {PAST}.</p>"),
            page(f"<p>She led the bakery until 31 March {PAST}.</p>"),
            page(head=markup("Offer", priceValidUntil=f"{NEXT}-03-31")),
        ],
    ),
}


def publish(site, pages):
    site.pages.update({**pages, "/": page(*map(link, pages))})


@pytest.mark.parametrize("rule", CASES)
async def test_each_fault_is_found_and_no_near_miss(site, run, rule):
    faults, near_misses = CASES[rule]
    publish(site, {f"/{place:02}": html for place, html in enumerate(faults + near_misses)})
    [finding] = (await run("refresh")).new
    assert (finding.rule, finding.pages) == (rule, [site.at(f"/{n:02}") for n in range(len(faults))])


async def test_new_text_makes_a_page_fresh_and_a_new_date_does_not(site, run):
    publish(site, {"/a": page("Text", head=markup("Article", dateModified=f"{PAST}-01-05"))})
    [stale] = (await run("refresh")).new
    site.pages["/a"] = page("Text", head=markup("Article", dateModified=f"{YEAR}-01-01"))
    assert (await run("refresh")).still_open == [stale]
    site.pages["/a"] = page("Other text", head=markup("Article", dateModified=f"{PAST}-01-05"))
    assert (await run("refresh")).fixed == [stale]


async def test_a_dead_source_is_one_in_the_text_that_is_known_to_be_gone(site, other, run):
    other.pages["/guarded"] = Reply(status=403)
    cited = [link(other.at(path)) for path in ("/", "/gone", "/guarded")]
    publish(site, {"/a": page(*cited, link("/inside"), f"<footer>{link(other.at('/social'))}</footer>")})
    found = await run("refresh")
    assert [(finding.rule, finding.target) for finding in found.new] == [("dead-source", other.at("/gone"))]
    assert [finding.rule for finding in found.unverified] == ["unverified-source"]
    unchecked = await run("refresh", external=False)
    assert (unchecked.changed, unchecked.unverified) == (False, [])


async def test_a_sitemap_dates_a_page_and_a_cited_page_of_the_site_can_be_gone(site, run):
    publish(
        site,
        {"/a": page(f"<p>According to {link('/survey', 'our survey')}, {link('/rye', 'rye')} wins.</p>")},
    )
    entry = f"<url><loc>{site.at('/a')}</loc><lastmod>{PAST}-01-05</lastmod></url>"
    site.pages["/sitemap.xml"] = Reply(f"<urlset>{entry}</urlset>", type="text/xml")
    assert {(one.rule, one.target) for one in (await run("refresh")).new} == {
        ("stale-page", None),
        ("dead-source", site.at("/survey")),
    }


async def test_clicks_fall_only_beyond_the_noise(site, run):
    clicks = {"/fell": (200, 90), "/dipped": (200, 170), "/small": (10, 1)}
    publish(site, dict.fromkeys(clicks, page("Text")))
    before, now = (
        [Row(None, f"https://live.example{path}", both[n], 999, 3) for path, both in clicks.items()]
        for n in (0, 1)
    )
    figures = Figures(now, [*before, Row("bread", "https://live.example/dipped", 150, 999, 3)])
    [finding] = (await run("refresh", search=figures)).new
    assert (finding.pages, finding.evidence) == ([site.at("/fell")], "went from 200 clicks to 90")
    assert not (await run("refresh")).changed
