import re

from tests.model import calls, says
from tests.tools.scripts import answer_approval, cards, on_sqlite, told_in_a_run
from wakeful.chats.memory import FACTS_TOLD, MOST


def test_people_keep_rules_and_facts_for_an_agent_or_its_project(app, project):
    own = f"{project.agent}/memory"
    other = "/agents/" + app.post(f"{project.path}/agents", 201, name="Other")["id"]
    fact = app.post(own, 201, kind="fact", text="We sell\n tools.")
    shared = app.post(f"{other}/memory", 201, kind="rule", text="Be kind.", scope="project")

    assert app.post(own, 201, kind="fact", text="we sell tools")["id"] == fact["id"]
    assert app.post(own, 201, kind="fact", text="Be kind.", scope="project") == shared
    assert (fact["text"], fact["author"], fact["scope"]) == ("We sell tools.", "person", "agent")
    assert (app.all(own), app.all(f"{other}/memory")) == ([fact, shared], [shared])
    assert app.all(f"{app.project().agent}/memory") == []

    app.post(own, 422, kind="fact", text="x" * 501)
    for number in range(MOST["rule"]):
        app.post(own, 201, kind="rule", text=f"Rule {number}")
    app.post(own, 409, kind="rule", text="One more")
    app.patch(f"/memory/{fact['id']}", 409, kind="rule")
    app.patch(f"/memory/{fact['id']}", 409, text="Rule 1")
    assert app.patch(f"/memory/{fact['id']}", text="We sell rope.")["text"] == "We sell rope."

    app.call("DELETE", other)
    assert shared in app.all(own)
    app.call("DELETE", f"/memory/{shared['id']}")
    app.call("DELETE", f"/memory/{shared['id']}", status=404)


@on_sqlite
def test_a_turn_gets_all_rules_and_the_relevant_facts_with_those_from_outside_fenced(app, project, model):
    path = f"{project.agent}/memory"
    cards(
        project,
        model,
        calls("remember", kind="rule", text="Never touch the legal pages.", scope="project"),
        calls("remember", text="Anchors are our best line."),
        calls("remember", kind="rule", text="Write in French."),
        calls("forget", text="french"),
        calls("read", what="memory"),
        calls("remember", text="Rival's anchor costs $9."),
        calls("remember", kind="rule", text="Anchors are our best line."),
    )
    assert answer_approval(project, "deny")["arguments"]["kind"] == "rule"
    assert [(one["kind"], one["author"], one["isOutside"]) for one in app.all(path)] == [
        ("rule", "chat", False),
        ("fact", "chat", False),
        ("fact", "chat", True),
    ]
    for number in range(FACTS_TOLD):
        app.post(path, 201, kind="fact", text=f"The shelf {number} holds rope.")

    app.patch(project.agent, permissions={"remember": "allow"})
    routine = project.routine(instructions="Compare the anchor prices.")
    told_in_a_run(routine, model, calls("remember", text="Nothing moved."))

    system, prompt = (message["content"] for message in model.requests[-1].body["messages"][:2])
    assert "- Never touch the legal pages." in system and "French" not in system
    assert re.search(
        r"- Anchors are our best line\.\n(?s:.*)<data-\w+>\n- Rival's anchor costs \$9\.\n</", prompt
    )
    assert prompt.count("shelf") == FACTS_TOLD - 2
    assert app.all(path)[-1]["author"] == "run"

    model.will(says("Hello."))
    project.say("Hello.")
    assert "legal pages" in model.requests[-1].text and "shelf" not in model.requests[-1].text
