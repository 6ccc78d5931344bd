"""From events to runs: the guards, batches and the daily cap."""

from tests.api import equals, eventually, on
from tests.model import Held, calls

CHANGE = "content.changed"


def test_a_hundred_events_with_three_listening_routines_make_three_runs(app, project):
    routines = [project.routine(event=on(CHANGE)) for _ in range(3)]
    ids = [project.emit(CHANGE, contentType="post", entryId=number)["id"] for number in range(100)]
    app.later(seconds=59)
    assert app.all(f"{project.path}/runs") == []
    app.later(seconds=1)
    for routine in routines:
        [run] = routine.ended(1)
        assert (run["wake"]["kind"], run["itemCount"], run["outcome"]) == ("event", 100, "reported")
        assert [item["eventIds"] for item in routine.items(run)] == [[id] for id in ids]
        assert "50 earlier items" in run["report"]
    app.later(minutes=5)
    assert len(app.all(f"{project.path}/runs")) == 3


def test_the_window_counts_from_the_first_match_and_survives_a_restart(app, project):
    routine = project.routine(event=on("site.down"))
    project.emit("site.down")
    app.later(seconds=45)
    project.emit("site.down")
    app.restart(seconds=15)
    assert routine.ended(1)[0]["itemCount"] == 2


def test_several_changes_to_one_entry_are_one_item_with_its_whole_state(app, project):
    routine = project.routine(event=on(CHANGE))
    entry = {"contentType": "recipe", "entryId": "soup", "action": "updated"}
    first = project.emit(CHANGE, **entry, entry={"title": "Soup", "salt": 1})
    second = project.emit(CHANGE, **entry, entry={"salt": 2})
    project.emit(CHANGE, **entry, locale="fr", entry={"title": "Soupe"})
    app.later(minutes=1)
    english, french = routine.items(routine.ended(1)[0])
    assert english["eventIds"] == [first["id"], second["id"]]
    assert english["event"]["entry"] == {"title": "Soup", "salt": 2}
    assert french["event"]["entry"] == {"title": "Soupe"}
    assert app.all(f"{project.path}/events?on={CHANGE}")[1]["changedFields"] == ["salt"]


def test_a_rule_sees_the_entrys_current_value_on_main(project):
    routine = project.routine(event=on(CHANGE, where=[equals("entry.featured", True)]))
    entry = {"contentType": "post", "entryId": "1"}
    project.emit(CHANGE, **entry, entry={"featured": False}, at="2099-01-01T00:00:00Z")
    project.emit(CHANGE, **entry, entry={"featured": True})
    project.emit(CHANGE, **entry, entry={"featured": False}, branch="draft")
    project.emit(CHANGE, **entry, entry={"featured": False}, at="2001-01-01T00:00:00Z")
    assert (
        project.trace(project.emit(CHANGE, **entry, entry={"title": "New"}))[routine.id]["verdict"]
        == "matched"
    )


def test_matches_that_arrive_while_a_run_is_live_become_one_run(project, model):
    model.will(first := Held(calls("quiet")), calls("quiet"))
    routine = project.routine(instructions="Look.", event=on("site.down"), batchSeconds=0)
    for _ in range(6):
        project.emit("site.down")
    first.release.set()
    assert [run["itemCount"] for run in routine.ended(2)] == [1, 5]


def test_an_event_id_reaches_a_routine_once(app, project):
    routine = project.routine(event=on("site.down"), batchSeconds=0)
    assert project.emit("site.down", id="a") == {"id": "a", "duplicate": False}
    routine.ended(1)
    assert project.emit("site.down", id="a") == {"id": "a", "duplicate": True}
    assert len(routine.runs()) == 1
    assert not app.project().emit("site.down", id="a")["duplicate"]


def test_guards_hold_own_changes_other_routines_changes_and_other_branches(app, project):
    routine = project.routine(event=on("code.changed", "site.published"), batchSeconds=0)
    held = [
        project.emit("site.published", actor={"type": "routine", "id": routine.id}),
        project.emit("code.changed", actor={"type": "routine", "id": "another"}),
        project.emit("code.changed", branch="draft"),
    ]
    assert [project.trace(event)[routine.id]["verdict"] for event in held] == ["held"] * 3
    assert routine.runs() == []
    app.patch(project.path, mainBranch="draft")
    project.emit("code.changed", branch="draft")
    routine.ended(1)


def test_a_chain_is_one_hop_and_no_routine_wakes_on_its_own_end(app, project):
    first, second, third = (project.routine(event=on("routine.finished"), batchSeconds=0) for _ in range(3))
    first.hook().run(json={"go": True})
    for routine in second, third:
        assert routine.items(routine.ended(1)[0])[0]["event"]["routineId"] == first.id
    app.later(minutes=5)
    assert len(app.all(f"{project.path}/runs")) == 3


def test_a_failure_can_wake_another_routine(project):
    alarm = project.routine(event=on("routine.finished", where=[equals("outcome", "failed")]), batchSeconds=0)
    project.routine(name="Backup").run()
    assert "Backup" in alarm.ended(1)[0]["report"]


def test_matches_made_under_an_older_trigger_are_checked_again(app, project):
    routine = project.routine(event=on("form.submitted"))
    kept, dropped = (project.emit("form.submitted", formId=form) for form in ("contact", "survey"))
    routine.change(event=on("form.submitted", where=[equals("formId", "contact")]))
    app.later(minutes=1)
    assert [item["eventIds"] for item in routine.items(routine.ended(1)[0])] == [[kept["id"]]]
    assert "survey" in project.trace(dropped)[routine.id]["reason"]


def test_at_the_daily_cap_the_batch_stays_open_and_the_chat_is_told_once(app, project):
    routine = project.routine(event=on("site.down", runs_per_day=2), batchSeconds=0)
    for count in 1, 2:
        project.emit("site.down")
        routine.ended(count)
        app.later(hours=1)
    for _ in range(3):
        project.emit("site.down")
        app.later(hours=7)
    assert len(routine.runs()) == 2
    assert project.kinds_in_chat() == ["report", "report", "notice"]
    app.later(hours=1)
    assert routine.ended(3)[-1]["itemCount"] == 3


def test_raising_the_cap_lets_the_batch_run(project):
    routine = project.routine(event=on("site.down", runs_per_day=1), batchSeconds=0)
    project.emit("site.down")
    routine.ended(1)
    project.emit("site.down")
    routine.change(event=on("site.down", runs_per_day=2))
    routine.ended(2)


def test_a_paused_routine_gathers_nothing_and_replays_nothing_but_runs_by_hand(app, project):
    routine = project.routine(event=on("site.down"), checks=["broken-links"])
    before = project.emit("site.down")
    routine.change(paused=True)
    during = project.emit("site.down")
    assert routine.run()["state"] == "completed"
    routine.change(paused=False)
    app.later(minutes=5)
    assert len(routine.runs()) == 1
    assert [project.trace(event)[routine.id]["verdict"] for event in (before, during)] == ["paused"] * 2


def test_a_run_is_shown_fifty_items_and_can_page_through_the_rest(app, project, model):
    def read_on(request):
        return calls("read_items", cursor=request.text.split("with the cursor ")[1].split(".")[0])

    model.will(read_on, calls("quiet"))
    routine = project.routine(instructions="Look.", event=on("domain.added"))
    for number in range(60):
        project.emit("domain.added", hostname=f"shop{number}.example")
    app.later(minutes=1)
    eventually(lambda: routine.ended(1))
    assert model.requests[0].text.count("hostname") == 50
    assert model.requests[1].tool_answers[0].count("hostname") == 10
