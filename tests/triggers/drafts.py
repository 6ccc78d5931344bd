"""Short ways to write what a model might answer."""

import json
from pathlib import Path

from wakeful.triggers.inventory import Inventory

SENTENCES = json.loads((Path(__file__).parents[1] / "cases/sentences.json").read_text(encoding="utf-8"))
INVENTORY = Inventory.parse(SENTENCES["inventory"])


def on(kind, *conditions, question=None):
    """A condition is `FIELD OP VALUE|VALUE`."""
    where = [
        {"field": field, "op": op, "values": values.split("|")}
        for field, op, values in (condition.split(maxsplit=2) for condition in conditions)
    ]
    return {"on": kind, "where": where, "question": question}


def entry(content_type, *conditions, question=None):
    return on("content.changed", f"contentType is {content_type}", *conditions, question=question)


def form(name, *conditions, question=None):
    return on("form.submitted", f"formId is {name}", *conditions, question=question)
