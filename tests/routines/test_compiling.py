"""Words, through the API."""

import json
from pathlib import Path

import pytest

from tests.model import says

PHRASES = json.loads((Path(__file__).parents[1] / "cases" / "phrases.json").read_text())
HARD = "when a blog post sounds grumpy about our rivals"


@pytest.fixture
def project(app):
    return app.project(inventory=PHRASES["inventory"], timezone="Europe/Paris")


def compile(project, text, status=200, **more):
    return project.api.post(f"{project.path}/triggers/compile", status, text=text, **more)


def test_every_sample_phrase_wakes_a_routine_on_its_events_or_is_refused_and_stored(app, project):
    refused = [case for case in PHRASES["cases"] if "refused" in case]
    for case in refused:
        answer = compile(project, case["text"], 422)
        assert answer["refused"] in case["refused"]
        assert answer["message"]
    assert [one["text"] for one in app.all(f"{project.path}/triggers/refusals")] == [
        one["text"] for one in refused
    ]

    for case in (case for case in PHRASES["cases"] if "wakes" in case):
        routine = project.routine(event={"text": case["text"]})
        assert routine.get()["event"] == compile(project, case["text"])
        for event in case["wakes"] + case["sleeps"]:
            trace = project.trace(app.post(f"{project.path}/events", **event)).get(routine.id, {})
            assert (trace.get("verdict") == "matched") == (event in case["wakes"]), (case["text"], event)


@pytest.mark.parametrize(
    "text", ["", " \n", "when " * 20_000, "quand un article de blog change", "\x00"], ids=len
)
def test_a_sentence_that_is_empty_huge_or_foreign_is_refused_clearly(project, text):
    answer = compile(project, text, 422)
    assert answer["refused"].startswith("routine_trigger_")
    assert 20 < len(answer["message"]) < 1000


def test_with_no_model_the_refusal_offers_the_forms_that_work_and_the_editor(project):
    answer = compile(project, HARD, 422)
    assert answer["refused"] == "routine_trigger_needs_model"
    assert all(words in answer["message"] for words in ("no model", "These forms work", "rule editor"))


def test_the_model_is_called_once_for_what_code_cannot_read_and_never_for_a_draft(project, model):
    model.will(says("Bananas."))
    compile(project, "when a publish fails")
    compile(project, HARD, 422, draft=True)
    assert project.api.all(f"{project.path}/triggers/refusals") == []
    for text in "", "when " * 20_000:
        compile(project, text, 422)
    assert model.requests == []
    assert compile(project, HARD, 422)["refused"] == "routine_trigger_needs_model"
    assert len(model.requests) == 1


def test_a_rule_from_the_model_is_saved_unless_it_holds_what_the_sentence_never_said(app, project, model):
    post = {"field": "contentType", "op": "is", "values": ["blogPost"]}
    french = {"field": "locale", "op": "is", "values": ["fr"]}
    drafts = (
        {"when": [{"on": "content.changed", "where": where, "question": "Does it mention a competitor?"}]}
        for where in ([post], [post, french])
    )
    model.will(*(says(json.dumps(draft)) for draft in drafts))
    text = "when a blog post mentions a competitor"
    [clause] = project.routine(event={"text": text}).get()["event"]["rule"]["when"]
    assert clause["judge"] == {"question": "Does it mention a competitor?"}
    assert "was not used" in compile(project, text, 422)["message"]


def test_a_project_that_has_seen_nothing_accepts_a_name_and_says_so_until_it_is_seen(app):
    project = app.project()
    routine = project.routine(event={"text": "when a recipe changes"})
    assert "“recipe” has not been seen yet" in routine.get()["event"]["explanation"]
    project.emit("content.changed", contentType="recipe")
    assert routine.get()["event"]["explanation"] == "Runs when a recipe changes."
    assert "recipe" in compile(project, "when a podcast changes", 422)["message"]


def test_saving_words_changes_neither_the_schedule_nor_the_pause_and_a_refusal_changes_nothing(app, project):
    routine = project.routine(schedule={"text": "weekdays at 8"}, paused=True)
    before = routine.get()
    assert (before["schedule"]["text"], before["schedule"]["timezone"]) == ("weekdays at 8", "Europe/Paris")
    after = routine.change(event={"text": "when a publish fails"})
    assert after == before | {"event": after["event"]}

    refusal = app.patch(routine.path, 422, name="Renamed", event={"text": "when traffic drops"})
    assert (refusal["refused"], refusal["field"]) == ("routine_trigger_unsupported", "event.text")
    assert app.patch(routine.path, 422, schedule={"text": "now and then"})["field"] == "schedule.text"
    assert routine.get() == after
    assert app.all(f"{project.path}/triggers/refusals")[0]["routineId"] == routine.id
    assert routine.change(paused=False)["nextTimes"][0] == "2030-01-08T07:00:00Z"
