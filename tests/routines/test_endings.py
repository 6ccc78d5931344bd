"""Failures, limits, budgets and decisions."""

from tests.api import eventually
from tests.model import Held, Refusal, calls, reports, says

DECISION = {
    "report": "Two pages compete.",
    "question": "Merge them?",
    "options": ["Merge", "Keep both"],
    "recommendation": "Merge",
    "confidence": 0.8,
    "topic": "Content",
}


def test_a_wrong_key_is_named_and_not_quoted_or_retried(project, model):
    model.will(Refusal(401, "Incorrect API key provided: sk-a-key-for-tests", "invalid_api_key"))
    run = project.routine(instructions="Look.").run()
    assert "refused the key" in run["error"]
    assert "sk-a" not in str([run, project.chat()])
    assert len(model.requests) == 1


def test_a_passing_provider_error_is_retried(project, model):
    model.will(Refusal(503), reports("Done."))
    run = project.routine(instructions="Look.").run()
    assert (run["report"], run["modelCalls"], len(model.requests)) == ("Done.", 1, 2)


def test_the_chat_hears_once_per_cause_and_again_on_recovery(project, model):
    model.will(
        Refusal(401),
        Refusal(401),
        Refusal(404, code="model_not_found"),
        Refusal(401),
        calls("quiet"),
        Refusal(401),
    )
    routine = project.routine(instructions="Look.")
    for _ in range(6):
        routine.run()
    assert project.kinds_in_chat() == ["failure", "failure", "notice", "quiet", "failure"]
    assert not routine.get()["paused"]


def test_five_failures_in_a_row_pause_the_routine(project):
    routine = project.routine(schedule={"cron": "@daily", "timezone": "UTC"})
    for _ in range(4):
        routine.run()
    assert not routine.get()["paused"]
    routine.run()
    assert (routine.get()["paused"], routine.get()["nextTimes"]) == (True, [])
    assert project.kinds_in_chat() == ["failure", "notice"]

    routine.change(paused=False)
    routine.run()
    assert not routine.get()["paused"]


def test_a_run_stops_at_its_step_limit(project, model):
    model.will(lambda _: calls("save_state", note="Again."))
    run = project.routine(instructions="Loop.", limits={"steps": 3}).run()
    assert "step limit of 3" in run["error"]
    assert run["modelCalls"] == len(model.requests) == 3


def test_a_run_stops_at_its_cost_limit(project, model):
    model.will(lambda _: calls("save_state", note="Again."))
    run = project.routine(instructions="Loop.", limits={"cost": 0.005}).run()
    assert "cost limit of $0.005" in run["error"]
    assert run["modelCalls"] == 2


def test_an_answer_that_is_paid_for_is_kept_although_it_passed_the_cost_limit(project, model):
    model.will(reports("Dear, but done."))
    assert project.routine(instructions="Look.", limits={"cost": 0.001}).run()["report"] == "Dear, but done."


def test_a_run_stops_at_its_time_limit_which_does_not_count_queueing(app, project, model):
    model.will(never := Held(reports("Late.")), reports("In time."))
    routine = project.routine(instructions="Look.", limits={"seconds": 3})
    slow, behind = routine.start(), routine.start()
    assert "time limit of 3 s" in app.wait_for(slow)["error"]
    assert app.wait_for(behind)["report"] == "In time."
    never.release.set()


def test_a_spent_budget_holds_a_run_until_midnight_and_says_so_once(app, project, model):
    routine = project.routine(instructions="Look.", dailyBudget=0.001)
    routine.run()
    held, behind = routine.start(), routine.start()
    note = eventually(lambda: app.get(f"/runs/{held['id']}")["note"])
    assert "routine's daily budget" in note
    assert project.kinds_in_chat() == ["quiet", "notice"]
    assert len(model.requests) == 1

    app.later(hours=12)
    assert app.wait_for(held)["state"] == "completed"
    eventually(lambda: app.get(f"/runs/{behind['id']}")["note"])
    routine.change(dailyBudget=1)
    assert app.wait_for(behind)["state"] == "completed"


def test_the_projects_budget_holds_every_routine_that_needs_the_model_and_no_other(app, project, model):
    app.patch(project.path, dailyBudget=0)
    held = project.routine(instructions="Look.").start()
    assert "project's daily budget" in eventually(lambda: app.get(f"/runs/{held['id']}")["note"])
    assert project.routine(checks=["broken-links"]).run()["state"] == "completed"
    app.patch(project.path, dailyBudget=1)
    assert app.wait_for(held)["state"] == "completed"


def test_deleting_a_routine_gives_no_budget_back(app, project, model):
    app.patch(project.path, dailyBudget=0.001)
    spender = project.routine(instructions="Look.")
    spender.run()
    app.call("DELETE", spender.path)
    routine = project.routine(instructions="Look.")
    held = routine.hook().send(json={"order": 17}).json()
    assert "budget" in eventually(lambda: routine.runs()[0]["note"])
    routine.change(instructions="")
    assert "order" in app.wait_for(held)["report"]


def test_while_the_machine_is_offline_a_run_waits_and_nothing_fails(app, project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("wakeful.fetch.network.is_cut_off_from", lambda _: True)
        run = project.routine(checks=["broken-links"]).start()
        eventually(lambda: "offline" in (app.get(f"/runs/{run['id']}")["note"] or ""))
    assert project.chat() == []
    app.later(minutes=1)
    assert app.wait_for(run)["outcome"] == "quiet"


def test_a_decision_is_one_open_question_whose_answer_starts_a_turn(app, project, model):
    model.will(
        calls("decision", **DECISION), calls("decision", **DECISION | {"confidence": 0.9}), says("Noted.")
    )
    routine = project.routine(instructions="Look.")
    assert [routine.run()["outcome"] for _ in range(2)] == ["decision"] * 2
    [need] = project.needs()
    assert (need["kind"], need["title"], need["detail"]["confidence"]) == ("decision", "Merge them?", 0.9)

    app.post(f"/needs-you/{need['id']}/answer", answer="Keep both")
    eventually(lambda: project.chat()[-1]["text"] == "Noted.")
    assert all(words in model.requests[-1].text for words in ("Two pages compete.", "Keep both"))
    assert project.needs() == []
    app.post(f"/needs-you/{need['id']}/answer", 409, answer="Merge")
