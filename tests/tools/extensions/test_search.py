"""Web search, through a SearXNG and through a provider, both on loopback."""

import json

import pytest

from tests.api import eventually
from tests.model import calls, reports, says
from tests.searches import OPENAI, TITLE, URL
from tests.sites import Reply
from tests.tools.extensions.using import answer
from tests.tools.scripts import answer_approval, on_sqlite


def as_json(body):
    return Reply(json.dumps(body), type="application/json")


@on_sqlite
def test_a_searxng_is_tested_when_saved_and_a_run_asks_unless_it_has_the_open_web(app, project, site, model):
    model.will(says("Hello."))
    project.say("Hello.")
    assert "search_web" not in model.requests[-1].tools
    site.outage = Reply("Forbidden", 403)
    assert "search.formats" in app.call("PUT", "/search", {"url": site.url}, 422)["detail"]
    site.outage = as_json({"results": [{"url": URL, "title": TITLE, "content": "Up."}] * 30})
    assert app.call("PUT", "/search", {"url": site.url})["source"] == "saved"

    assert answer(project, model, "search_web", query="tea & milk").count(URL) == 8
    assert site.requests[-1].path == "/search?q=tea+%26+milk&format=json"
    site.outage = as_json({"results": [], "unresponsive_engines": [["brave", "timeout"]]})
    assert "brave (timeout)" in answer(app.project(), model, "search_web", query="tea")

    routine, asked = project.routine(instructions="Search."), len(site.requests)
    model.will(*2 * [calls("search_web", query="tea"), reports("Searched.")])
    run = app.wait_for(routine.start(), "waiting")
    assert len(site.requests) == asked
    answer_approval(project, "approve")
    app.wait_for(run)
    app.patch(project.agent, openWeb=True)
    assert routine.run()["state"] == "completed" and len(site.requests) == asked + 2

    app.call("DELETE", "/search", status=204)
    assert app.get("/search") == {"url": None, "source": None}


@on_sqlite
def test_a_providers_search_sees_only_the_query_and_is_paid_from_the_budget(app, project, provider):
    ten_cents_a_call = {"inputPrice": 10_000, "outputPrice": 0}
    app.post("/models", 201, name="openai:gpt-4o", key="a-key", baseUrl=provider.url, **ten_cents_a_call)
    app.patch(project.agent, openWeb=True)
    call = {
        "type": "function_call",
        "call_id": "call_1",
        "name": "search_web",
        "arguments": '{"query": "tea"}',
    }
    routine = project.routine(instructions="Mind our rivals.", dailyBudget=0.35)
    provider.replies = [OPENAI | {"output": [call]}, OPENAI, OPENAI, OPENAI | {"output": [call]}]

    run = routine.run()

    _, search, last = provider.requests
    assert json.loads(search)["tools"][0]["type"] == "web_search" and "rivals" not in search
    assert URL in last and run["cost"] == pytest.approx(0.3)
    held = routine.start()
    eventually(lambda: "budget" in (app.get(f"/runs/{held['id']}")["note"] or ""))
    assert len(provider.requests) == 4 and "so none was made" in json.dumps(app.get(f"/runs/{held['id']}"))
