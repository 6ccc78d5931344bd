"""How long it takes to check one event against one rule. The goal for a typical rule is under 20 µs.

    python benchmarks/matching.py

The figure is the CPU time of the best of seven rounds, so that other work on the machine counts little.
"""

import time
import timeit
from datetime import UTC, datetime
from functools import partial
from typing import Any

from wakeful.triggers.events import parse_event
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

CALLS = 5000

PRODUCT = {
    "on": "content.changed",
    "contentType": "product",
    "locale": "fr-CA",
    "action": "updated",
    "changedFields": ["name", "price"],
    "entry": {"name": "Teapot", "price": 120, "listPrice": "$489 / mo", "endDate": "2027-03-01"},
}
PUSH = {"on": "code.changed", "paths": ["README.md", "src/lib/dates.ts", "src/pages/blog/[slug].astro"]}
FORM = {"on": "form.submitted", "formId": "quote", "answers": {"email": "bo@example.com", "budget": "7500"}}
IS_PRODUCT = ("contentType", "eq", "product")

CASES: list[tuple[dict[str, Any], list[tuple[str, str, object]]]] = [
    ({"on": "site.publish_failed"}, []),
    (PRODUCT, [("contentType", "eq", "recipe")]),
    (PRODUCT, [IS_PRODUCT, ("locale", "eq", "fr")]),
    (PRODUCT, [IS_PRODUCT, ("locale", "not_in", ["en", "de"]), ("action", "in", ["created", "updated"])]),
    (PRODUCT, [IS_PRODUCT, ("changedFields", "includes", "price"), ("entry.price", "gt", 100)]),
    (PRODUCT, [IS_PRODUCT, ("entry.endDate", "lt", "2027-06-01")]),
    (PRODUCT, [IS_PRODUCT, ("entry.listPrice", "gt", 400)]),
    (FORM, [("formId", "eq", "quote"), ("answers.budget", "gte", 5000)]),
    (PUSH, [("paths", "matches", "src/pages/**")]),
]


def main() -> None:
    for sent, conditions in CASES:
        where = [{"field": field, "op": op, "value": value} for field, op, value in conditions]
        rule = Rule.parse({"version": 1, "when": [{"on": sent["on"], "where": where}]})
        check = partial(match, rule, parse_event(sent, datetime.now(UTC)))
        best = min(timeit.repeat(check, timer=time.process_time, repeat=7, number=CALLS))
        print(f"{best / CALLS * 1e6:5.1f} µs  {check().verdict:9}  {explain(rule, Inventory())}")


if __name__ == "__main__":
    main()
