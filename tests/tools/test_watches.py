from tests import sites
from tests.api import Routine, Watch
from tests.model import calls
from tests.tools.scripts import answer_approval, cards, on_sqlite
from tests.watcher.shops import PLANS, pricing

pytestmark = on_sqlite


def test_one_call_makes_a_watch_and_a_routine_that_hears_only_that_watch(app, project, site, model):
    site.pages |= {"/ours": pricing(Lite="$1", Pro="$2"), "/pricing": pricing(Lite="$300", Pro="$900")}
    other = project.watch(site.at("/ours"), PLANS, name="Ours")
    other.check()

    def add(when):
        return calls("add_watch", url=site.at("/pricing"), what="Rival's pricing page", when=when)

    [refused] = cards(project, model, add("the Gold price goes above 5"))
    assert "Gold" in refused["answer"] and "Nothing was saved" in refused["answer"]
    assert (len(app.all(f"{project.path}/watches")), app.all(f"{project.agent}/routines")) == (1, [])

    said = ["a price goes up", "a price goes up", "Lite goes above 400", "it changes", "", "it breaks"]
    first, *_ = made = cards(project, model, *map(add, said))

    assert [card["state"] for card in made] == ["done"] * 6
    [_, stored] = app.all(f"{project.path}/watches")
    watch, routines = Watch(app, stored["id"]), app.all(f"{project.agent}/routines")
    assert (stored["name"], stored["paused"], first["link"]) == ("Rival pricing", False, watch.path)
    assert first["details"]["Your words"] == "a price goes up"
    assert "Rival pricing" in first["details"]["Explanation"]
    assert "Lite price: $300" in first["details"]["Values"]
    assert [routine["event"]["rule"]["when"][0]["on"] for routine in routines[2:]] == [
        "external.changed",
        "external.broken",
    ]

    site.pages |= {"/ours": pricing(Lite="$500", Pro="$600"), "/pricing": pricing(Lite="$350", Pro="$900")}
    assert project.trace(other.check()["event"]) == {}
    [checked] = cards(project, model, calls("control_watch", watch=f"{site.host}/pricing", action="check"))
    assert checked["details"]["Result"] == "It has changed."
    app.later(seconds=1)
    rises, above, any_change = (Routine(app, routine["id"]) for routine in routines[:3])
    assert "$350" in rises.ended(1)[0]["report"] and any_change.ended(1) and above.runs() == []

    cards(project, model, calls("control_watch", watch="rival", action="pause"))
    assert watch.get()["paused"]
    cards(project, model, calls("delete_watch", watch=watch.id))
    answer_approval(project, "approve")
    assert [one["name"] for one in app.all(f"{project.path}/watches")] == ["Ours"]


def test_a_chat_with_outside_text_cannot_list_a_host_by_watching_it(app, project, site, model):
    app.restart({"allow_private": "127.0.0.1"})
    with sites.serve({"/": pricing(Lite="$3", Pro="$9")}) as other:
        site.pages["/away"] = sites.redirect(other.url)
        _, redirected = cards(
            project,
            model,
            calls("read", what="watches"),
            calls("add_watch", url="/away"),
            calls("add_watch", url=other.url),
        )
        assert "redirects to another site" in redirected["answer"] and other.requests == []

        assert other.host in answer_approval(project, "approve")["reason"]
        assert [watch["spec"]["url"] for watch in app.all(f"{project.path}/watches")] == [other.url]
