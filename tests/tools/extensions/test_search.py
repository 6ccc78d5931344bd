"""Web search, through a SearXNG and through a provider, both on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic_ai.usage import RunUsage

from tests.api import eventually
from tests.model import calls, reports, says
from tests.sites import Reply
from tests.tools.extensions.using import answer
from tests.tools.scripts import answer_approval, on_sqlite
from wakeful.models import web_search
from wakeful.models.connections import Connection
from wakeful.models.providers import open_model

URL, TITLE = "https://tea.example/prices", "Tea prices"


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.replies.pop(0)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider():
    """It gives its `replies` in turn."""
    with HTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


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


ANTHROPIC = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-sonnet-5-5",
    "stop_reason": "end_turn",
    "content": [
        {
            "type": "text",
            "text": "Tea is up.",
            "citations": [
                {"type": "web_search_result_location", "url": URL, "title": TITLE}
                | {"encrypted_index": "x", "cited_text": "Up."}
            ],
        }
    ],
    "usage": {"input_tokens": 9, "output_tokens": 9, "server_tool_use": {"web_search_requests": 1}},
}
OPENAI = {
    "id": "resp_1",
    "object": "response",
    "created_at": 1,
    "model": "gpt-4o",
    "status": "completed",
    "output": [
        {
            "type": "web_search_call",
            "id": "ws_1",
            "status": "completed",
            "action": {"type": "search", "query": "tea"},
        },
        {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "content": [
                {
                    "type": "output_text",
                    "text": "Tea is up.",
                    "annotations": [
                        {"type": "url_citation", "url": URL, "title": TITLE, "start_index": 0, "end_index": 3}
                    ],
                }
            ],
        },
    ],
    "usage": {"input_tokens": 10, "output_tokens": 9, "total_tokens": 19},
}
GOOGLE = {
    "modelVersion": "gemini-3.5-flash",
    "candidates": [
        {
            "content": {"role": "model", "parts": [{"text": "Tea is up."}]},
            "finishReason": "STOP",
            "groundingMetadata": {
                "webSearchQueries": ["tea"],
                "groundingChunks": [{"web": {"uri": URL, "title": TITLE}}],
                "groundingSupports": [
                    {"segment": {"endIndex": 3, "text": "Tea"}, "groundingChunkIndices": [0]}
                ],
            },
        }
    ],
    "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 9, "totalTokenCount": 18},
}


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("anthropic:claude-sonnet-5-5", ANTHROPIC),
        ("openai:gpt-4o", OPENAI),
        ("google:gemini-3.5-flash", GOOGLE),
    ],
)
async def test_each_providers_citations_become_sources(name, reply, provider):
    provider.replies, usage = [reply], RunUsage()

    found = await web_search.search(open_model(name, Connection("a-key", provider.url)), "tea", usage)

    assert found == f"Tea is up.\n\nSources:\n{TITLE} {URL}"
    assert usage.web_searches == 1 and usage.cost > 0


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
