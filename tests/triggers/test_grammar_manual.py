"""The tables in docs/words.md are true."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from wakeful.errors import Invalid
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.grammar.sentences import parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused
from wakeful.triggers.schedule_words import parse_schedule

MANUAL = (Path(__file__).parents[2] / "docs/words.md").read_text(encoding="utf-8")
INVENTORY = Inventory.parse(
    {
        "contentTypes": {
            "blogPost": ["title", "body", "status", "tags"],
            "recipe": ["title", "steps"],
            "product": ["name", "price", "stock", "featured"],
        },
        "forms": {"contact": ["email", "message"], "feedback": ["rating"]},
        "locales": ["en", "fr", "de"],
        "routines": {"links": "Link check"},
        "watches": {"acme": "Acme pricing"},
        "watched": {
            "acme": {
                "url": "https://acme.example/pricing",
                "title": "Plans and prices",
                "keys": ["plans[Lite].price", "plans[Pro].price", "headline"],
                "fields": ["plans[*].price", "headline"],
            }
        },
    }
)


def rows(heading):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    found = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    assert found
    return [[cell.strip(" `") for cell in row] for row in found]


def outcome(text, inventory):
    try:
        return parse_sentence(text, inventory) or "routine_trigger_needs_model"
    except Refused as refusal:
        return refusal.code


def conditions(clause):
    def short(one):
        return f"{one.field} {'=' if one.op == 'eq' else one.op} {', '.join(map(str, one.values))}"

    return "; ".join(" or ".join(map(short, part.choices)) for part in clause.where or ())


@pytest.mark.parametrize(("text", "kind", "where"), rows("Forms that work"))
def test_each_form_gives_the_rule_beside_it(text, kind, where):
    (clause,) = parse_sentence(text, INVENTORY).when
    assert (clause.on, conditions(clause)) == (kind, where)


def test_every_kind_of_event_has_a_form():
    assert {kind for _, kind, _ in rows("Forms that work")} == set(KINDS)


@pytest.mark.parametrize(("text", "code"), rows("Sentences that give no rule in code"))
def test_each_refusal_has_the_code_beside_it(text, code):
    assert outcome(text, INVENTORY) == code


@pytest.mark.parametrize(("text", "expected"), rows("Schedules"))
def test_each_schedule_is_the_one_beside_it(text, expected):
    try:
        schedule = parse_schedule(text, "UTC", datetime(2030, 1, 9, 10, tzinfo=UTC))
    except Invalid:
        schedule = {"at": "refused"}
    assert schedule.get("cron", schedule.get("at")) == expected
