"""How often a model's answer to a sentence ends as the right rule, a refusal or a wrong rule.

    python benchmarks/sentences.py MODEL [--seconds N]

Each sentence goes to the model, also if the grammar could read it. The cases are model-labelled. They check
a rule's conditions and whether it has a question, so read the printed questions too.
"""

import argparse
import asyncio
import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic_ai import ModelResponse, capture_run_messages

from wakeful.models.providers import open_model
from wakeful.triggers.by_model import compile_by_model
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.rules import Rule

CASES = Path(__file__).parents[1] / "tests/cases/sentences.json"

ENTRY, FORM = "content.changed", "form.submitted"

# Each clause has its kind, its conditions, and "?" for a question. None if no rule can say it.
MEANT: dict[str, list[set[str]] | None] = {
    "when a recipe contains shellfish": [{ENTRY, "contentType eq recipe", "?"}],
    "if the feedback form is submitted by an unhappy customer": [{FORM, "formId eq feedback", "?"}],
    "whenever a case study about healthcare is published": [
        {ENTRY, "contentType eq case_study", "action eq published", "?"}
    ],
    "when a german blog post sounds too formal": [{ENTRY, "contentType eq blogPost", "locale eq de", "?"}],
    "when the globex changelog announces a deprecation": [{"external.changed", "watchId eq w2", "?"}],
    "when a job listing is added, unless it is an internship": [
        {ENTRY, "contentType eq jobListing", "action eq created", "?"}
    ],
    "when a contact form submission asks for a refund": [{FORM, "formId eq contact", "?"}],
    "should a product's stock ever dip below 3, wake up": [
        {ENTRY, "contentType eq product", "entry.stock lt 3"}
    ],
    "if the weekly digest crashes or the site is offline": [
        {"routine.finished", "routineId eq r2", "outcome eq failed"},
        {"site.down"},
    ],
    "when somebody trashes an faq that is not in english": [
        {ENTRY, "contentType eq faq", "action eq deleted", "locale not_in ['en']"}
    ],
    "when nobody has filled in the newsletter form for a month": None,
    "when a recipe is published and then unpublished": None,
    "when a product gets cheaper": None,
    "when initech launches a new plan": None,
    "wenn ein Rezept gelöscht wird": None,
}


def outline(rule: Rule) -> list[set[str]]:
    return [
        {clause.on, *(f"{one.field} {one.op} {one.value}" for _, one in clause.conditions())}
        | ({"?"} if clause.judge else set())
        for clause in rule.when
    ]


def written(messages: list[Any]) -> str:
    answers = [message for message in messages if isinstance(message, ModelResponse)]
    return " ".join(" ".join(answer.text or str(answer.tool_calls) for answer in answers).split())


async def measure(name: str, seconds: float) -> None:
    model = open_model(name)
    inventory = Inventory.parse(json.loads(CASES.read_text(encoding="utf-8"))["inventory"])
    counts: Counter[str] = Counter()
    for text, meant in MEANT.items():
        start = time.monotonic()
        with capture_run_messages() as messages:
            result = (await compile_by_model(model, text, inventory, seconds)).result
        if isinstance(result, Rule):
            verdict, words = "right" if outline(result) == meant else "wrong", explain(result, inventory)
        else:
            verdict, words = "refused" if meant else "rightly refused", f"{result.code}: {result.message}"
        counts[verdict] += 1
        print(
            f"{verdict} ({time.monotonic() - start:.0f} s): {text}\n  {written(messages)}\n  {words}",
            flush=True,
        )
    print(", ".join(f"{counts[one]} {one}" for one in ("right", "refused", "rightly refused", "wrong")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as ollama:smollm3")
    parser.add_argument("--seconds", type=float, default=400)
    given = parser.parse_args()
    asyncio.run(measure(given.model, given.seconds))
