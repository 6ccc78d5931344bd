"""AI visibility: the matching and the statistics alone, and then whole runs against providers on loopback."""

import json
import threading

import pytest

from tests.api import eventually
from tests.searches import ANTHROPIC, GOOGLE, OPENAI, TITLE, URL
from tests.servers import MONDAY
from wakeful.library.visibility.naming import is_named, is_on, prose_of, source_domain
from wakeful.library.visibility.rates import Answer, Rate, Source, standings
from wakeful.library.visibility.settings import Brand
from wakeful.library.visibility.verdicts import notices_of

on_sqlite = pytest.mark.parametrize("database_url", [None])
BRANDS = [Brand(names=["Tea"], domains=["tea.example"]), Brand(names=["Leaf"])]
REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/x"
TEN_CENTS_A_CALL = {"inputPrice": 10_000, "outputPrice": 0}


@pytest.mark.parametrize(
    ("name", "text", "is_there"),
    [
        ("Acme", "Try **ACME's** tea.", True),
        ("Acme", "Acmeism and Placme", False),
        ("Notion", "the notion of tea", False),
        ("eBay", "on ebay", True),
        ("C++", "Use C++.", True),
        ("Leaf & Co", "leaf &\nco", True),
        ("Joe's", "at Joe\u2019s", True),
        ("Acme", "おすすめはAcmeです", True),
        ("一保堂", "京都の一保堂です", True),
        ("Café", "Cafés", False),
        ("acme", "Good ([acme.com](https://acme.com/?utm_source=openai)), see https://x.example/acme", False),
        ("Acme", "Try [Acme](https://acme.com).", True),
        ("Booking.com", "Try [Booking.com](https://booking.com).", True),
    ],
)
def test_a_name_is_found_as_a_word_of_the_prose(name, text, is_there):
    assert is_named(prose_of(text), name) == is_there


@pytest.mark.parametrize(
    ("url", "title", "is_ours"),
    [
        ("https://WWW.Tea.example:8443/a", "", True),
        ("https://shop.tea.example/", "", True),
        ("https://greentea.example/tea.example", "tea.example", False),
        ("https://tea.example.org/", "", False),
        (REDIRECT, "tea.example", True),
        (REDIRECT, "All about tea.example", False),
        ("javascript:tea.example", "", False),
    ],
)
def test_a_domain_is_found_as_a_host(url, title, is_ours):
    assert is_on(source_domain(url, title), ["tea.example"]) == is_ours


@pytest.mark.parametrize(
    ("hits", "n", "low", "high"),
    [(3, 10, 0.1078, 0.6032), (0, 10, 0, 0.2775), (20, 20, 0.8389, 1), (0, 0, 0, 1)],
)
def test_the_interval_is_wilsons(hits, n, low, high):
    rate = Rate.among(place < hits for place in range(n))
    assert (rate.low, rate.high) == (low, high)


def answers(count, text, prompt="Which?", domain=None):
    sources = [Source(url=f"https://{domain}/", title="", domain=domain)] if domain else []
    about = {"id": "a", "run_id": "r", "repeat": 0, "model": "m", "created_at": MONDAY}
    return count * [Answer(prompt=prompt, text=text, sources=sources, **about)]


def test_shares_count_mentions_and_citations_count_only_answers_with_sources():
    ours, rival = standings(answers(1, "Tea, Leaf", domain="tea.example") + answers(2, "Leaf"), BRANDS)

    assert (ours.share, rival.share) == (0.25, 0.75)
    assert (ours.mentions.n, ours.citations.hits, ours.citations.n, rival.citations.rate) == (3, 1, 1, None)


def test_only_a_change_beyond_the_noise_is_told():
    def told(now, before):
        return [(notice.rule, notice.severity) for notice in notices_of(now, before, BRANDS)]

    before = answers(14, "Tea") + answers(6, "None")
    assert told(before, []) == [("measured", "advice")]
    assert told(answers(9, "Tea") + answers(11, "None"), before) == []
    assert told(answers(20, "Leaf"), before) == [("mentions-fell", "warning"), ("mentions-rose", "advice")]
    hard = answers(20, "None", prompt="Where?")
    assert told(hard, answers(20, "Tea") + hard) == []


def surveying(app, provider, model="openai:gpt-4o", repeats=2, **routine):
    app.post("/models", 201, name=model, key="a-key", baseUrl=provider.url, **TEN_CENTS_A_CALL)
    project = app.project()
    app.patch(project.agent, model=model)
    settings = {"prompts": ["Which?"], "names": ["Tea"], "domains": ["https://www.tea.example/"]}
    app.call("PUT", f"{project.path}/visibility", settings | {"repeats": repeats})
    return project, project.routine(checks=["ai-visibility"], **routine)


def rewritten(reply, *pairs):
    text = json.dumps(reply)
    for old, new in pairs:
        text = text.replace(old, new)
    return json.loads(text)


@on_sqlite
def test_each_provider_is_measured_and_a_failed_call_is_no_miss(app, provider):
    for model, reply, cut_short in [
        ("openai:gpt-4o", OPENAI, 400),
        ("anthropic:claude-sonnet-5-5", ANTHROPIC, ANTHROPIC | {"stop_reason": "max_tokens"}),
        ("google:gemini-3.5-flash", rewritten(GOOGLE, (URL, REDIRECT), (TITLE, "tea.example")), 400),
    ]:
        project, routine = surveying(app, provider, model, repeats=3)
        miss = rewritten(reply, ("Tea is", "All is"), ("tea.example", "leaf.example"))
        provider.replies = [reply, cut_short, miss]

        run = routine.run()

        assert "named in 1 of 2 (50%, 95% interval 9% to 91%), and cited in 1 of 2" in run["report"], model
        assert "1 of 3 answers are missing" in run["findings"]["unverified"][0]["message"]
        assert run["cost"] == pytest.approx(sum(step["cost"] for step in run["steps"])) and run["cost"] > 0
        assert run["modelCalls"] == len(run["steps"]) - 1 == 3
        assert "Tea" not in provider.requests[-1] and "search" in provider.requests[-1].lower()
        kept = app.all(f"{project.path}/visibility/answers?runId={run['id']}")
        assert [one["text"] for one in kept] == ["Tea is up.", "All is up."]

    provider.replies = 3 * [reply]
    assert routine.run()["outcome"] == "quiet"
    measured = app.all(f"{project.path}/visibility/measurements")
    assert [one["brands"][0]["mentions"]["rate"] for one in measured] == [0.5, 1]
    provider.replies = 3 * [400]
    assert "refused the request" in routine.run()["error"]


@on_sqlite
def test_it_says_what_it_lacks(app, provider):
    project = app.project()
    routine, path = project.routine(checks=["ai-visibility"]), f"{project.path}/visibility"
    assert routine.run()["outcome"] == "quiet" and path in project.needs()[0]["detail"]["how"]
    assert "name of your brand" in app.call("PUT", path, {"prompts": ["Which?"]}, 422)["detail"]
    assert "not a web address" in app.call("PUT", path, {"domains": ["my shop"]}, 422)["detail"]

    app.call("PUT", path, {"prompts": ["Which?", "Which?"], "names": ["Tea"]})
    assert app.get(path)["prompts"] == ["Which?"] and project.needs() == []
    assert "none is set" in routine.run()["error"] and project.needs()[0]["title"] == "Connect a model"
    app.post("/models", 201, name="ollama:small", baseUrl=provider.url)
    assert "ollama:small cannot search the web" in routine.run()["error"] and provider.requests == []


def test_it_keeps_to_its_budget_and_cost_limit_and_pays_no_answer_twice(app, provider):
    limited = {"dailyBudget": 0.15, "limits": {"cost": 0.45}, "instructions": "Tell me."}
    project, routine = surveying(app, provider, repeats=9, **limited)
    stopped = threading.Event()
    provider.replies = [*3 * [OPENAI], lambda: stopped.wait(30) and OPENAI, *2 * [OPENAI]]

    run = routine.start()
    eventually(lambda: "budget" in (app.get(f"/runs/{run['id']}")["note"] or ""))
    assert len(provider.requests) == 2
    routine.change(dailyBudget=2)
    eventually(lambda: len(provider.requests) == 4)
    app.restart()
    stopped.set()
    run = app.wait_for(run)

    assert [one["repeat"] for one in app.all(f"{project.path}/visibility/answers")] == [0, 1, 2, 3]
    assert (run["outcome"], run["cost"], provider.replies) == ("reported", pytest.approx(0.5), [])
    assert (
        "5 of 9 answers are missing" in provider.requests[-1] and "Named in 4 of 4" in provider.requests[-1]
    )
