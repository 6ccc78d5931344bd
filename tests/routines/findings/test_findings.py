import csv
import io

import pytest

from tests.model import Refusal, calls, reports
from tests.sites import Reply, link, page

pytestmark = pytest.mark.usefixtures("crawls_in_process")


def coverage(project):
    return next(one for one in project.api.all(f"{project.path}/coverage") if one["check"] == "broken-links")


def test_findings_are_listed_once_dismissed_for_good_and_counted_over_time(app, project, site):
    path = f"{project.path}/findings"
    site.pages["/"] = page(link("/about"), link("/gone"), link("/lost"))
    site.pages["/about"] = page(link("/gone"))
    first, second = (project.routine(checks=["broken-links"]) for _ in "ab")
    assert coverage(project)["checkedAt"] is None
    first.run()
    app.now = app.now.replace(hour=13)
    receipt = first.run()["findings"]
    assert [(one["pages"], one["morePages"]) for one in receipt["stillOpen"]] == [([], 2), ([], 1)]

    gone, lost = app.get(path)["items"]
    assert (gone["target"], gone["pageCount"], gone["since"][11:13]) == (site.at("/gone"), 2, "12")
    pages = app.get(f"{path}/{gone['id']}/pages?limit=1&cursor=1")
    assert ([one["url"] for one in pages["items"]], pages["next"]) == ([site.at("/about")], None)
    assert app.all(f"{path}?text=LOST&severity=error&check=broken-links") == [lost]
    assert app.all(f"{path}?severity=advice") == []
    assert "Did you mean" in app.call("GET", f"{path}?check=brokenlinks", status=422)["detail"]
    rows = list(csv.DictReader(io.StringIO(app.http.get(f"{path}.csv").content.decode("utf-8-sig"))))
    assert [(row["Target"], row["Pages"]) for row in rows] == [(gone["target"], "2"), (lost["target"], "1")]

    for one in (gone, lost):
        assert app.call("PUT", f"{path}/{one['id']}/dismissal")["state"] == "dismissed"
    assert (second.run()["outcome"], app.all(path)) == ("quiet", [])
    app.call("DELETE", f"{path}/{gone['id']}/dismissal", status=204)
    assert [one["routineIds"] for one in app.all(path)] == [[first.id, second.id]]

    site.pages |= {"/gone": page(), "/lost": page()}
    assert [one["id"] for one in second.run()["findings"]["fixed"]] == [gone["id"]]
    assert (app.all(path), len(app.all(f"{path}?state=dismissed"))) == ([], 1)
    assert [tally["error"] for tally in app.all(f"{path}-trend")] == [2, 1, 0, 1, 0]
    covered = coverage(project)
    assert (covered["routineId"], covered["pages"]) == (second.id, 4)
    app.call("PUT", f"{app.project().path}/findings/{lost['id']}/dismissal", status=404)


@pytest.mark.parametrize("database_url", [None])
def test_only_a_completed_run_counts_and_a_model_hears_nothing_of_the_dismissed(app, project, site, model):
    path = f"{project.path}/findings"
    site.pages["/"] = page(link("/about"), link("/gone"))
    routine = project.routine(checks=["broken-links"], instructions="Tell me.")
    model.will(Refusal(400))
    assert (routine.run()["state"], app.all(path)) == ("failed", [])
    model.will(reports("Told."))
    routine.run()
    [gone] = app.all(path)
    app.call("PUT", f"{path}/{gone['id']}/dismissal")

    site.outage = Reply(status=500)
    model.will(calls("read", what="findings"), reports("Down."))
    routine.run()
    assert "There are none." in model.requests[-1].tool_answers[0]
    assert "/gone" not in model.requests[-1].text
    [outage] = app.all(path)
    app.call("PUT", f"{path}/{outage['id']}/dismissal", status=409)
    assert coverage(project)["trouble"] == outage["message"]

    app.patch(project.path, siteUrl=site.at("/other/"))
    assert app.all(path) == []
