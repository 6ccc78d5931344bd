"""From a change on another site to the chat."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from tests.api import eventually, on
from tests.model import calls, reports, says
from tests.servers import Process
from tests.sites import Reply, in_turn, page
from tests.watcher.shops import PLANS, feed, pricing, prose, redesigned
from wakeful.store.tables import pages, readings
from wakeful.store.transactions import Reader
from wakeful.watcher import history


def count(app, table):
    return app.portal.call(app.services.db.read, Reader.scalar, sa.select(sa.func.count()).select_from(table))


def texts(project, count):
    chat = eventually(lambda: len(chat := project.chat()) >= count and chat)
    return [message["text"] for message in chat]


def test_a_price_change_is_told_once_and_so_is_one_that_comes_with_a_redesign(app, project, site):
    site.pages["/pricing"] = pricing(Lite="$300 / mo", Pro="$900 / mo")
    agent_id = project.agent.removeprefix("/agents/")
    watch = project.watch(site.at("/pricing"), PLANS, paused=False, agentId=agent_id, everyMinutes=60)
    app.later()
    assert (watch.get()["result"], watch.get()["name"]) == ("baseline", "Rival pricing")

    site.pages["/pricing"] = pricing(Lite="$489 / mo", Pro="$900 / mo")
    app.later(hours=1)
    app.later(hours=1)
    [report] = texts(project, 1)
    assert "Rival pricing" in report and "Lite price: $300 / mo → **$489 / mo**" in report

    site.pages["/pricing"] = redesigned(Lite="$489 / mo", Pro="$950 / mo")
    for _ in range(4):
        app.later(hours=1)
    _, repaired, report = texts(project, 3)
    assert "the watch was repaired" in repaired
    assert "Pro price: $900 / mo → **$950 / mo**" in report and "Lite" not in report
    assert watch.get()["spec"]["extract"]["plans"]["each"] != ".plan"
    assert (watch.get()["result"], watch.get()["broken"]) == ("unchanged", False)
    assert len(project.events("external.broken")) == 1


def test_a_sentence_about_a_price_wakes_a_routine_only_above_its_limit(app, project, site):
    site.pages["/pricing"] = pricing(Lite="$300 / mo", Pro="$900 / mo")
    watch = project.watch(site.at("/pricing"), PLANS)
    watch.check()
    above = project.routine(event={"text": "when Rival's Lite price goes above 400"}, batchSeconds=0)
    rising = project.routine(event={"text": "when a price on Rival goes up"}, batchSeconds=0)

    woken = []
    for lite in ("$350 / mo", "$489 / mo", "$450 / mo", "€500 / mo", "€99 / mo"):
        site.pages["/pricing"] = pricing(Lite=lite, Pro="$900 / mo")
        trace = project.trace(watch.check()["event"])
        woken.append([trace[routine.id]["verdict"] == "matched" for routine in (above, rising)])

    assert woken == [[False, True], [True, True], [True, False], [True, False], [False, False]]


def test_a_change_of_text_is_reported_as_a_diff_that_stays_text(app, project, site):
    site.pages["/"] = prose("Open on weekdays.")
    watch = project.watch(site.url, name="Hours [a](b)")
    routine = project.routine(event=on("external.changed"), batchSeconds=0)
    watch.check()
    site.pages["/"] = prose("Open on weekdays and Sundays. ``` &lt;img src=x&gt;")
    watch.check()

    [run] = routine.ended(1)

    assert "Hours \\[a\\](b)" in run["report"]
    assert "  ````diff\n" in run["report"] and "\n  - Open on weekdays.\n" in run["report"]
    change = app.get(f"/sightings/{watch.history()[-1]['id']}")
    assert [piece["kind"] for piece in change["hunks"][0][-1]] == ["same", "removed", "added"]


def test_a_watch_that_cannot_be_repaired_says_so_once(app, project, site):
    site.pages["/"] = pricing(Lite="$3", Pro="$9")
    watch = project.watch(site.url, PLANS)
    watch.check()
    site.pages["/"] = prose("We are closed for good.")

    assert watch.results(4) == ["missing"] * 4

    [notice] = project.chat()
    assert "could not be repaired" in notice["text"]
    assert watch.get()["spec"]["select"] == ".pricing"


def test_a_break_is_told_by_the_routine_that_waits_for_it_or_else_by_the_watcher(app, site):
    told, listening = app.project(), app.project()
    told.routine(event=on("external.changed"))
    routine = listening.routine(event=on("external.broken"), batchSeconds=0)

    for project in (told, listening):
        project.watch(site.at(f"/gone?{project.id}")).results(3)

    routine.ended(1)
    assert (told.kinds_in_chat(), listening.kinds_in_chat()) == (["notice"], ["report"])
    assert all("404" in project.chat()[0]["text"] for project in (told, listening))


def test_watches_with_one_spec_share_a_fetch_and_a_snapshot_and_each_gets_its_event(app, site):
    site.pages["/pricing"] = pricing(Lite="$3")
    projects = [app.project(), app.project()]
    first = projects[0].watch(site.at("/pricing"), PLANS, paused=False)
    second = projects[1].watch(
        site.at("/pricing"), {**PLANS, "render": "auto"}, paused=False, everyMinutes=15
    )
    app.later()
    site.pages["/pricing"] = pricing(Lite="$4")
    site.requests.clear()

    app.later(minutes=15)

    assert site.paths == ["/pricing"]
    assert (count(app, pages), count(app, readings)) == (1, 2)
    assert [[event["watchId"] for event in one.events("external.changed")] for one in projects] == [
        [first.id],
        [second.id],
    ]
    app.call("DELETE", first.path)
    assert second.check()["result"] == "unchanged"
    app.call("DELETE", second.path)
    assert (count(app, pages), count(app, readings)) == (0, 0)


def test_a_paused_watch_hears_nothing_and_later_compares_with_what_it_last_saw(app, site):
    site.pages["/"] = pricing(Lite="$3")
    project = app.project()
    paused, busy = project.watch(site.url, PLANS), app.project().watch(site.url, PLANS)
    assert [paused.check()["result"], busy.check()["result"]] == ["baseline", "baseline"]
    for price in ("$4", "$5"):
        site.pages["/"] = pricing(Lite=price)
        busy.check()
    assert project.events("external.changed") == []

    assert paused.check()["event"]["values"] == {"plans[Lite].price": {"before": "$3", "after": "$5"}}
    assert paused.results(1) == busy.results(1) == ["unchanged"]


def test_a_watch_with_cookies_is_not_shared_and_never_shows_or_stores_them_plainly(app, project, site):
    site.pages["/"] = lambda request: prose(f"Member: {request.headers['Cookie'] == 'id=s3cret-value'}")
    secret = {"cookies": {"id": "s3cret-value"}}
    member, twin, guest = (project.watch(site.url, spec) for spec in (secret, secret, {}))
    member.change(spec={**member.get()["spec"], "select": "main"})

    seen = [one.check() and app.get(f"{one.path}/current")["lines"][-1] for one in (member, twin, guest)]

    assert seen == ["Member: True", "Member: True", "Member: False"]
    assert count(app, pages) == 3
    rows = app.portal.call(app.services.db.read, Reader.all, sa.text("SELECT * FROM watches"))
    assert "s3cret" not in f"{rows} {app.get(f'{project.path}/watches')}"
    elsewhere = member.get()["spec"] | {"url": "https://other.example/"}
    assert app.patch(member.path, 422, spec=elsewhere)["field"] == "spec.cookies.id"


def test_editing_the_spec_takes_a_new_baseline_and_keeps_the_history(app, project, site):
    site.pages["/"] = pricing(Lite="$3")
    watch = project.watch(site.url, PLANS)
    watch.check()
    site.pages["/"] = pricing(Lite="$4")
    watch.check()
    watch.change(spec=watch.get()["spec"], name="Renamed", everyMinutes=30)
    assert watch.results(1) == ["unchanged"]

    site.pages["/"] = pricing(Lite="$5")
    watch.change(spec={**watch.get()["spec"], "ignore": ["time"]})

    assert watch.check() == {"result": "baseline", "reason": None, "event": None}
    assert [one["kind"] for one in watch.history()] == ["baseline", "values", "baseline"]
    [series] = app.get(f"{watch.path}/series")["items"]
    assert [point["number"] for point in series["points"]] == [3, 4, 5]


def test_old_snapshots_are_pruned_and_their_numbers_stay(app, project, site, monkeypatch):
    monkeypatch.setattr(history, "KEPT_WITH_TEXT", 2)
    monkeypatch.setattr(history, "KEPT", 5)
    watch = project.watch(site.url, PLANS)
    for price in range(1, 8):
        site.pages["/"] = pricing(Lite=f"${price}")
        watch.check()

    assert [one["hasText"] for one in watch.history()] == [False, False, False, True, True]
    assert count(app, readings) == 3
    [series] = app.get(f"{watch.path}/series")["items"]
    assert [point["number"] for point in series["points"]] == [2, 3, 4, 5, 6, 7]


def test_confirm_reports_only_what_a_second_fetch_also_shows(app, project, site):
    usual, flap, real = prose("Open"), prose("Closed"), prose("Moved")
    site.pages["/"] = in_turn(usual, flap, usual, flap, prose("Shut"), real)
    watch = project.watch(site.url, {"confirm": True})

    assert watch.results(5) == ["baseline", "unchanged", "unchanged", "content", "unchanged"]

    site.pages["/"] = in_turn(prose("Moved", "Sale"), prose("Closed", "Sale"), prose("Moved", "Sale"))
    assert "Closed" not in watch.check()["event"]["diff"]
    assert watch.results(1) == ["unchanged"]


def test_a_newcomer_does_not_inherit_the_failures_of_a_shared_page(app, site):
    assert app.project().watch(site.at("/gone")).results(1) == ["gone"]

    assert app.project().watch(site.at("/gone")).check()["event"] is None


def test_a_page_that_needs_scripts_is_read_in_the_browser_each_time(app, project, site):
    script = "fetch('/data').then(r => r.text()).then(text => root.innerHTML = text)"
    site.pages["/"] = Reply(page(f'<div id="root"></div><script>{script}</script>'), headers={"ETag": '"1"'})
    site.pages["/data"] = pricing(Lite="$3")
    watch, plain = project.watch(site.url, PLANS), project.watch(site.url, {**PLANS, "render": "never"})
    assert (watch.results(1), plain.results(1)) == (["baseline"], ["missing"])
    site.pages["/data"] = pricing(Lite="$4")

    assert watch.check()["event"]["changedValues"] == ["plans[Lite].price"]


def test_a_scheduled_routine_reads_the_posts_that_are_new_since_its_last_run(app, project, site, model):
    site.pages |= {"/a": feed("old"), "/b": feed("older"), "/down": Reply(status=500)}
    outlines = "".join(f'<outline xmlUrl="{site.at(path)}"/>' for path in ("a", "b", "down"))
    site.pages["/list"] = Reply(f'<opml version="2.0"><body>{outlines}</body></opml>', type="text/xml")
    watch = project.watch(site.at("/list"))
    routine = project.routine(instructions="Sum up the news.")
    assert watch.results(2) == ["baseline", "unchanged"]

    assert "1 of its 3 addresses could not be read" in watch.get()["reason"]

    read = []
    for pages_now in ({"/a": feed("adze", "old"), "/down": feed("ancient")}, {"/b": feed("mallet")}):
        site.pages |= pages_now
        app.later(hours=1)
        assert watch.check()["event"]["added"] == 1
        model.will(calls("read", what="posts"), reports("Done."))
        routine.run()
        read += model.requests[-1].tool_answers

    assert "All about adze." in read[0] and "2030-01-07" in read[0] and "ancient" not in read[0]
    assert "https://rival.example/mallet" in read[1] and "adze" not in read[1]
    assert [post["title"] for post in app.all(f"{watch.path}/entries")] == ["adze", "mallet"]


def test_words_and_an_address_give_a_spec_that_has_learned_the_noise(app, project, site):
    visitors = iter(range(12, 99))
    site.pages["/pricing"] = lambda _: pricing(Lite="$3", Pro="$9").replace(
        "</p></div></div>", f"</p><p>{next(visitors)} people are looking</p></div></div>"
    )

    proposal = app.post(
        f"{project.path}/watches/propose", 200, text=f"Watch the prices at {site.at('pricing')}."
    )

    best = proposal["candidates"][0]
    assert best["values"] == {"plans[Lite].price": "$3", "plans[Pro].price": "$9"}
    assert app.get(f"{project.path}/watches")["items"] == []
    assert project.watch(site.at("/pricing"), best["spec"]).results(2) == ["baseline", "unchanged"]
    picked = app.post(f"/samples/{proposal['sampleId']}/pick", 200, selector="h1")
    assert picked["candidates"][0]["lines"] == ["Plans"]


def test_the_model_chooses_among_the_candidates_and_names_the_watch(app, project, site, model):
    site.pages["/"] = pricing(Lite="$3", Pro="$9")
    model.will(says('{"option": "B", "name": "All of Rival"}'))

    proposal = app.post(f"{project.path}/watches/propose", 200, text="Watch Rival's prices", url=site.url)

    assert proposal["chosenByModel"] and proposal["candidates"][0]["name"] == "All of Rival"
    assert proposal["candidates"][1]["values"]


def test_a_spec_that_finds_nothing_is_refused_when_it_is_tried(app, project, site):
    problem = app.post(f"{project.path}/watches/propose", 422, spec={"url": site.url, "select": ".absent"})

    assert problem["field"] == "spec" and ".absent" in problem["detail"]


def test_deleting_a_watch_takes_its_routine_unless_that_was_made_into_more(app, project, site):
    agent_id = project.agent.removeprefix("/agents/")
    plain, grown = (project.watch(site.at(path), agentId=agent_id) for path in ("/", "/about"))
    kept = app.patch(f"/routines/{grown.get()['routineId']}", instructions="Say what it means.")

    for watch in (plain, grown):
        app.call("DELETE", watch.path)

    assert [routine["id"] for routine in app.all(f"{project.agent}/routines")] == [kept["id"]]


def test_a_watch_is_checked_at_its_interval_also_after_a_restart(app, project, site):
    watch = project.watch(site.at("/about"), paused=False)
    app.later()
    assert datetime.fromisoformat(watch.get()["nextCheckAt"]) == app.now + timedelta(days=1)

    app.restart(hours=23)
    app.later()
    assert site.paths.count("/about") == 1
    app.later(hours=1)
    assert site.paths.count("/about") == 2
    watch.change(paused=True)
    app.later(days=5)
    assert site.paths.count("/about") == 2


def test_a_routine_that_names_a_watch_is_not_troubled_with_the_events_of_others(app, project, site):
    agent_id = project.agent.removeprefix("/agents/")
    changing, _ = (project.watch(site.at(path), agentId=agent_id) for path in ("/about", "/prices"))
    hears_all = project.routine(event=on("external.changed"))
    changing.check()
    site.pages["/about"] = "Them"

    assert project.trace(changing.check()["event"]).keys() == {changing.get()["routineId"], hears_all.id}


def test_a_repair_that_code_doubts_is_left_to_the_model_once_and_said_to_be_a_guess(
    app, project, site, model
):
    site.pages["/"] = pricing(Lite="$3", Pro="$9")
    watch = project.watch(site.url, PLANS)
    watch.check()
    cards = '<div class="box"><h2>Lite</h2><i>$700</i></div><div class="box"><h2>Pro</h2><i>$2,500</i></div>'
    site.pages["/"] = page(f"<main><h1>Kayaks</h1><section>{cards}</section></main>")
    model.will(says('{"option": "A"}'))

    assert watch.results(3) == ["missing", "missing", "values"]

    [notice] = project.chat()
    assert "the model chose this" in notice["text"] and "`.box`" in notice["text"]
    assert len(model.requests) == 1


def test_the_real_command_can_read_pages_in_its_worker_processes(tmp_path, site):
    with Process(tmp_path, WAKEFUL_ALLOW_PRIVATE=site.host, WAKEFUL_HOST_DELAY="0") as server:
        assert server.project().watch(site.url).results(2) == ["baseline", "unchanged"]
