import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.triggers.builders import any_of, clause, condition, event, rough_json, rule_json, rule_jsons
from wakeful.errors import Invalid
from wakeful.shapes import Shape
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

UP = clause("site.up")
URL = ("url", "eq", "a")


class Routine(Shape):
    rule: Rule


@given(rule_jsons)
def test_a_rule_comes_back_exactly_as_it_was_given(given):
    assert json.dumps(Rule.parse(given).to_json(), sort_keys=True) == json.dumps(given, sort_keys=True)
    assert Routine.parse({"rule": given}).to_json() == {"rule": given}


def test_a_rule_knows_its_kinds_and_its_cap():
    rule = Rule.parse(rule_json(UP, clause("site.down"), UP))
    assert (rule.kinds, rule.runs_per_day) == (("site.up", "site.down"), 24)
    assert Rule.parse(rule_json(UP, limit={"runsPerDay": 3})).runs_per_day == 3


def test_a_rule_may_reach_every_limit():
    assert len(Rule.parse(rule_json(*[clause("site.up", *[URL] * 10)] * 10)).when) == 10


@pytest.mark.parametrize(
    ("given", "field", "words"),
    [
        ([], "", "JSON object"),
        ({"when": [UP]}, "version", "required"),
        (rule_json(UP, version=2), "version", "has version 1"),
        (rule_json(UP, version=3), "version", "not 3"),
        (rule_json(UP, version=True), "version", "integer"),
        (rule_json(clause("site.up", judge={"question": "Why?"}), version=1), "version", "has version 2"),
        (rule_json(UP, limits={}), "limits", "Did you mean limit"),
        (rule_json(UP, limit={"runs_per_day": 2}), "limit.runs_per_day", "Did you mean runsPerDay"),
        (rule_json(UP, limit={"runsPerDay": 0}), "limit.runsPerDay", "1"),
        (rule_json(UP, limit={"runsPerDay": 25}), "limit.runsPerDay", "24"),
        (rule_json(), "when", "from 1 to 10"),
        (rule_json(*[UP] * 11), "when", "11 clauses"),
        (rule_json(clause("site.upp")), "when.0.on", "Did you mean site.up"),
        (rule_json(clause("site.up", *[URL] * 11)), "when.0.where", "11 conditions"),
        (rule_json(clause("site.up", URL, any_of(*[URL] * 10))), "when.0.where", "11 conditions"),
        (rule_json(clause("site.up", any_of())), "when.0.where.0.any", "from 1"),
        (
            rule_json(clause("site.up", {"any": [any_of(URL)]})),
            "when.0.where.0.any.0.any",
            "cannot be nested",
        ),
        (rule_json(clause("site.up", any_of(URL, ("uri", "eq", "a")))), "when.0.where.0.any.1.field", "url"),
        (rule_json(clause("site.up", judge={"question": " "})), "when.0.judge.question", "empty"),
        (
            rule_json(clause("site.up", judge={"question": "A?", "threshold": 7})),
            "when.0.judge.threshold",
            "1",
        ),
    ],
)
def test_a_faulty_rule_is_refused_with_the_path_to_its_fault(given, field, words):
    with pytest.raises(Invalid) as refusal:
        Rule.parse(given)
    assert refusal.value.field == field
    assert words in refusal.value.message


@pytest.mark.parametrize(
    ("on", "faulty", "key", "words"),
    [
        ("content.changed", ("type", "eq", "a"), "field", "no field"),
        ("content.changed", ("entry", "eq", "a"), "field", "entry.<field>"),
        ("content.changed", ("url.host", "eq", "a"), "field", "no field"),
        ("external.changed", ("values.price", "gt", 1), "field", "values.<key>.after"),
        ("content.changed", ("url", "equals", "a"), "op", "no operator"),
        ("content.changed", ("changedFields", "eq", "a"), "op", "Use includes or matches"),
        ("content.changed", ("url", "includes", "a"), "op", "does not work on url"),
        ("content.changed", ("url", "in", "a"), "value", "takes a list"),
        ("content.changed", ("url", "eq", ["a"]), "value", "takes one value"),
        ("content.changed", ("url", "in", ["a"] * 101), "value", "from 1 to 100"),
        ("content.changed", ("url", "eq", None), "value", "not null"),
        ("content.changed", ("url", "matches", "*" * 501), "value", "at most 500"),
        ("content.changed", ("action", "eq", "publish"), "value", "Did you mean published"),
        ("content.changed", ("entry.price", "gt", "cheap"), "value", "number or an ISO date"),
        ("content.changed", ("entry.price", "gt", float("inf")), "value", "not finite"),
        ("content.changed", ("at", "gt", 5), "value", "Give a date"),
    ],
)
def test_a_condition_that_no_event_could_meet_is_refused(on, faulty, key, words):
    with pytest.raises(Invalid) as refusal:
        Routine.parse({"rule": rule_json(clause(on, faulty))})
    assert refusal.value.field == f"rule.when.0.where.0.{key}"
    assert words in refusal.value.message


@given(
    st.sampled_from(["version", "limit", "on", "where", "judge", "field", "op", "value", "question"]),
    rough_json,
)
def test_any_value_anywhere_is_refused_in_printable_words_or_gives_a_working_rule(key, value):
    inner, judge = condition("entry.a", "eq", 1), {"question": "A?"}
    outer = clause("content.changed", inner, judge=judge)
    given = rule_json(outer, limit={})
    next(part for part in (given, outer, inner, judge) if key in part)[key] = value
    try:
        rule = Rule.parse(given)
    except Invalid as refusal:
        assert str(refusal).isprintable()
    else:
        assert (explain(rule, Inventory()) + match(rule, event(entry={"a": 2})).reason).isprintable()


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_the_schema_describes_the_parts_of_a_rule(mode):
    parts = Rule.model_json_schema(mode=mode)["$defs"]
    assert "matches" in parts["Condition"]["properties"]["op"]["enum"]
    assert "site.up" in parts["Clause"]["properties"]["on"]["enum"]


def test_the_rule_in_the_docs_is_valid_and_explained_as_they_say():
    docs = (Path(__file__).parents[2] / "docs/events.md").read_text(encoding="utf-8")
    example = next(block for block in re.findall(r"```json\n(.*?)```", docs, re.S) if '"when"' in block)
    assert explain(Rule.parse(json.loads(example)), Inventory()) in docs
