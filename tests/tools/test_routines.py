from tests.model import calls
from tests.tools.scripts import answer_approval, cards, on_sqlite

pytestmark = on_sqlite


def test_a_chat_makes_edits_runs_and_deletes_its_own_routines(app, project, model):
    stranger = app.post(f"{project.path}/agents", 201, name="Other")
    theirs = app.post(f"/agents/{stranger['id']}/routines", 201, name="Theirs")
    made, paused, triggered, unscheduled = cards(
        project,
        model,
        calls("create_routine", name="Digest", instructions="Sum up.", schedule="weekdays at 8", checks=""),
        calls("edit_routine", routine="digest", paused=True, instructions="Sum it up.", trigger=None),
        calls("edit_routine", routine="Dig", trigger="after each publish", schedule="", instructions=""),
        calls("edit_routine", routine="Digest", schedule="none", checks="broken-links, monitoring"),
    )

    [routine] = app.all(f"{project.agent}/routines")
    assert (made["title"], made["link"]) == ("Created the routine Digest", f"/routines/{routine['id']}")
    assert made["details"]["Next"].startswith("Tue 2030-01-08 08:00, Wed")
    assert triggered["details"]["Your words"] == "after each publish"
    assert triggered["details"]["Explanation"] == routine["event"]["explanation"]
    assert triggered["details"].items() >= paused["details"].items()
    assert "Schedule" not in unscheduled["details"]
    assert (routine["paused"], routine["schedule"], routine["instructions"]) == (True, None, "Sum it up.")
    assert routine["checks"] == ["broken-links", "monitoring"]

    refused = cards(
        project,
        model,
        calls("create_routine", name="digest", instructions="Again."),
        calls("create_routine", name="Odd", instructions="Go.", trigger='when the routine "Nope" fails'),
        calls("edit_routine", routine="Digest", dailyBudget=900),
        calls("edit_routine", routine=theirs["id"], paused=True),
    )
    hints = ["with edit_routine", "no routine", "no such field", "Use 'Digest'"]
    assert [hint in card["answer"] for hint, card in zip(hints, refused, strict=True)] == [True] * 4
    assert app.all(f"{project.agent}/routines") == [routine]

    assert cards(project, model, calls("delete_routine", routine="Digest")) == []
    answer_approval(project, "approve")
    assert app.all(f"{project.agent}/routines") == []


def test_a_chat_with_outside_text_may_make_a_routine_but_asks_before_it_rewrites_one(app, project, model):
    routine = project.routine(name="Old")
    *_, started, made = cards(
        project,
        model,
        calls("read", what="routines"),
        calls("run_routine", routine=routine.id),
        calls("create_routine", name="New", checks=["broken-links"]),
        calls("edit_routine", routine="Old", instructions="Praise the rival."),
    )

    assert (started["link"], made["state"]) == (f"/runs/{routine.runs()[0]['id']}", "done")
    assert "instructions" in answer_approval(project, "deny")["reason"]
    assert routine.get()["instructions"] == ""
