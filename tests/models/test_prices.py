"""What a call costs, through each provider's own adapter."""

from decimal import Decimal

import pytest
from pydantic_ai import ModelResponse, RequestUsage, TextPart

from tests.models.wire_formats import TEXT, providers
from wakeful.models.connections import Connection, is_local
from wakeful.models.providers import open_model

# Fresh, cached and written tokens, each at the provider's published dollars for a million.
COSTS = {
    "anthropic:claude-haiku-4-5": (1000 * 1 + 4000 * 0.10 + 2000 * 1.25 + 100 * 5) / 1e6,
    "openai:gpt-5": (1000 * 1.25 + 4000 * 0.125 + 100 * 10) / 1e6,
    "openai-chat:gpt-4o": (1000 * 2.50 + 4000 * 1.25 + 100 * 10) / 1e6,
    "google:gemini-2.5-flash": (1000 * 0.30 + 4000 * 0.03 + 100 * 2.50) / 1e6,
}
OF_THE_ENVIRONMENT = "from-the-environment"


@pytest.mark.filterwarnings("ignore:Model .* is deprecated")
@pytest.mark.parametrize("database_url", [None])
def test_each_provider_streams_a_chat_with_tools_and_is_charged_its_prices(app, monkeypatch):
    for provider in ("ANTHROPIC", "OPENAI", "GOOGLE", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", OF_THE_ENVIRONMENT)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", OF_THE_ENVIRONMENT)
    with providers() as server:
        for name, cost in COSTS.items():
            project = app.project()
            made = app.post("/models", 201, name=name, baseUrl=server.url, isDefault=True)
            assert made["priceSource"] == "list"

            server.calls = [("remember", {"text": "The shop opens at nine.", "kind": "fact"})]
            card, reply = project.say("Remember when we open.")
            assert (card["card"]["state"], reply["text"]) == ("done", TEXT), name
            assert card["card"]["answer"][:10] in str(server.requests[-1][1])
            assert app.get(f"{project.path}/spending")["total"] == pytest.approx(2 * cost), name

            server.calls = [("report", {"report": "Seen."})]
            assert project.routine(instructions="Look.").run()["cost"] == pytest.approx(cost), name

            server.calls = [("confirm", {"word": "awake"})]
            trial = app.post(f"/models/{made['id']}/test")
            assert (trial["failure"], trial["cost"]) == (None, pytest.approx(cost)), name
            assert OF_THE_ENVIRONMENT not in str(server.requests), name

        app.patch(f"/models/{made['id']}", inputPrice=2, outputPrice=10)
        project = app.project()
        project.say("Hello")
        assert app.get(f"{project.path}/spending")["total"] == pytest.approx((5000 * 2 + 100 * 10) / 1e6)

        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {OF_THE_ENVIRONMENT}")
        assert "would be sent" in app.post("/models", name="ollama:any", baseUrl=server.url)["problem"]


def test_an_unlisted_model_is_charged_cautiously_unless_it_is_local():
    hosted, local = (
        open_model("openai-chat:unlisted", Connection(base_url=url))
        for url in ("https://models.example/v1", "http://127.0.0.1:9/v1")
    )
    usage = RequestUsage(input_tokens=1000, output_tokens=100)
    answer = ModelResponse([TextPart("Yes.")], usage=usage, model_name="unlisted")
    assert (hosted.price_source, hosted.cost_of(answer)) == ("cautious", Decimal("0.0225"))
    assert (local.price_source, local.cost_of(answer)) == ("local", 0)


def test_local_is_ollama_or_a_private_address():
    for host in ("localhost", "[::1]", "192.168.1.9", "10.0.0.2:8000", "vllm", "box.local"):
        assert is_local("openai-chat:x", f"http://{host}/v1")
    for url in ("https://models.example/v1", "http://localhost.example", None):
        assert not is_local("openai-chat:x", url)
    assert is_local("ollama:x", "https://models.example/v1")
