import pytest

from tests.sites import link
from wakeful.checks.content.drafts import Known, faults_of
from wakeful.checks.search.figures import Figures, Row

pytestmark = pytest.mark.anyio
SENTENCES = [
    "We rest it in a banneton basket overnight.",
    "Any banneton basket works.",
    "Buy one banneton basket.",
]
KNOWN = Known(
    origins=["https://example.com"],
    pages={"/": "", "/rye/": "Baking rye bread", "/café": ""},
    folder="/",
    told=[],
)


async def test_a_code_is_no_topic_and_translations_name_a_topic_once(publish, run):
    dead = link("/gone", "[d02e14]")
    publish(
        {
            f"/{code}/rye": ("Rye", f"<p>{said}</p>{dead}")
            for code, said in zip(("en", "fr", "de"), SENTENCES, strict=True)
        }
    )
    assert (await run("seo-writing")).new == []


async def test_a_query_that_no_page_is_about_is_a_topic_with_pages_to_link_to(publish, run):
    publish({"/rye": ("Baking rye bread", ""), "/spelt": ("Spelt flour", "")})
    open_queries = ("spelt rolls", "easy spelt roll", "how to bake rye breads", "crumb co jobs")
    rows = [Row(query, None, 1, 500 - n, 18) for n, query in enumerate(open_queries)]
    figures = Figures([*rows, Row("rare thing", None, 0, 9, 30), Row("pumpernickel", None, 90, 500, 1.5)])
    assert not (await run("seo-writing", search=figures, max_pages=2)).new
    found = await run("seo-writing", search=figures)
    [topic], [brief] = found.new, found.excerpts
    assert topic.message == 'People search for "spelt rolls", and no page is about it.'
    assert '"easy spelt roll" (1 click, 499 impressions, position 18.0)' in topic.evidence
    assert "Pages to link to:\n- /spelt Spelt flour" in brief.text
    assert not (await run("seo-writing", search=figures)).excerpts


@pytest.mark.parametrize(
    ("texts", "title", "topic"),
    [
        (SENTENCES, "Tools", "banneton basket"),
        (SENTENCES, "Banneton baskets", None),
        (SENTENCES[:2], "Tools", None),
        (SENTENCES[:1] * 3, "Tools", None),
        ([f"Last updated on day {n}." for n in range(3)], "Tools", None),
        ([link("/gone", "Oven steam")] * 2, "Tools", "oven steam"),
        ([link("/gone", "Oven steam")] * 2, "Steam in the oven", None),
        ([link("/gone", "Click here"), link("/gone.pdf", "Oven steam")] * 2, "Tools", None),
    ],
)
async def test_without_figures_a_topic_is_what_the_site_keeps_naming(publish, run, texts, title, topic):
    publish({"/tools": (title, ""), **{f"/{n}": (f"Loaf {n}", text) for n, text in enumerate(texts)}})
    expected = [f'The site keeps naming "{topic}", and no page is about it.'] if topic else []
    assert [one.message for one in (await run("seo-writing")).new] == expected


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("See [rye](/rie/).", "The link to /rie/ leads to no page of the site. The nearest is /rye/."),
        ('<A HREF="https://example.com/gone">', "https://example.com/gone"),
        ("[1]: ../gone.md", "../gone.md"),
        ("---\ntitle: 'How to bake rye bread'\n---", 'It overlaps with /rye/, "Baking rye bread".'),
        ("<h1>Bake rye breads</h1>", "overlaps"),
        ("# Storing rye bread\n[a](/rye#x) [b](../rye/index.html) [c](/caf%C3%A9) [d](/) [e](#top)", None),
        (
            "[a](https://other.example/x) ![b](/new.png) [c](/spelt/) [d](/rolls/) `[e](/gone)`",
            None,
        ),
    ],
)
def test_a_draft_is_checked_for_links_and_overlap(text, fault):
    faults = faults_of("content/spelt.md", text, KNOWN, ["content/rolls/index.md"])
    assert [fault in one for one in faults] == ([True] if fault else [])


def test_no_link_is_called_dead_after_a_capped_crawl_or_in_a_file_that_is_no_page():
    assert not faults_of("a.md", "[a](/gone)", KNOWN.model_copy(update={"folder": None}))
    assert not faults_of("a.json", "[a](/gone)", KNOWN)
