"""What a model is told about watches, and what it may write about them."""

import pytest

from tests.triggers.drafts import on
from tests.triggers.test_grammar_manual import conditions
from tests.triggers.test_grammar_watches import CHANGED, LITE, WATCHES, project
from wakeful.triggers.by_model import checked_rule
from wakeful.triggers.drafts.draft import Draft
from wakeful.triggers.drafts.prompt import message_for
from wakeful.triggers.refusals import Refused

RIVAL = "watchId is Rival pricing"


def checked(text, *where, question=None):
    return checked_rule(Draft.parse({"when": [on(CHANGED, *where, question=question)]}), text, WATCHES).when[
        0
    ]


@pytest.mark.parametrize(
    ("text", "condition", "expected"),
    [
        (
            "Rival's Lite price climbs past 400",
            f"values.{LITE}.after over 400",
            f"values.{LITE}.after gt 400",
        ),
        (
            "the price of Lite on Rival falls",
            f"decreasedValues is {LITE}",
            f"decreasedValues includes {LITE}",
        ),
        (
            "Rival hikes prices",
            "increasedValues is plans[*].price",
            "increasedValues matches plans[**].price",
        ),
    ],
)
def test_a_value_that_the_sentence_calls_is_accepted(text, condition, expected):
    assert conditions(checked(f"when {text}", RIVAL, condition)) == f"watchId = rival; {expected}"


def test_a_question_about_a_watch_that_is_called_by_its_site_is_accepted():
    text, question = "when Hooli's page changes and mentions refunds", "Does it mention refunds?"
    assert checked(text, "watchId is Terms of Service", question=question).judge.question == question


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("Rival's Lite price drops", [RIVAL, f"increasedValues is {LITE}"]),
        ("Rival's Lite price drops", [RIVAL, f"changedValues is {LITE}"]),
        ("Rival's Lite price drops", [RIVAL, "decreasedValues is plans[Pro].price"]),
        ("Rival's Lite price drops", [RIVAL, "decreasedValues is plans[*].price"]),
        ("Rival's Lite price drops", [f"decreasedValues is {LITE}"]),
        ("Rival's Lite price drops by 10%", [RIVAL, f"decreasedValues is {LITE}"]),
        ("Rival's Lite price drops by 10", [RIVAL, f"values.{LITE}.after is 10"]),
        ("Rival's Max price drops", [RIVAL, "decreasedValues is plans[Max].price"]),
        ("Rival's Lite price is over 400", [RIVAL, f"values.{LITE}.before over 400"]),
        ("Rival's Lite price is over 400", [RIVAL, "values.plans[Lite].seats.after over 400"]),
        ("Rival's prices are over 400", [RIVAL, "values.plans[*].price.after over 400"]),
        ("Rival changes", [RIVAL]),
        ("Contoso's Pro price drops", [RIVAL, "decreasedValues is plans[Pro].price"]),
    ],
)
def test_a_watch_or_a_value_that_was_not_said_is_refused(text, where):
    with pytest.raises(Refused):
        checked(f"when {text}", *where)


def test_the_prompt_has_the_keys_that_are_meant_and_stays_short():
    keys = [f"plans[Row{n}].price" for n in range(200)]
    many = project(*((f"Page {n}", f"https://firm{n}.example/", *keys) for n in range(200)))
    message = message_for("when Firm77's Row150 price looks odd", many)
    assert "watchId: Page 77 (https://firm77.example/; plans[Row150].price;" in message
    assert len(message) < 1500
