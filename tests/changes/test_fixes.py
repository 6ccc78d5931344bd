import pytest

from tests import sites
from tests.changes.reviewing import edit
from wakeful.changes.fixes import as_questions, judged, meant_among, on_its_pages
from wakeful.changes.proposals import File, Proposal
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference

SITE = "https://example.com"
TARGETS = {
    "page": f"{SITE}/fr/prizes/",
    "image": f"{SITE}/img/a.png",
    "anchor": f"{SITE}/faq/#cost",
    "outside": "https://gone.example/a",
}
BROKEN = {"check": "broken-links", "rule": "missing", "severity": "error"}
FINDINGS = [
    Finding(id=id, message=f"{url} is gone.", target=url, pages=[f"{SITE}/"], **BROKEN)
    for id, url in TARGETS.items()
]


@pytest.mark.parametrize(
    ("lines", "more", "meant"),
    [
        ("-[a](/fr/prizes/) ![](/img/a.png)\n+[a](/prices/) ![](/img/a.png)", {}, ["page"]),
        ('-<a href="../prizes">\n-<img src=a.png>', {}, ["page", "image"]),
        ("+aliases: [/prizes/]", {}, ["page"]),
        ("+## Price {#cost}", {}, ["anchor"]),
        ("-See https://gone.example/a.", {}, ["outside"]),
        ("-Our prizes, and /prizes/old\n+Our awards", {}, []),
        ("+Hello", {"files": [File(path="content/prizes.fr.md", action="created", blob="1")]}, ["page"]),
        ("-/fr/prizes/", {"fixes": ["the image /img/a.png"]}, ["image"]),
        ("-/fr/prizes/", {"fixes": ["a broken link"]}, ["page"]),
    ],
)
def test_a_change_answers_only_for_findings_that_it_names_or_touches(lines, more, meant):
    proposal = Proposal(title="Fix", base="a", commit="b", **more)

    found = meant_among(FINDINGS, proposal, f"diff --git a/a b/a\n@@ -1 +1 @@\n{lines}\n")

    assert [finding.id for finding in found] == meant


def test_only_a_crawl_that_saw_the_pages_gives_a_verdict():
    unseen = as_questions(FINDINGS)
    crawls = [
        Difference(pages=3, fixed=unseen),
        Difference(pages=3, fixed=unseen[1:], still_open=FINDINGS[:1]),
        Difference(pages=3, fixed=unseen[1:], still_open=unseen[:1]),
        Difference(pages=3),
        Difference(still_open=unseen, blocked="Let Wakeful in."),
    ]

    assert [judged(FINDINGS, found)[0] for found in crawls] == ["fixed", "not_fixed", None, None, None]


def test_an_edit_of_a_page_answers_for_that_page_alone_and_for_any_one_of_its_faults():
    pages = [f"{SITE}{path}" for path in ("/", "/fr/", "/blog/tea/", "/fr/blog/tea/", "/blog/pots/")]
    home, _, tea, french_tea, pots = pages
    tags = {"check": "meta-tags", "rule": "any", "severity": "warning"}
    bare = Finding(id="bare", message="3 pages have no description.", pages=[tea, french_tea, pots], **tags)
    card = Finding(id="card", message="5 pages have no card.", pages=pages, **tags)

    def meant(path):
        proposal = Proposal(
            title="A", base="a", commit="b", files=[File(path=path, action="updated", blob="1")]
        )
        return on_its_pages([bare, card], proposal, pages)

    assert [one.pages for one in meant("content/blog/tea.fr.md")] == [[french_tea]] * 2
    assert [one.pages for one in meant("content/blog/pots.de.md")] == [[pots]] * 2
    assert [one.pages for one in meant("content/_index.md")] == [[home]]
    assert meant("layouts/head.html") == [bare, card]

    mended = bare.model_copy(update={"pages": [french_tea, pots]})
    assert (
        judged(meant("content/blog/tea.md"), Difference(pages=5, still_open=[bare, card]))[0] == "not_fixed"
    )
    verdict, words = judged(meant("content/blog/tea.md"), Difference(pages=5, still_open=[mended, card]))
    assert verdict == "fixed" and "description" in words and "/blog/tea/" in words and "card" not in words


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_published_change_is_checked_until_it_has_fixed_its_finding(app, project, site, desk, origin):
    site.pages["/about"] = sites.page(sites.link("/prizes/"), sites.link("/other"))
    routine = project.routine(instructions="Mend links.", checks=["broken-links"])
    before = origin.head()
    change = desk.approve(desk.proposed(routine, edit("/prizes/", "/prices")))
    assert [finding["target"] for finding in change["findings"]] == [site.at("/prizes/")]

    def after_a_publish(**fields):
        project.emit("site.published", **fields)
        desk.settle()
        return desk.get(change)["verdict"]

    assert after_a_publish(commit=before) is None
    assert after_a_publish(branch="staging") is None
    assert after_a_publish(commit=origin.head()[:7]) == "not_fixed"
    assert "**Not fixed.**" in desk.last_said()

    site.pages["/about"], site.outage = sites.page(sites.link("/other")), sites.Reply(status=403)
    assert after_a_publish() == "not_fixed"
    site.outage = None
    project.emit("site.published")
    app.restart()
    desk.settle()
    assert desk.get(change)["verdict"] == "fixed"
    assert "**Fixed.**" in desk.last_said()
    assert len(routine.runs()) == 1
