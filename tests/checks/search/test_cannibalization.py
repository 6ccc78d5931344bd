import pytest

from tests.sites import redirect
from wakeful.checks.search.figures import Figures, Row
from wakeful.checks.search.overlap import overlapping

pytestmark = pytest.mark.anyio
FEED = "Feed a sourdough starter daily with flour and warm water, cover the jar loosely, and discard half."
KEEP = "A sourdough starter needs flour and water daily. Discard half, stir the jar well, and keep it warm."
OTHER = "Our shop opens early, sells coffee, hires drivers, caters weddings, and ships parcels abroad weekly."


def pair(path, impressions=300, position=8, query="sourdough starter"):
    return Row(query, f"https://www.example.com{path}", 3, impressions, position)


@pytest.mark.parametrize(
    ("rows", "is_shared"),
    [
        ([pair("/a"), pair("/b"), pair("/a", query="levain"), pair("/b", query="levain")], True),
        ([pair("/a"), pair("/b", 30)], False),
        ([pair("/a"), pair("/b", position=80)], False),
        ([pair("/a", position=1), pair("/b", position=1.2)], False),
        ([pair("/a"), pair("/a#feeding")], False),
        ([pair("/a"), pair("/fr/a")], False),
        ([pair("/a"), pair("/old"), pair("/gone")], False),
        ([pair("/a", query="crumb co hours"), pair("/b", query="crumb co hours")], False),
    ],
)
async def test_pages_that_really_share_a_query(site, publish, run, rows, is_shared):
    publish({path: (path, "") for path in ("/a", "/b", "/fr/a", "/old", "/gone")})
    site.pages["/old"] = redirect("/a")
    del site.pages["/gone"]
    found = (await run("cannibalization", search=Figures(rows))).new
    expected = [("shared-query", [site.at("/a"), site.at("/b")])]
    assert [(one.rule, one.pages) for one in found] == (expected if is_shared else [])


@pytest.mark.parametrize(
    ("path", "title", "text", "overlaps"),
    [
        ("/b", "Feeding your sourdough starters: a complete guide", KEEP, True),
        ("/b", "Feeding your sourdough starter", OTHER, False),
        ("/b", "Feed a sourdough starter", f"We feed a sourdough starter. {f'{OTHER} ' * 4}", True),
        ("/b", "Feed a sourdough starter, part 2", KEEP, False),
        ("/b", "Feed a rye sourdough starter", f"{KEEP} Rye is quick, so rye suits.", False),
        ("/b", "Opening hours", KEEP, False),
        ("/en-gb/a", "Feed a sourdough starter", KEEP, False),
    ],
)
async def test_without_pairs_it_is_called_overlap(publish, run, path, title, text, overlaps):
    publish({"/a": ("How to feed a sourdough starter", FEED), path: (title, text)})
    found = (await run("cannibalization", search=Figures([Row("rye", None, 1, 9, 3)]))).new
    assert [one.rule for one in found] == ["overlap"] * overlaps
    assert not any("cannibal" in f"{one.message} {one.fix} {one.evidence}".lower() for one in found)


@pytest.mark.parametrize(("folder", "overlaps"), [("/{}.html", 0), ("/{}/notes", 1)])
async def test_the_entries_of_a_reference_do_not_overlap(publish, run, folder, overlaps):
    publish({folder.format(name): (name, FEED) for name in ("oven-steam-tray", "oven-steam-timer")})
    assert len((await run("cannibalization")).new) == overlaps


async def test_many_groups_are_few_findings_and_one_that_is_outranked_is_not_fixed(run, publish):
    def rows(count):
        return Figures([pair(f"/{side}{n}", 100 + n, query=f"q{n}") for n in range(count) for side in "ab"])

    publish({})
    assert len((await run("cannibalization", search=rows(12))).new) == 9
    publish({f"/{side}{n}": ("", "") for n in range(30) for side in "ab"})
    assert not (await run("cannibalization", search=rows(30))).fixed


def test_thousands_of_like_pages_are_one_group_and_each_is_read_once():
    read = []
    topics = dict.fromkeys(
        [f"https://example.com/{n}" for n in range(2000)], frozenset({"sourdough", "starter"})
    )
    [group] = overlapping(topics, lambda url: read.append(url) or FEED)
    assert len(group) == len(read) == 2000
