import asyncio
import json

import pytest
from pydantic_ai.models.openai import OpenAIChatModel

from tests.model import NAME, Held, Refusal, calls, says
from tests.triggers.drafts import INVENTORY, entry, on
from wakeful.models.providers import open_model
from wakeful.triggers.by_model import compile_by_model
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.inventory import Inventory

pytestmark = pytest.mark.anyio

NUTS = "when a recipe contains nuts"
DRAFT = {"when": [entry("recipe", question="Does it contain nuts?")]}


def drafts(draft):
    return says(json.dumps(draft))


async def compiled(text=NUTS, inventory=INVENTORY, seconds=30):
    return await compile_by_model(open_model(NAME), text, inventory, seconds)


async def test_one_call_gives_a_rule_with_its_version_and_cost(model):
    model.will(drafts(DRAFT))
    drafted = await compiled()
    assert (drafted.result.version, drafted.result.when[0].judge.question) == (2, "Does it contain nuts?")
    assert drafted.cost == pytest.approx(0.0035)
    [request] = model.requests
    assert (request.body["temperature"], request.body["response_format"]["type"]) == (0, "json_schema")


async def test_a_model_with_no_schema_output_answers_through_a_tool(model):
    model.will(calls("final_result", **DRAFT))
    plain = OpenAIChatModel("home-made", profile={"supports_json_schema_output": False})
    assert (await compile_by_model(plain, NUTS, INVENTORY, 30)).result.version == 2


async def test_the_prompt_starts_the_same_for_every_project_and_fences_the_sentence(model):
    model.will(drafts(DRAFT))
    await compiled()
    await compiled("when the site is down", Inventory())
    (fixed, given), (again, _) = (
        [one["content"] for one in sent.body["messages"]] for sent in model.requests
    )
    assert fixed == again
    assert all(kind in fixed for kind in KINDS)
    assert given.startswith("<data-")
    assert f"{NUTS}\n</data-" in given


async def test_a_large_inventory_is_cut_to_the_names_nearest_the_sentence(model):
    model.will(drafts(DRAFT))
    many = {f"type{number}": [f"field{n}" for n in range(100)] for number in range(500)}
    await compiled(inventory=Inventory(content_types={**many, "recipe": ["title"]}))
    given = model.requests[0].body["messages"][1]["content"]
    assert "contentType: recipe (title), type" in given
    assert len(given) < 2200


@pytest.mark.parametrize(
    ("reason", "code", "words"),
    [
        ("unsupported", "unsupported", "use a schedule"),
        ("needs_watch", "needs_watch", "Add a watch"),
        ("unknown_name", "unknown_name", "Use blogPost, recipe"),
        ("unclear", "needs_model", "could not make a rule"),
    ],
)
async def test_the_model_may_refuse(model, reason, code, words):
    model.will(drafts({**DRAFT, "refuse": reason}))
    refusal = (await compiled()).result
    assert refusal.code == f"routine_trigger_{code}"
    assert words in refusal.message


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (says("Sure! Here is your rule."), "something that is not a rule"),
        (says(""), "something that is not a rule"),
        (drafts({"when": "always"}), "something that is not a rule"),
        (calls("delete_everything"), "something that is not a rule"),
        (drafts({"when": []}), "could not make a rule"),
        (drafts({"when": [on("recipe.cooked")]}), "no kind of event “recipe.cooked”"),
        (drafts({"when": [on("site.up", "colour is red")]}), "has no field “colour”"),
        (drafts({"when": [on("asset.changed", "mimeType is_not image")]}), "cannot leave out a pattern"),
        (drafts({"when": [entry("recipe")]}), "leaves out “contains” and “nuts”"),
    ],
)
async def test_nonsense_is_refused_and_paid_for_but_not_asked_again(model, answer, words):
    model.will(answer)
    drafted = await compiled()
    assert drafted.result.code == "routine_trigger_needs_model"
    assert words in drafted.result.message
    assert (len(model.requests), drafted.cost) == (1, pytest.approx(0.0035))


@pytest.mark.parametrize(("status", "words"), [(401, "refused the key"), (429, "slow down"), (500, "errors")])
async def test_a_providers_error_is_told_and_not_retried(model, status, words):
    model.will(Refusal(status))
    drafted = await compiled()
    assert (drafted.result.code, drafted.cost, len(model.requests)) == ("routine_trigger_needs_model", 0, 1)
    assert words in drafted.result.message


async def test_a_late_answer_is_not_waited_for(model):
    model.will(held := Held(drafts(DRAFT)))
    drafted = await compiled(seconds=0.2)
    held.release.set()
    assert "did not answer within 0.2 s" in drafted.result.message


async def test_cancelling_is_not_turned_into_a_refusal(model):
    model.will(held := Held(drafts(DRAFT)))
    task = asyncio.create_task(compiled())
    while not model.requests:
        await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    held.release.set()
