import json

import pytest

from tests.model import NAME, Held, Refusal, says
from tests.watcher.proposing.pages import BASE, LAYOUTS, page
from wakeful.models.providers import open_model
from wakeful.watcher.proposing.by_model import Chosen, choose_candidate, choose_repair
from wakeful.watcher.proposing.candidates import propose
from wakeful.watcher.proposing.proposals import Repair
from wakeful.watcher.reading.readings import Reading

pytestmark = pytest.mark.anyio


async def chosen(seconds=30):
    candidates = propose(page(LAYOUTS["semantic"]()), BASE, "")
    return await choose_candidate(open_model(NAME), "the wording", candidates, seconds)


async def test_the_model_picks_and_names_from_fenced_options(model):
    model.will(says(json.dumps({"option": "B", "name": " Rival\n wording\u0000"})))
    assert await chosen() == Chosen(1, "Rival wording", pytest.approx(0.0035))
    given = model.requests[0].body["messages"][1]["content"]
    assert given.startswith("<data-")
    assert "Request: the wording" in given
    assert "plans[Lite].price = $300 / mo" in given


@pytest.mark.parametrize("option", ["none", "F"])
async def test_an_answer_that_is_no_option_is_none(model, option):
    model.will(says(json.dumps({"option": option, "name": "Rival"})))
    assert await chosen() == Chosen(None, None, pytest.approx(0.0035))


@pytest.mark.parametrize(
    ("answer", "told"), [(says("Hm."), "not a choice"), (Refusal(401), "refused the key")]
)
async def test_a_failure_is_told_and_not_raised(model, answer, told):
    model.will(answer)
    result = await chosen()
    assert result.index is None
    assert told in result.failure


async def test_a_slow_model_is_given_up_on(model):
    model.will(held := Held(says("{}")))
    assert "did not answer within 0.05 s" in (await chosen(0.05)).failure
    held.release.set()


async def test_a_repair_is_chosen_beside_the_baseline(model):
    model.will(says('{"option": "A"}'))
    options = [Repair(spec=BASE, told=[], lines=["Open daily"])]
    assert (
        await choose_repair(open_model(NAME), Reading("html", "Open on weekdays"), options, 30)
    ).index == 0
    assert "Before: Open on weekdays\nOption A: Open daily" in model.requests[0].text


async def test_with_no_options_the_model_is_not_asked(model):
    assert await choose_repair(open_model(NAME), Reading("html", ""), [], 30) == Chosen(None, None, 0)
    assert model.requests == []
