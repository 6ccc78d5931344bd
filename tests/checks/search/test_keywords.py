import pytest

from wakeful.checks.search.figures import Figures, Row

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def bakery(publish):
    publish({"/rye": ("How to bake rye bread", "Rye bread is dense."), "/ja": ("天然酵母のパン", "")})


def query(clicks, impressions=100, position=1.0, words="rye bread"):
    return Row(words, None, clicks, impressions, position)


FULL_EXPORT = [query(30, words=f"q{n}") for n in range(1000)]


@pytest.mark.parametrize(
    ("now", "before", "rules"),
    [
        ([query(90)], [query(30)], ["winner"]),
        ([query(30)], [query(90)], ["loser"]),
        ([query(30, words="other")], [query(90), query(30, words="other")], ["loser"]),
        (FULL_EXPORT, [query(40), *FULL_EXPORT[1:]], []),
        ([query(30)], [query(45)], []),
        ([query(9000, 20_000)], [query(10_000, 20_000)], []),
        ([query(90)], [], []),
        ([query(4, position=5)], [], ["within-reach"]),
        ([query(0, position=20)], [], ["within-reach"]),
        ([query(0, position=20.1), query(5, position=4.9, words="a"), query(0, 9, 8, "b")], [], []),
        ([query(5, 2000, 2)], [], ["low-click-rate"]),
        ([query(150, 2000, 2), query(0, 30, 2, "few"), query(5, 2000, 2, "crumbco bread")], [], []),
        ([Row(None, "https://example.com/rye", 30, 900, 8)], [], ["within-reach"]),
    ],
)
async def test_each_rule_and_its_near_misses(run, now, before, rules):
    assert [one.rule for one in (await run("keywords", search=Figures(now, before))).new] == rules


async def test_a_move_is_told_once_and_again_only_if_it_goes_on(site, run):
    def figures(clicks):
        now, before = ([Row("rye bread", "https://example.com/rye#top", n, 500, 1)] for n in (clicks, 400))
        return Figures(now, before)

    [loser] = (await run("keywords", search=figures(200))).new
    assert (loser.evidence, loser.pages) == ('"rye bread" from 400 clicks to 200', [site.at("/rye")])
    for clicks in (200, 190):
        assert not (await run("keywords", search=figures(clicks))).changed
    assert [one.rule for one in (await run("keywords", search=figures(90))).new] == ["loser"]


async def test_without_figures_it_gives_terms_and_no_volume(site, run):
    [terms] = (await run("keywords")).new
    assert terms.details == {site.at("/rye"): '"bake rye bread"', site.at("/ja"): '"天然酵母", "パン"'}
    assert "Connect Search Console" in terms.fix


async def test_a_failure_is_said_and_fixes_nothing(run):
    names = ("keywords", "cannibalization", "seo-writing")
    found = await run(*names, search=Figures([query(4, position=8, words="spelt rolls")]))
    failed = await run(*names, search=Figures((), trouble="Google answered 503."))
    assert (failed.changed, failed.still_open) == (False, found.new)
    assert [one.evidence for one in failed.unverified] == 3 * ["Google answered 503."]
