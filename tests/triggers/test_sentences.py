"""The grammar against labelled sentences. A rule is judged by the events that it matches, not by its form."""

import json
from pathlib import Path

import pytest

from tests.triggers.builders import event
from wakeful.triggers.grammar.sentences import parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.match import match
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Rule

CASES = Path(__file__).parents[1] / "cases"


def outcomes(name):
    """Each case with its rule, or with the code of its refusal."""
    given = json.loads((CASES / name).read_text(encoding="utf-8"))
    inventory = Inventory.parse(given["inventory"])
    return [(case, outcome(case["text"], inventory)) for case in given["cases"]]


def outcome(text, inventory):
    try:
        return parse_sentence(text, inventory) or "routine_trigger_needs_model"
    except Refused as refusal:
        return refusal.code


def fault(case, result):
    """What is wrong with this rule or refusal, if anything."""
    if not isinstance(result, Rule):
        return None if result in case.get("refused", []) else f"is refused as {result}"
    if "wakes" not in case:
        return f"must give no rule, but gives {result.model_dump_json()}"
    for key, verdict in (("wakes", "matched"), ("sleeps", "unmatched")):
        for given in case[key]:
            if match(result, event(**given)).verdict != verdict:
                return f"gives {result.model_dump_json()}, which must leave {given} {verdict}"
    return None


def faults(results):
    return "\n".join(f"{case['text']!r} {why}" for case, result in results if (why := fault(case, result)))


@pytest.fixture(scope="module")
def sentences():
    return outcomes("sentences.json")


def test_every_common_phrase_holds():
    found = faults(outcomes("phrases.json"))
    assert not found, found


def test_no_sentence_compiles_to_a_wrong_rule(sentences):
    found = faults((case, result) for case, result in sentences if isinstance(result, Rule))
    assert not found, found


def test_a_sentence_that_no_rule_can_express_is_refused_with_the_right_code(sentences):
    found = faults((case, result) for case, result in sentences if "refused" in case)
    assert not found, found


def test_at_least_85_percent_of_what_a_rule_can_express_compiles(sentences):
    expressible = [(case, result) for case, result in sentences if "wakes" in case]
    left = [(case, result) for case, result in expressible if not isinstance(result, Rule)]
    assert len(expressible) >= 150
    assert len(left) <= 0.15 * len(expressible), f"{len(left)} of {len(expressible)}:\n{faults(left)}"
