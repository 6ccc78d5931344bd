"""The judge, between a batch and its run."""

import pytest

from tests.api import equals, eventually, on
from tests.judge import NAME, Held, Raw, Refusal
from tests.servers import command

CHANGE = "content.changed"
NUTS = {"question": "Does it contain nuts?"}
MEAT = {"question": "Does it contain meat?", "threshold": 0.9}


def asks(*judges):
    return {"rule": {"version": 2, "when": [{"on": CHANGE, "judge": judge} for judge in judges]}}


def change(project, title, **more):
    return project.emit(
        CHANGE, **{"contentType": "recipe", "entryId": title, "entry": {"title": title}, **more}
    )


def by_title(**probabilities):
    return lambda request: next(yes for title, yes in probabilities.items() if title in request.text)


def heard(project, routine, event):
    """The event's trace, once its batch has been to the judge."""
    return (
        eventually(
            lambda: (line := project.trace(event)[routine.id])["runId"] or line["verdict"] == "unmatched"
        )
        and project.trace(event)[routine.id]
    )


def test_the_probability_makes_an_item_matched_unsure_or_no_run(app, project, judge):
    judge.will(by_title(Satay=0.7, Pesto=0.69, Curry=0.35, Broth=0.34))
    routine = project.routine(event=asks(NUTS))
    *_, broth = (change(project, title) for title in ("Satay", "Pesto", "Curry", "Broth"))
    app.later(minutes=1)
    [run] = routine.ended(1)
    items = routine.items(run)
    assert [item["verdict"] for item in items] == ["matched", "unsure", "unsure"]
    assert [(one["model"], one["probability"]) for one in items[0]["answers"]] == [(NAME, 0.7)]
    trace = project.trace(broth)[routine.id]
    assert (run["itemCount"], trace["verdict"], trace["runId"]) == (3, "unmatched", None)
    assert "34%" in trace["reason"]


def test_a_batch_of_clear_noes_starts_no_run_and_uses_none_of_the_cap(project, judge):
    judge.will(by_title(Broth=0.1, Satay=0.9))
    event = {"rule": asks(NUTS)["rule"] | {"limit": {"runsPerDay": 1}}}
    routine = project.routine(event=event, batchSeconds=0)
    assert heard(project, routine, change(project, "Broth"))["verdict"] == "unmatched"
    assert routine.runs() == project.chat() == []
    change(project, "Satay")
    routine.ended(1)


def test_one_call_for_an_item_answers_all_its_questions_each_by_its_own_threshold(app, project, judge):
    judge.will([0.1, 0.8])
    routine = project.routine(event=asks(NUTS, MEAT))
    change(project, "Stew")
    change(project, "Stew", entry={"serves": 4})
    app.later(minutes=1)
    [item] = routine.items(routine.ended(1)[0])
    assert (item["verdict"], [one["verdict"] for one in item["answers"]]) == (
        "unsure",
        ["unmatched", "unsure"],
    )
    assert [len(request.questions) for request in judge.requests] == [2]


def test_code_comes_first_so_the_judge_sees_only_what_is_left_to_decide(app, project, judge):
    clauses = [
        {"on": CHANGE, "where": [equals("locale", "fr")], "judge": NUTS},
        {"on": CHANGE, "where": [equals("action", "deleted")]},
    ]
    routine = project.routine(event={"rule": {"version": 2, "when": clauses}})
    change(project, "English", locale="en")
    change(project, "Gone", locale="fr", action="deleted")
    app.later(minutes=1)
    assert [item["verdict"] for item in routine.items(routine.ended(1)[0])] == ["matched"]
    assert judge.requests == []


def test_an_answer_is_paid_for_once(project, judge):
    first, second = (
        project.routine(event=asks(NUTS), batchSeconds=0, paused=paused) for paused in (False, True)
    )
    change(project, "Satay", changedFields=["title"])
    first.ended(1)
    second.change(paused=False)
    change(project, "Satay", changedFields=["title"])
    assert second.items(second.ended(1)[0])[0]["verdict"] == "matched"
    first.ended(2)
    assert len(judge.requests) == 1


def test_fifty_items_of_a_batch_are_judged_and_the_rest_are_unsure(app, project, judge):
    judge.will(0.0)
    routine = project.routine(event=asks(NUTS))
    for number in range(53):
        change(project, f"Dish {number}")
    app.later(minutes=1)
    assert [item["verdict"] for item in routine.items(routine.ended(1)[0])] == ["unsure"] * 3
    assert len(judge.requests) == 50


@pytest.mark.parametrize("answer", [Refusal(529), Refusal(401), Raw("Bananas."), 7.0, []])
def test_a_judge_that_fails_or_talks_nonsense_drops_no_match(project, judge, answer):
    judge.will(answer)
    routine = project.routine(event=asks(NUTS), batchSeconds=0)
    trace = heard(project, routine, change(project, "Satay"))
    assert trace["verdict"] == "unsure"
    assert NAME in trace["reason"]
    assert routine.items(routine.ended(1)[0])[0]["reason"] == trace["reason"]


def test_a_judge_that_is_late_is_not_waited_out_for_every_item(app, project, judge):
    judge.will(never := Held(0.0))
    app.settings["judge_seconds"] = 0.5
    app.restart()
    routine = project.routine(event=asks(NUTS))
    for number in range(20):
        change(project, f"Dish {number}")
    app.later(minutes=1)
    assert routine.ended(1)[0]["itemCount"] == 20
    assert len(judge.requests) <= 2
    never.release.set()


def test_with_no_judge_an_item_is_unsure(project):
    routine = project.routine(event=asks(NUTS), batchSeconds=0)
    assert "No judge is set" in heard(project, routine, change(project, "Satay"))["reason"]
    assert "Unsure" in routine.ended(1)[0]["report"]


def test_a_run_is_told_to_check_an_unsure_item_first(project, judge, model):
    judge.will(0.5)
    routine = project.routine(instructions="Warn me.", event=asks(NUTS), batchSeconds=0)
    change(project, "Pesto")
    routine.ended(1)
    assert all(words in model.requests[0].text for words in ("(unsure)", "check first", NUTS["question"]))


def test_a_spent_budget_leaves_the_judge_unasked(project, judge):
    routine = project.routine(event=asks(NUTS), batchSeconds=0, dailyBudget=0)
    assert "budget" in heard(project, routine, change(project, "Satay"))["reason"]
    assert judge.requests == []


def test_a_hearing_resumes_after_a_restart_and_later_matches_make_the_next_batch(app, project, judge):
    judge.will(0.9, cut := Held(0.9), 0.9)
    routine = project.routine(event=asks(NUTS))
    for title in "Satay", "Pesto":
        change(project, title)
    app.later(minutes=1)
    eventually(lambda: len(judge.requests) == 2)
    change(project, "Curry")
    app.restart(minutes=1)
    assert [run["itemCount"] for run in routine.ended(2)] == [2, 1]
    assert len(judge.requests) == 4
    cut.release.set()


def test_answers_to_a_trigger_that_changed_meanwhile_decide_nothing(project, judge):
    judge.will(slow := Held(0.0))
    changed, paused = (project.routine(event=asks(asked), batchSeconds=0) for asked in (NUTS, MEAT))
    event = change(project, "Broth")
    eventually(lambda: len(judge.requests) == 2)
    changed.change(event=on(CHANGE))
    paused.change(paused=True)
    slow.release.set()
    assert changed.items(changed.ended(1)[0])[0]["verdict"] == "matched"
    assert project.trace(event)[paused.id]["verdict"] == "paused"


def test_marks_become_a_score_for_the_model(app, project, judge):
    judge.will(by_title(Satay=0.9, Broth=0.2, Praline=0.1))
    routine = project.routine(event=asks(NUTS), batchSeconds=0)
    for title, truth in ("Satay", True), ("Broth", False), ("Praline", True):
        [answer] = heard(project, routine, change(project, title))["answers"]
        app.call("PUT", f"/answers/{answer['id']}/mark", {"truth": truth})
    [scored] = app.all(f"{project.path}/judge/scores")
    assert (scored["model"], scored["score"]["auc"], scored["score"]["missedYes"]) == (NAME, 0.5, 0.5)
    printed = command("judge", "eval", WAKEFUL_DATA=app.settings["data"]).stdout
    assert NAME in printed
    assert "AUC" in printed
