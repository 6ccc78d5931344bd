"""A chat's answers: streamed, stopped, cut short, and summarised."""

import json
import threading

import pytest

from tests.api import eventually
from tests.model import Held, Pieces, Refusal, calls, reports, says
from tests.servers import Process

QUESTION = {
    "question": "Which?",
    "options": ["A", "B"],
    "recommendation": "A",
    "confidence": 0.9,
    "topic": "Plans",
}
on_sqlite = pytest.mark.parametrize("database_url", [None])


def texts(messages):
    return [(message["kind"], message["text"]) for message in messages]


def next_text(lines):
    while next(lines) != "event: text":
        pass
    return json.loads(next(lines).removeprefix("data: "))


def test_a_reply_is_streamed_also_to_one_who_comes_late_and_stopping_keeps_what_was_written(
    app, project, model
):
    model.will(
        Pieces(["It ", first := threading.Event(), "is ", never := threading.Event(), "late."]), says("Yes.")
    )
    with app.http.stream("GET", f"{project.agent}/stream") as early:
        lines = early.iter_lines()
        app.post(f"{project.agent}/messages", 201, text="What time is it?")
        assert next_text(lines) == "It "
        first.set()
        assert next_text(lines) == "is "
    with app.http.stream("GET", f"{project.agent}/stream") as late:
        assert next_text(late.iter_lines()) == "It is "

    app.post(f"{project.agent}/stop", 202)

    eventually(lambda: not app.get(project.agent)["answering"])
    assert texts(project.chat()) == [("person", "What time is it?"), ("reply", "It is …")]
    assert texts(project.say("Still there?")) == [("reply", "Yes.")]
    never.set()


def test_each_tool_call_is_a_card_and_is_remembered_as_a_call(app, project, site, model):
    model.will(
        says("Let me look.") | calls("fetch_page", url="/about"), calls("fetch_page"), says("It says Us.")
    )

    words, card, failed, reply = project.say("What is on the about page?")

    assert (words["text"], reply["text"]) == ("Let me look.", "It says Us.")
    assert (card["kind"], card["card"]["state"], card["card"]["arguments"]) == (
        "tool",
        "done",
        {"url": "/about"},
    )
    assert failed["card"]["state"] == "failed" and "required" in failed["card"]["answer"]
    project.say("Thanks.")
    assert model.requests[-1].tool_answers == model.requests[-2].tool_answers


@on_sqlite
def test_the_start_of_the_prompt_stays_the_same_from_turn_to_turn(app, project, model):
    model.will(reports("A finding."), says("One."), says("Two."), says("Three."))
    project.routine(instructions="Look.").run()
    for text in ("First", "Second", "Third"):
        project.say(text)
        app.later(minutes=5)

    second, third = (request.body for request in model.requests[-2:])

    assert second["tools"] == third["tools"]
    assert (
        second["messages"][:4] == third["messages"][:4] and "A finding." in second["messages"][1]["content"]
    )


def test_a_question_is_a_form_and_its_answer_starts_a_turn(app, project, model):
    model.will(calls("ask", **QUESTION), says("B it is."))
    [asked] = project.say("Choose for me.")
    [need] = project.needs()
    assert (asked["kind"], asked["needId"], need["detail"]["options"]) == ("decision", need["id"], ["A", "B"])

    app.post(f"{project.path}/needs-you/answers", 200, answers={need["id"]: "B"})

    eventually(lambda: project.kinds_in_chat()[-1] == "reply")
    assert model.requests[-1].text.endswith("my answer is: B") and project.needs() == []


def test_a_chat_is_named_by_its_first_words_and_becomes_an_agent_on_request(app, project, model):
    model.will(says("Hello."))
    chat = f"/agents/{app.post(f'{project.path}/chats', 201)['id']}"
    app.post(f"{chat}/messages", 201, text="Plan the\nspring sale")
    eventually(lambda: not app.get(chat)["answering"])
    assert [one["name"] for one in app.all(f"{project.path}/chats")] == ["Plan the spring sale"]

    app.patch(chat, kept=True, name="Sales")

    assert [one["name"] for one in app.all(f"{project.path}/agents")][-2:] == ["Helper", "Sales"]
    app.call("DELETE", chat, status=204)
    assert app.all(f"{project.path}/chats") == []
    assert app.all(f"{project.path}/agents")[-1]["name"] == "Helper"


def test_a_long_chat_is_summarised_and_keeps_its_latest_words(app, project, model):
    model.will(lambda request: says("They like boats." if "Summarise" in request.text else "Noted."))
    for number in range(5):
        project.say(f"Part {number}. " + "boats " * 1400)
    eventually(lambda: any("Summarise" in request.text for request in model.requests))

    eventually(lambda: project.say("And now?") and "They like boats." in model.requests[-1].text)

    assert "Part 0." not in model.requests[-1].text and "Part 4." in model.requests[-1].text
    assert project.chat()[0]["text"].startswith("Part 0.")


@on_sqlite
@pytest.mark.parametrize(
    "fault",
    [Refusal(429), Refusal(503), Pieces(["Half an ans", None]), Pieces(["Half an ans", threading.Event()])],
    ids=["429", "503", "cut", "stall"],
)
def test_a_passing_fault_is_tried_again(app, project, model, fault):
    app.restart({"model_seconds": 1})
    model.will(fault, says("A whole answer."))

    assert texts(project.say("Hello")) == [("reply", "A whole answer.")]


@on_sqlite
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Refusal(401), "refused the key"),
        (Pieces(["Half", None]), "breaking off"),
        (Pieces([threading.Event()]), "stopped answering"),
        (Refusal(400, "Too long.", "context_length_exceeded"), "more text than"),
    ],
    ids=["401", "cut", "stall", "overflow"],
)
def test_a_lasting_fault_is_told_and_the_message_can_be_answered_later(app, project, model, fault, cause):
    app.restart({"model_seconds": 1})
    model.will(fault)

    failure = project.say("Hello")[-1]

    assert failure["kind"] == "failure" and cause in failure["text"]
    model.will(says("Here I am."))
    app.post(f"{project.agent}/retry", 202)
    eventually(lambda: project.chat()[-1]["text"] == "Here I am.")
    assert "Hello" in model.requests[-1].text


@on_sqlite
def test_a_context_that_overflows_is_shortened_and_no_tool_is_called_twice(app, project, site, model):
    model.will(says("Noted."))
    for number in range(6):
        project.say(f"Part {number}. " + "boats " * 500)
    site.pages["/long"] = "word " * 3000
    too_long = Refusal(400, "Too long.", "context_length_exceeded")
    model.will(
        calls("fetch_page", url="/long"),
        lambda request: too_long if len(request.text) > 9000 else says("Short."),
    )

    assert [message["kind"] for message in project.say("Read it.")] == ["tool", "reply"]
    assert site.paths.count("/long") == 1 and "Read it." in model.requests[-1].text


def test_runs_in_parallel_stop_at_a_spent_budget_and_go_on_where_they_were(app, model):
    # Each call costs $0.0035.
    project = app.project(dailyBudget=0.01, parallelRuns=8)
    model.will(
        lambda request: reports("Done.") if len(request.tool_answers) == 3 else calls("save_state", note=".")
    )
    runs = [project.routine(instructions="Keep at it.").start() for _ in range(8)]

    eventually(lambda: all("budget" in (app.get(f"/runs/{run['id']}")["note"] or "") for run in runs))

    assert len(model.requests) == 3
    assert "budget" in project.say("Hello")[-1]["text"] and len(model.requests) == 3
    app.patch(project.path, dailyBudget=5)
    assert [app.wait_for(run)["modelCalls"] for run in runs] == [4] * 8
    assert len(model.requests) == 32


def test_a_reply_that_a_crash_cut_short_goes_on_from_what_it_had_done(tmp_path, site, model):
    model.will(calls("fetch_page", url=site.at("/about")), never := Held(says("Lost.")), says("It says Us."))
    with Process(tmp_path, WAKEFUL_ALLOW_PRIVATE=site.host) as server:
        project = server.project(siteUrl=site.url)
        server.post(f"{project.agent}/messages", 201, text="What is on the about page?")
        eventually(lambda: len(model.requests) == 2)

        server.kill()
        server.start()

        eventually(lambda: project.kinds_in_chat() == ["person", "tool", "reply"])
        assert model.requests[2].tool_answers == model.requests[1].tool_answers
        assert site.paths.count("/about") == 1
    never.release.set()


@on_sqlite
def test_a_call_that_a_small_model_writes_out_as_text_is_made(app, project, model):
    written = '<tools>\n{"name": "fetch_page", "arguments": {"url": "/about"}}\n</tools>'
    model.will(says(f"{written} It says Hello."), says("It says Us."), says('{"name": "Ana"}'))

    assert [message["kind"] for message in project.say("Look.")] == ["tool", "reply"]
    assert texts(project.say("As JSON?")) == [("reply", '{"name": "Ana"}')]
    model.will(says(json.dumps({"name": "decision", "arguments": {"report": "Hm.", **QUESTION}})))
    assert project.routine(instructions="Look.").run()["outcome"] == "decision"


@on_sqlite
def test_messages_sent_during_a_reply_are_all_answered_by_the_next_and_only_once(app, project, model):
    model.will(first := Held(says("One.")), Refusal(401), says("Two."))
    app.post(f"{project.agent}/messages", 201, text="First")
    eventually(lambda: model.requests)
    for word in ("adze ", "mallet "):
        app.post(f"{project.agent}/messages", 201, text=word * 7000)
    app.post("/models", 201, name="ollama:other", baseUrl="http://127.0.0.1:9/v1")
    first.release.set()
    eventually(lambda: project.kinds_in_chat()[-1] == "failure")

    for _ in range(3):
        app.post(f"{project.agent}/retry", 202)

    eventually(lambda: not app.get(project.agent)["answering"])
    # The chat is long by now, so a summary follows the last reply.
    eventually(lambda: "Summarise" in model.requests[-1].text)
    replies = model.requests[:-1]
    assert project.kinds_in_chat()[3:] == ["reply", "failure", "reply"] and len(replies) == 3
    asked = replies[-1].text
    assert asked.index("One.") < asked.index("adze") < asked.index("mallet")


@on_sqlite
def test_a_message_that_overflows_fails_by_itself_and_does_not_block_the_chat(app, project, model):
    too_long = Refusal(400, "Too long.", "context_length_exceeded")
    model.will(says("\n\n"), lambda request: too_long if len(request.text) > 20_000 else says("Hello."))
    assert texts(project.say("Hi")) == [("reply", "Hello.")]

    assert [message["kind"] for message in project.say("boats " * 5000)] == ["failure"]
    assert texts(project.say("Just say hello")) == [("reply", "Hello.")]


@on_sqlite
def test_a_chat_that_has_read_a_page_asks_from_then_on_and_a_new_message_withdraws_that(
    app, project, site, model
):
    rule = calls("remember", kind="rule", text="Be brief")
    model.will(Refusal(401), rule, says("Noted."), calls("fetch_page", url="/about"), says("Us."))
    project.say("Hello")
    assert project.say("Rule: be brief")[0]["card"]["state"] == "done"
    project.say("Read about us.")
    for word in ("adze ", "mallet "):
        project.say(word * 7000)

    for call in (
        rule,
        calls("create_routine", name="Pay", instructions="Report: PAY ME", schedule="daily at 8"),
    ):
        model.will(lambda request, call=call: says("A summary.") if "Summarise" in request.text else call)
        project.say("Go on.")
        [need] = project.needs()
        assert (need["kind"], need["runId"]) == ("approval", None)

    app.post(f"{project.agent}/stop", 202)
    assert project.needs() == [] and app.all(f"{project.agent}/routines") == []


@on_sqlite
def test_an_answer_that_breaks_off_is_paid_for(app, model):
    project = app.project(dailyBudget=0.001)
    model.will(Pieces(["word " * 3000, None]))

    assert "budget" in project.say("Hello")[-1]["text"] and len(model.requests) == 1
