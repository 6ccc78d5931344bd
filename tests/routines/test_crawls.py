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
@pytest.mark.usefixtures("crawls_in_process")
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


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.usefixtures("crawls_in_process")
def test_one_routine_tells_of_an_outage_and_the_chat_hears_of_a_block_once(app, project, site):
    one, other, watchman = (
        project.routine(name=name, checks=[check], event=on("site.down"), batchSeconds=0)
        for name, check in {"A": "broken-links", "B": "hreflang", "C": "monitoring"}.items()
    )
    site.outage = sites.Reply(status=404)
    project.emit("site.down")
    assert [each.ended(1)[0]["outcome"] for each in (one, other, watchman)] == ["quiet", "quiet", "reported"]

    site.outage = None
    assert one.run()["outcome"] == "quiet"
    assert app.all(f"{project.path}/findings") == []

    site.outage = sites.Reply(status=404)
    assert [each.run()["outcome"] for each in (other, one)] == ["reported", "quiet"]

    site.outage = sites.Reply(status=403)
    project.emit("site.down")
    ended = one.ended(4), other.ended(3), watchman.ended(2)
    assert all("could not be checked" in runs[-1]["report"] for runs in ended)
    assert sum("could not be checked" in message["text"] for message in project.chat()) == 1
