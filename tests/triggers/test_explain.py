import json
from pathlib import Path

import pytest
from hypothesis import given

from tests.triggers.builders import any_of, clause, event, rule, rule_json, rule_jsons
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory, unknown_names
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

PHRASES = json.loads((Path(__file__).parents[1] / "cases/phrases.json").read_text())
INVENTORY = Inventory.parse({**PHRASES["inventory"], "routines": {"r1": "Links"}, "watches": {"w1": "Rival"}})
CONTENT = "content.changed"
PRICE = [("contentType", "eq", "product"), ("changedFields", "includes", "price")]

RULES_OF_PHRASES = {
    "After each publish": ([clause("site.published")], "the site is published"),
    "when a publish fails": ([clause("site.publish_failed")], "a publish fails"),
    "When a French blog post changes": (
        [clause(CONTENT, ("contentType", "eq", "blogPost"), ("locale", "eq", "fr"))],
        "a French blog post changes",
    ),
    "whenever a story changes in French or Spanish": (
        [clause(CONTENT, ("contentType", "eq", "story"), ("locale", "in", ["fr", "es"]))],
        "a French or Spanish story changes",
    ),
    "When a product's price changes": ([clause(CONTENT, *PRICE)], "a product's price changes"),
    "When a product's price changes to over 100": (
        [clause(CONTENT, *PRICE, ("entry.price", "gt", 100))],
        "a product's price changes and its price is over 100",
    ),
    "when the contact form is submitted": (
        [clause("form.submitted", ("formId", "eq", "contact"))],
        "the contact form is submitted",
    ),
    "When an image is uploaded": (
        [clause("asset.changed", ("action", "eq", "created"), ("mimeType", "matches", "image/*"))],
        "an image is uploaded",
    ),
    "when code in src/pages/ changes": (
        [clause("code.changed", ("paths", "matches", "src/pages/**"))],
        "code in the folder “src/pages/” changes",
    ),
    "when a domain is added or a publish fails": (
        [clause("domain.added"), clause("site.publish_failed")],
        "a domain is added, or when a publish fails",
    ),
}


@pytest.mark.parametrize(
    "case", [case for case in PHRASES["cases"] if "wakes" in case], ids=lambda case: case["text"]
)
def test_each_sample_phrase_has_a_rule_that_matches_as_it_should_and_reads_well(case):
    clauses, words = RULES_OF_PHRASES[case["text"]]
    meant = Rule.parse(rule_json(*clauses))
    assert unknown_names(meant, INVENTORY) == []
    assert {match(meant, event(**sent)).verdict for sent in case["wakes"]} == {"matched"}
    assert {match(meant, event(**sent)).verdict for sent in case["sleeps"]} == {"unmatched"}
    assert explain(meant, INVENTORY) == f"Runs when {words}."


@pytest.mark.parametrize(
    ("on", "where", "words"),
    [
        (CONTENT, [("contentType", "eq", "blog_post")], "a “blog_post” entry changes"),
        (CONTENT, [("contentType", "eq", "video")], "a “video” entry changes"),
        (
            CONTENT,
            [("contentType", "not_in", ["product", "story"])],
            "an entry other than a product or story changes",
        ),
        (CONTENT, [("locale", "eq", "default")], "an entry with the locale “default” changes"),
        (
            "form.submitted",
            [("formId", "not_in", ["contact"])],
            "a form other than the contact form is submitted",
        ),
        (
            "form.submitted",
            [("answers.email", "matches", "**@a.example")],
            "a form is submitted and its email ends with “@a.example”",
        ),
        (
            "code.changed",
            [any_of(("paths", "matches", "**/*.css"), ("paths", "includes", "a.js"))],
            "code in any “.css” file or the file “a.js” changes",
        ),
        (
            "asset.changed",
            [any_of(("mimeType", "matches", "image/*"), ("mimeType", "eq", "application/pdf"))],
            "an image or a PDF changes",
        ),
        (
            "routine.finished",
            [("outcome", "in", ["decision", "failed"])],
            "another routine needs a decision or fails",
        ),
        ("routine.finished", [("routineId", "eq", "gone")], "the routine with the id “gone” finishes"),
        ("locale.changed", [("action", "eq", "created")], "a language is added"),
        (CONTENT, [("action", "not_in", ["deleted"])], "an entry changes and it is not deleted"),
        (CONTENT, [("locale", "eq", "uk")], "a Ukrainian entry changes"),
        (CONTENT, [("locale", "eq", "fr_be")], "a French (Belgium) entry changes"),
        (
            CONTENT,
            [("contentType", "eq", "FAQ"), ("action", "in", ["created", "deleted"])],
            "an FAQ is created or deleted",
        ),
        (
            CONTENT,
            [("locale", "not_in", ["en", "de"])],
            "an entry changes and the language is neither English nor German",
        ),
        (
            CONTENT,
            [("entry.endDate", "lt", "2030-01-01")],
            "an entry changes and its end date is before 2030-01-01",
        ),
        (
            CONTENT,
            [any_of(("entry.stock", "lte", 0), ("entry.tags", "includes", "sale"))],
            "an entry changes and either its stock is at most 0 or its tags include “sale”",
        ),
        (
            "form.submitted",
            [("answers.budget", "gte", 5)],
            "a form is submitted and its budget is at least 5",
        ),
        (
            "routine.finished",
            [("routineId", "eq", "r1"), ("outcome", "eq", "failed")],
            "the routine “Links” fails",
        ),
        (
            "external.changed",
            [("watchId", "eq", "w1"), ("values.plans[Lite].price.after", "lt", 20)],
            "the value plans[Lite].price on “Rival” changes to less than 20",
        ),
    ],
)
def test_conditions_are_told_in_everyday_words(on, where, words):
    assert explain(rule(on, *where), INVENTORY) == f"Runs when {words}."


def test_a_name_reads_as_words_in_whichever_spelling_the_project_has():
    snake_case = Inventory(content_types={"blog_post": ["Read-Time"]})
    changed = rule(CONTENT, ("contentType", "eq", "blog_post"), ("changedFields", "includes", "Read-Time"))
    assert explain(changed, snake_case) == "Runs when a blog post's read time changes."


@pytest.mark.parametrize("folder", ["blog", "posts"])
def test_a_type_that_is_named_for_all_its_entries_is_not_taken_for_one(folder):
    changed = rule(CONTENT, ("contentType", "eq", folder))
    assert explain(changed, Inventory(content_types={folder: []})) == f"Runs when a {folder} entry changes."


def test_the_question_and_the_cap_are_told():
    judged = clause("site.down", judge={"question": "Is it DNS?", "threshold": 0.9})
    assert explain(Rule.parse(rule_json(judged, limit={"runsPerDay": 1})), INVENTORY) == (
        "Runs when the site goes down and the answer is yes to “Is it DNS?” (a sure yes from 90%). "
        "At most 1 run a day."
    )


@given(rule_jsons)
def test_no_condition_is_left_out_of_an_explanation(given):
    whole = explain(Rule.parse(given), INVENTORY)
    for one in given["when"]:
        while one.get("where"):
            one["where"].pop()
            shorter, longer = explain(Rule.parse(given), INVENTORY), whole
            assert shorter != longer
            whole = shorter
