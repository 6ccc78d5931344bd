import asyncio
import json

import pytest

from tests.judge import KEY, NAME, TOKENS_IN, Busy, Held, Raw, Refusal, scripted_judge
from tests.sites import closed_url
from wakeful.models.judge import open_judge
from wakeful.models.questions import Question
from wakeful.settings import Settings

pytestmark = pytest.mark.anyio

NUTS = Question("Does it contain nuts?", "Nutmeg is not a nut.")
VEGAN = Question("Is it vegan?")


@pytest.fixture(params=[NAME, "system-one:clm-latest"])
def server(request, monkeypatch):
    monkeypatch.setattr("wakeful.models.judge._RETRY_DELAYS", (0.01, 0.01))
    with scripted_judge() as server:
        for name, value in (server.environment | {"WAKEFUL_JUDGE": request.param}).items():
            monkeypatch.setenv(name, value)
        yield server


async def ask(**settings):
    return await open_judge(Settings(**settings)).ask("Almond cake", [NUTS, VEGAN])


async def test_one_call_answers_every_question_with_the_guidance_apart_from_the_text(server):
    server.will([0.98, 0.0])
    judgement = await ask()
    assert (judgement.probabilities, judgement.failure) == ([0.98, 0.0], None)
    assert (judgement.input_tokens, judgement.output_tokens) == (TOKENS_IN, 2)
    [request] = server.requests
    assert (request.text, request.authorization) == ("Almond cake", f"Bearer {KEY}")
    assert request.questions == ["Does it contain nuts?\n\nNutmeg is not a nut.", "Is it vegan?"]


async def test_jev_has_a_price_and_a_model_of_ones_own_has_none(server):
    assert ((await ask()).cost > 0) == (Settings().judge == NAME)


async def test_answers_are_matched_by_id_and_not_by_their_order(server):
    def backwards(request):
        first, second = request.body["questions"]
        answers = {second: {"type": "noul", "noul": 0.2}, first: {"type": "noul", "noul": 0.8}}
        return Raw(json.dumps({"model": "jev", "answers": answers, "usage": {}}))

    server.will(backwards)
    assert (await ask()).probabilities == [0.8, 0.2]


async def test_no_questions_make_no_call(server):
    assert (await open_judge(Settings()).ask("Almond cake", [])).probabilities == []
    assert server.requests == []


@pytest.mark.parametrize("status", [429, 529])
async def test_a_busy_server_is_asked_again(server, status):
    server.will(Refusal(status), 0.9)
    assert (await ask()).probabilities == [0.9, 0.9]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("answer", "calls", "words"),
    [
        (Refusal(400, f"Bad request with {KEY}"), 1, "Bad request with [the key]"),
        (Refusal(401, f"{KEY} is wrong"), 1, "refused the key"),
        (Refusal(404), 1, "Correct WAKEFUL_JUDGE"),
        (Refusal(422, "No such field"), 1, "No such field"),
        (Refusal(429), 3, "slow down"),
        (Refusal(529), 3, "errors of its own"),
        (Busy(3600), 1, "slow down"),
    ],
)
async def test_a_refusal_is_no_answer_and_is_told_without_the_key(server, answer, calls, words):
    server.will(answer)
    judgement = await ask()
    assert (judgement.probabilities, len(server.requests)) == ([None, None], calls)
    assert words in judgement.failure and KEY not in judgement.failure


@pytest.mark.parametrize(
    "nonsense",
    [float("nan"), float("-inf"), -0.1, 1.5, None, "no", [], Raw("I think not."), Raw(""), Raw("{}")],
    ids=repr,
)
async def test_nonsense_is_no_answer_and_never_a_no(server, nonsense):
    server.will(nonsense)
    judgement = await ask()
    assert judgement.probabilities == [None, None]
    assert "no usable answer" in judgement.failure


async def test_a_question_that_is_left_out_has_no_answer(server):
    server.will([0.9])
    judgement = await ask()
    assert judgement.probabilities[1] is None and judgement.failure


async def test_a_late_answer_is_not_waited_for(server):
    server.will(held := Held(0.0))
    judgement = await ask(judge_seconds=0.2)
    held.release.set()
    assert judgement.probabilities == [None, None]
    assert "within 0.2 s" in judgement.failure and "WAKEFUL_JUDGE_SECONDS" in judgement.failure


async def test_a_retry_that_is_late_is_not_waited_for_either(server):
    server.will(Refusal(529), held := Held(0.0))
    judgement = await ask(judge_seconds=0.5)
    held.release.set()
    assert judgement.probabilities == [None, None] and "within 0.5 s" in judgement.failure


async def test_a_server_that_is_down_is_no_answer(server, monkeypatch):
    for name in ("TYPESAFE_BASE_URL", "SYSTEM_ONE_BASE_URL"):
        monkeypatch.setenv(name, closed_url())
    judgement = await ask()
    assert judgement.probabilities == [None, None] and "could not be reached" in judgement.failure


async def test_cancelling_the_question_is_not_swallowed(server):
    server.will(held := Held(0.9))
    asking = asyncio.create_task(ask())
    while not server.requests:
        await asyncio.sleep(0.01)
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    held.release.set()


async def test_calls_at_once_each_get_their_own_answer_and_tokens(server):
    server.will(lambda request: float(request.text))
    judge = open_judge(Settings())
    rated = [number / 20 for number in range(20)]
    judgements = await asyncio.gather(*(judge.ask(str(one), [VEGAN]) for one in rated))
    assert [(j.probabilities, j.input_tokens) for j in judgements] == [([one], TOKENS_IN) for one in rated]
