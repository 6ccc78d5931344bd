import pytest

from tests import sites
from tests.api import on


def test_routines_that_wake_together_share_one_crawl_and_keep_their_own_findings(app, project, site):
    app.patch(project.path, parallelRuns=2)
    links = [
        project.routine(checks=["broken-links"], event=on("site.published"), batchSeconds=0) for _ in "abc"
    ]
    watch = project.routine(checks=["monitoring"], event=on("site.published"), batchSeconds=0)
    del site.pages["/prices"]
    links[0].run()
    site.requests.clear()

    project.emit("site.published")

    outcomes = [routine.ended(2 if routine is links[0] else 1)[-1]["outcome"] for routine in (*links, watch)]
    assert outcomes == ["quiet", "reported", "reported", "quiet"]
    assert site.paths.count("/about") == 1


@pytest.mark.parametrize("database_url", [None])
def test_after_a_publish_only_changed_pages_have_their_outside_links_tried(app, site):
    with sites.serve({"/old": "Here", "/new": "Here"}) as other:
        app.restart({"allow_private": f"{site.host},{other.host}"})
        project = app.project(siteUrl=site.url)
        site.pages["/about"] = sites.page(sites.link(other.at("/old")), sites.link("/prices#cheap"))
        site.pages["/prices"] = sites.page("<p id=cheap>Cheap</p>")
        routine = project.routine(checks=["broken-links"], event=on("site.published"), batchSeconds=0)
        assert routine.run()["outcome"] == "quiet"
        other.requests.clear()

        site.pages["/prices"] = sites.page(sites.link(other.at("/new")))
        project.emit("site.published")
        report = routine.ended(2)[-1]["report"]

        assert set(other.paths) == {"/new"}
    assert "Checked 3 pages (1 new or changed)" in report
    assert "has no anchor #cheap" in report
