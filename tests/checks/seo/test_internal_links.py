import pytest

from tests.sites import Reply, link, page, redirect
from wakeful.checks.seo.link_graph import link_scores

pytestmark = pytest.mark.anyio
HOME = link("/", "Home")
NOINDEX = '<meta name="robots" content="noindex">'
GUIDE = page(HOME, title="Sourdough starter guide | Bakery")
SENTENCE = "Before you bake, read the sourdough starter guide."


def listing(site, *paths):
    site.pages["/sitemap.xml"] = Reply("\n".join(map(site.at, paths)), type="text/plain")


async def found(run, **options):
    return {finding.rule: finding for finding in (await run("internal-links", **options)).new}


@pytest.mark.parametrize(
    ("rule", "fault", "near_miss"),
    [
        ("dead-end", page(link("#top"), link("https://example.com/")), page(link("/missing"))),
        (
            "vague-anchor",
            page(link("/", "Read\n more »")),
            page('<a href=/ aria-label="Our bakery">More</a>'),
        ),
        ("vague-anchor", page(HOME, link("/", "こちら")), page(link("/", "<code>more</code>"))),
        (
            "nofollow",
            page('<a href=/ rel="NoFollow">Home</a>'),
            page(HOME, "<a href=/in rel=nofollow>In</a>"),
        ),
        ("nofollow-page", page(HOME, head="<meta name=robots content=nofollow>"), page(HOME, head=NOINDEX)),
        ("unlinked-mention", page(HOME, f"<p>{SENTENCE}"), page(link("/guide"), f"<p>{SENTENCE}")),
    ],
)
async def test_a_fault_is_found_and_its_near_miss_is_not(site, run, rule, fault, near_miss):
    site.pages.update({"/bad": fault, "/good": near_miss, "/guide": GUIDE, "/in": page(head=NOINDEX)})
    site.pages["/"] = page(*map(link, site.pages))
    [finding] = (await found(run)).values()
    assert (finding.rule, finding.pages) == (rule, [site.at("/bad")])
    if rule == "unlinked-mention":
        assert (finding.evidence, finding.target) == (f'"{SENTENCE}"', site.at("/guide"))


async def test_an_orphan_is_in_the_sitemap_or_was_known_and_no_link_leads_there(site, run):
    site.pages.update({path: page(HOME) for path in ("/moved", "/known", "/child")})
    site.pages.update({"/": page(link("/old"), link("/known")), "/old": redirect("/moved")})
    site.pages.update({"/lone": page(link("/lone"), link("/child")), "/ad": page(head=NOINDEX)})
    site.pages.update({"/x": page(link("/y")), "/y": page(link("/x"))})
    listing(site, "/moved", "/lone", "/ad", "/x")
    assert {rule: finding.pages for rule, finding in (await found(run)).items()} == {
        "orphan": [site.at("/lone")],
        "cut-off": [site.at("/x"), site.at("/y")],
    }
    site.pages["/"] = page(link("/old"))
    assert (await found(run))["orphan"].pages == [site.at("/known")]


async def test_depth_and_orphans_need_the_whole_site(site, run):
    site.pages.update({"/": page(link("/1")), "/lone": page(HOME), "/4": page(HOME)})
    site.pages.update({f"/{n}": page(link(f"/{n + 1}")) for n in (1, 2, 3)})
    listing(site, "/lone")
    assert not await found(run, max_pages=4)
    deep = (await found(run))["deep"]
    assert (deep.pages, deep.evidence) == ([site.at("/4")], "takes 4 clicks")


async def test_scores_are_told_once_and_name_an_important_page_with_a_weak_one(site, run):
    menu = [HOME, link("/contact"), *(link(f"/{n}") for n in range(6))]
    site.pages.update({path: page(*menu) for path in ["/", "/contact", *(f"/{n}" for n in range(6))]})
    site.pages.update({"/5": page(*menu, link("/pricing"), link("/note"))})
    site.pages.update({"/pricing": page(HOME), "/note": page(HOME)})
    findings = await found(run)
    assert findings["weak-page"].pages == [site.at("/pricing")]
    assert findings["link-score"].details[site.url] == "scores 100, with links from 9 pages"
    assert not (await run("internal-links")).changed


def test_a_link_from_a_strong_page_counts_for_more():
    outbound = [[1], [0], [0], [0, 4], []]
    inbound = [[1, 2, 3], [0], [], [], [3]]
    hub, favourite, unlinked, _, other = link_scores(inbound, outbound)
    assert 100 == hub > favourite > other > unlinked == 0


async def test_a_page_that_fails_once_makes_no_orphans(site, run):
    site.pages.update({"/": page(link("/list")), "/list": page(link("/post")), "/post": page(HOME)})
    await found(run)
    site.pages["/list"] = Reply(status=503)
    assert not await found(run)
    assert list(await found(run)) == ["orphan"]
