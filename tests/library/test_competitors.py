"""What the watches saw, told once."""

from tests.watcher.shops import PLANS, feed, pricing, prose


def test_it_tells_what_the_watches_saw_since_its_last_run(app, site):
    project = app.project()
    routine = project.routine(checks=["competitors"])
    assert routine.run()["outcome"] == "quiet"
    assert [need["title"] for need in project.needs()] == ["Watch a competitor"]
    app.patch(f"{project.agent}/routines", paused=True)
    assert project.needs() == []
    routine.run()

    site.pages |= {
        "/plans": pricing(Pro="$10", Max="$50"),
        "/feed": feed("one"),
        "/us": prose("We sell rope."),
    }
    plans = project.watch(f"{site.url}plans", PLANS, name="Plans")
    blog, about = project.watch(f"{site.url}feed", name="Blog"), project.watch(f"{site.url}us", name="About")
    assert project.needs() == []
    for watch, path, pages in [
        (plans, "/plans", [pricing(Pro="$11", Max="$60"), pricing(Pro="$12", Max="$50")]),
        (blog, "/feed", [feed("two", "one")]),
        (about, "/us", [prose("We sell rope.", "And now anchors too.")]),
    ]:
        watch.check()
        for site.pages[path] in pages:
            watch.check()
    asked = len(site.requests)

    found = routine.run()["findings"]

    told = {one["message"]: one["evidence"] for one in found["new"]}
    assert told.keys() == {"Plans: 1 value changed.", "Blog: 1 new post or page.", "About: the text changed."}
    assert told["Plans: 1 value changed."].endswith("$10 → $12")
    assert "https://rival.example/two" in told["Blog: 1 new post or page."]
    assert "anchors" in told["About: the text changed."] and len(found["excerpts"]) == 3
    assert routine.run()["outcome"] == "quiet" and len(site.requests) == asked
    app.later(days=8)
    assert project.routine(checks=["competitors"]).run()["outcome"] == "quiet"
