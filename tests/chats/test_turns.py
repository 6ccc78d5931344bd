"""Who may be live, cancelling, and waiting for approval."""

from tests.api import eventually
from tests.model import Held, calls, reports, says


def states(app, runs):
    return [app.get(f"/runs/{run['id']}")["state"] for run in runs]


def test_a_thread_has_one_live_turn_and_takes_the_rest_in_order(app, project, model):
    model.will(first := Held(reports("One.")), reports("Two."), reports("Three."))
    routine = project.routine(instructions="Look.")
    runs = [routine.start() for _ in range(3)]
    assert states(app, runs) == ["active", "queued", "queued"]
    first.release.set()
    assert [run["report"] for run in routine.ended(3)] == ["One.", "Two.", "Three."]


def test_a_full_project_holds_up_neither_another_project_nor_a_person(app, model):
    busy = Held(calls("quiet"))
    model.will(busy, busy, reports("Elsewhere."), says("Hello."), calls("quiet"))
    project = app.project(parallelRuns=2)
    runs = [project.routine(instructions="Look.").start() for _ in range(3)]
    eventually(lambda: len(model.requests) == 2)
    assert states(app, runs) == ["active", "active", "queued"]

    assert app.project().routine(instructions="Look.").run()["report"] == "Elsewhere."
    app.post(f"{project.agent}/messages", 201, text="Are you there?")
    eventually(lambda: project.kinds_in_chat() == ["person", "reply"])
    busy.release.set()
    assert [app.wait_for(run)["state"] for run in runs] == ["completed"] * 3


def test_cancel_stops_a_model_call_and_a_queued_run_and_the_thread_goes_on(app, project, model):
    model.will(never := Held(reports("Never.")), reports("Next."))
    routine = project.routine(instructions="Look.")
    live, queued, last = (routine.start() for _ in range(3))
    eventually(lambda: model.requests)
    assert app.post(f"/runs/{queued['id']}/cancel")["state"] == "cancelled"
    app.post(f"/runs/{live['id']}/cancel")
    assert [run["state"] for run in routine.ended(3)] == ["cancelled", "cancelled", "completed"]
    assert [message["text"] for message in project.chat()] == ["Next."]
    assert app.post(f"/runs/{last['id']}/cancel")["state"] == "completed"
    never.release.set()


def test_cancel_stops_a_crawl_whose_findings_are_then_still_new(app, project, site):
    del site.pages["/about"]
    site.pages["/prices"] = slow = Held("Cheap")
    routine = project.routine(checks=["broken-links"])
    run = routine.start()
    eventually(lambda: "/prices" in site.paths)
    app.post(f"/runs/{run['id']}/cancel")
    assert app.wait_for(run)["state"] == "cancelled"
    slow.release.set()
    assert "/about" in routine.run()["report"]


def test_a_run_that_is_cancelled_as_it_starts_stops_at_once(app, project, model):
    model.will(never := Held(reports("Never.")))
    routine = project.routine(instructions="Look.")
    for _ in range(5):
        run = app.post(f"/runs/{routine.start()['id']}/cancel")
        assert app.wait_for(run)["state"] == "cancelled"
    never.release.set()


def test_a_waiting_run_holds_no_slot_survives_a_restart_and_pays_nothing_twice(app, model):
    model.will(calls("save_state", note="Approved note."), reports("Meanwhile."), reports("Saved."))
    project = app.project(parallelRuns=1)
    routine = project.routine(instructions="Note it.", permissions={"save_state": "ask"})
    run = app.wait_for(routine.start(), "waiting")
    assert routine.run()["report"] == "Meanwhile."

    app.restart()
    [need] = project.needs()
    assert (need["kind"], need["detail"]["arguments"]) == ("approval", {"note": "Approved note."})
    assert routine.get()["state"] == ""
    app.post(f"/needs-you/{need['id']}/answer", answer="approve")
    run = app.wait_for(run)
    assert (run["report"], run["modelCalls"], len(model.requests)) == ("Saved.", 2, 3)
    assert routine.get()["state"] == "Approved note."


def test_a_call_that_a_person_denies_is_not_made(app, project, model):
    model.will(calls("save_state", note="No."), calls("quiet"))
    routine = project.routine(instructions="Note it.", permissions={"save_state": "ask"})
    run = app.wait_for(routine.start(), "waiting")
    app.post(f"/needs-you/{project.needs()[0]['id']}/answer", answer="deny")
    assert app.wait_for(run)["state"] == "completed"
    assert routine.get()["state"] == ""


def test_a_routine_can_narrow_a_permission_but_not_widen_it(app, project, model):
    app.patch(project.agent, permissions={"fetch_page": "deny"})
    project.routine(instructions="Look.", permissions={"fetch_page": "allow", "save_state": "deny"}).run()
    assert model.requests[0].tools & {"fetch_page", "save_state", "read"} == {"read"}


def test_cancelling_a_waiting_run_withdraws_its_question(app, project, model):
    model.will(calls("save_state", note="Hm."))
    run = app.wait_for(
        project.routine(instructions="Note.", permissions={"save_state": "ask"}).start(), "waiting"
    )
    assert app.post(f"/runs/{run['id']}/cancel")["state"] == "cancelled"
    assert project.needs() == []


def test_a_schedule_builds_no_backlog_of_waiting_runs(app, project, model):
    model.will(lambda _: calls("save_state", note="Hm."))
    hourly = {"cron": "0 * * * *", "timezone": "UTC"}
    routine = project.routine(instructions="Note.", permissions={"save_state": "ask"}, schedule=hourly)
    for minutes in 59, 60, 60:
        app.later(minutes=minutes)
        app.wait_for(routine.runs()[-1], "waiting")
    assert [run["state"] for run in routine.runs()] == ["cancelled", "cancelled", "waiting"]
    assert len(project.needs()) == 1


def test_waiting_runs_of_checks_do_not_pile_up_but_those_with_a_payload_are_all_kept(
    app, project, site, model
):
    del site.pages["/about"]
    model.will(lambda _: calls("save_state", note="Hm."))
    routine = project.routine(
        checks=["broken-links"], instructions="Note.", permissions={"save_state": "ask"}
    )
    app.wait_for(routine.hook().send(json={"order": 17}).json(), "waiting")
    for _ in range(2):
        app.wait_for(routine.start(), "waiting")
    assert [run["state"] for run in routine.runs()] == ["waiting", "cancelled", "waiting"]


def test_a_run_that_a_stop_interrupts_resumes_at_its_last_finished_step(app, project, site, model):
    del site.pages["/about"]
    model.will(calls("fetch_page", url="/prices"), cut := Held(reports("Lost.")), reports("Resumed."))
    run = project.routine(checks=["broken-links"], instructions="Look.").start()
    eventually(lambda: len(model.requests) == 2)
    fetched = len(site.requests)
    app.restart()
    run = app.wait_for(run)
    assert (run["report"], run["modelCalls"], len(model.requests)) == ("Resumed.", 2, 3)
    assert len(site.requests) == fetched
    cut.release.set()


def test_with_no_model_the_agent_says_that_it_cannot_answer(app, project):
    app.post(f"{project.agent}/messages", 201, text="Hello?")
    eventually(lambda: project.kinds_in_chat() == ["person", "notice"])
    assert [need["kind"] for need in project.needs()] == ["connection"]
