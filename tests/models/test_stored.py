"""Models that are set in the app."""

import os
from datetime import timedelta

import pytest

from tests.api import eventually
from tests.judge import NAME as JUDGE
from tests.judge import scripted_judge
from tests.model import NAME, TOKENS_IN, TOKENS_OUT, Refusal, calls, reports, says, scripted_model
from tests.sites import closed_url

KEY = "sk-a-key-set-in-the-app"
on_sqlite = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def server():
    """A provider that the environment does not name."""
    with scripted_model() as server:
        server.url, server.keys = server.environment["OPENAI_BASE_URL"], []

        class Recording(server.RequestHandlerClass):
            def do_POST(self):
                server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
                super().do_POST()

        server.RequestHandlerClass = Recording
        yield server


def test_a_model_works_once_it_is_added_and_after_a_restart_and_is_gone_once_deleted(app, project, server):
    assert [message["kind"] for message in project.say("Hello")] == ["notice"]
    assert [need["title"] for need in project.needs()] == ["Connect a model"]

    made = app.post("/models", 201, name=NAME, key=KEY, baseUrl=server.url)
    path = f"/models/{made['id']}"
    assert (made["hasKey"], made["isDefault"], made["servesAs"]) == (True, True, ["default", "judge"])
    assert project.needs() == [] and KEY not in str(app.get("/models")) + str(os.environ)

    server.will(says("Hi."), reports("Done."), calls("confirm", word="awake"), says("Nonsense"))
    assert project.say("Hello")[0]["text"] == "Hi."
    routine = project.routine(instructions="Look.")
    assert routine.run()["outcome"] == "reported"
    trial = app.post(f"{path}/test", 200)
    assert (trial["worked"], trial["failure"]) == (["answer", "tool call"], None)
    app.patch(routine.path, 422, event={"text": "whenever the moon feels blue"})
    spending = app.get(f"{project.path}/spending")
    assert {purpose for purpose, cost in spending["byPurpose"].items() if cost} == {"turn", "compile"}
    assert (
        spending["total"] == pytest.approx(3 * trial["cost"]) and spending["budget"] > spending["total"] > 0
    )

    app.restart(days=1)
    assert app.get(f"{project.path}/spending")["total"] == 0
    assert project.say("Again")[0]["text"] == "Nonsense" and set(server.keys) == {KEY}

    second = app.post("/models", 201, name="ollama:other", baseUrl=server.url, isDefault=True)
    assert [model["isDefault"] for model in app.get("/models")["items"]] == [False, True]
    app.call("DELETE", f"/models/{second['id']}", status=204)
    app.call("DELETE", path, status=204)
    assert [message["kind"] for message in project.say("Hello")] == ["notice"]


@on_sqlite
def test_a_key_goes_only_where_it_was_meant_to(app, project, model, server):
    [listed] = app.get("/models")["items"]
    assert (listed["id"], listed["readOnly"]) == ("WAKEFUL_MODEL", True)
    assert "WAKEFUL_MODEL" in app.patch("/models/WAKEFUL_MODEL", 409, isJudge=True)["detail"]

    made = app.post("/models", 201, name="openai-chat:mine", baseUrl=server.url)
    path = f"/models/{made['id']}"
    assert made["servesAs"] == [] and (made["priceKnown"], made["priceSource"]) == (True, "local")
    server.will(says("Mine."))
    model.will(says("The environment's."))
    assert project.say("Who?")[0]["text"] == "The environment's."
    assert "did not call the tool" in app.post(f"{path}/test")["failure"]
    assert server.keys == ["no-key"]

    app.patch(path, key=KEY)
    assert app.patch(path, baseUrl=f"{server.url}/other/")["hasKey"]
    app.patch(project.agent, model="openai-chat:its-sibling")
    assert project.say("Who?")[0]["text"] == "Mine." and server.keys[-1] == KEY
    assert "'Helper'" in app.call("DELETE", path, status=409)["detail"]

    server.will(Refusal(400, f"I dislike {KEY}"))
    assert "I dislike \\[the key\\]" in project.say("Who?")[0]["text"]
    assert not any(KEY.encode() in file.read_bytes() for file in app.settings["data"].glob("wakeful.*"))
    server.will(Refusal(401, KEY))
    assert app.post(f"{path}/test")["failure"].endswith("refused the key. Correct it under Settings.")

    assert not app.patch(path, baseUrl=closed_url())["hasKey"]
    assert "could not be reached" in app.post(f"{path}/test")["failure"]


@on_sqlite
def test_bad_input_is_refused_and_a_bad_stored_model_stops_nothing(app, project, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    for field, fields in [
        ("name", {"name": "gpt-4o"}),
        ("name", {"name": "bedrock:x"}),
        ("key", {"key": f"{KEY}\nX: y"}),
        ("baseUrl", {"baseUrl": f"http://me:{KEY}@127.0.0.1"}),
        ("baseUrl", {"baseUrl": f"http://127.0.0.1/?key={KEY}"}),
        ("outputPrice", {"inputPrice": 1}),
        ("isDefault", {"name": JUDGE, "isDefault": True}),
    ]:
        problem = app.post("/models", 422, **{"name": NAME, **fields})
        assert problem["field"] == field and KEY not in str(problem)

    keyless = app.post("/models", 201, name="anthropic:not-on-the-list")
    assert "no key" in keyless["problem"]
    assert app.post("/models", 422, name=keyless["name"])["field"] == "name"
    unpriced = app.patch(f"/models/{keyless['id']}", key=KEY)
    assert (unpriced["problem"], unpriced["priceKnown"]) == (None, False) and "$15" in unpriced["warning"]

    (app.settings["data"] / "secret.key").unlink()
    app.restart()
    assert "enter the key again" in app.get("/models")["items"][0]["problem"]
    assert "enter the key again" in project.say("Hello")[0]["text"]
    assert not app.patch(f"/models/{keyless['id']}", name="google:another")["hasKey"]


@on_sqlite
def test_the_owners_prices_and_judge_count_at_once_and_a_change_releases_held_runs(app, project, server):
    made = app.post("/models", 201, name="ollama:mine", baseUrl=server.url, inputPrice=1000, outputPrice=2000)
    server.will(reports("Done."))
    cost = (TOKENS_IN * 1000 + TOKENS_OUT * 2000) / 1e6
    app.patch(project.path, dailyBudget=cost / 2)
    routine = project.routine(instructions="Look.")
    assert routine.run()["cost"] == pytest.approx(cost)

    path = f"/runs/{routine.start()['id']}"
    eventually(lambda: "budget" in (app.get(path)["note"] or ""))
    app.now += timedelta(days=1)
    app.patch(f"/models/{made['id']}", inputPrice=None, outputPrice=None)
    assert app.wait_for(app.get(path))["cost"] == 0

    with scripted_judge() as judge:
        url = judge.environment["TYPESAFE_BASE_URL"]
        added = app.post("/models", 201, name=JUDGE, key=KEY, baseUrl=url)
        assert added["servesAs"] == ["judge"] and app.services.asking.model == JUDGE
        assert app.post(f"/models/{added['id']}/test")["worked"] == ["answer"]
    assert "only be the judge" in app.patch(project.agent, 422, model=JUDGE)["detail"]
