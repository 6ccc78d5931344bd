"""Every rule has an explanation, and no other rule has the same one."""

import json
import re
from contextlib import suppress
from itertools import combinations
from random import Random

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from tests.triggers.builders import any_of, clause, rule, rule_json
from tests.triggers.generated import draw_rule
from wakeful.errors import Invalid
from wakeful.triggers.catalog import KINDS, field_at
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.rules import Rule

CONTENT = "content.changed"
KNOWN = Inventory(
    content_types={"blog_post": ["prep_time"], "newsItem": ["prepTime"], "news_item": []},
    forms={"quote-request": []},
    routines={"r1": "Links", "r2": "Links", "r3": "r4"},
    watches={"w1": "a” or “b"},
)
LONG = "x" * 499
NAMES = [
    *("blogPost", "blog_post", "BlogPost", "blog post", "newsItem", "news_item", "prepTime", "prep_time"),
    *("quoteRequest", "quote-request", "entry", "file", "form", "image", "PDF", "a", "b", "aOrB", "a or b"),
    *("a” or “b", "a\\", "a\n", "a\\n", "a ", " a", "a\u200b", "", "a.", "a?", f"{LONG}1", f"{LONG}2"),
    *("fr", "FR", "fr-TD", "fr-chad", "French", "r1", "r2", "r3", "r4", "Links", "w1", "2027-01-04", "$9/"),
    *("a/", "a/**", "$9/**", "**a", "**/a", "**a**", "**/*.a", "image/*", "application/pdf", "7", "true"),
]
VALUES = [*NAMES, 7, 7.5, True, 2**300, 2**300 + 1]


def meaning(rule):
    """Two rules are the same rule if these rewritings, and no others, turn one into the other:

    - reordering or repeating clauses, conditions, the choices of an `any` or the values of a list;
    - `in` for an `any` of `eq`s, and a condition for an `any` of one;
    - a number for its text, in a field that holds only text;
    - another case, or `_` for `-`, in a locale;
    - `eq` for `matches`, with a file type that has no wildcard;
    - leaving out a default: the threshold 0.7, 24 runs a day, empty guidance, an empty `where`.
    """

    def atoms(kind, condition):
        path, op, field = condition.field, condition.op, field_at(kind, condition.field)[0]
        is_text = field.type not in ("object", "changes", "count") and op not in ("gt", "gte", "lt", "lte")
        values = {str(value) if is_text else json.dumps(value) for value in condition.values}
        if field.type == "locale":
            values = {value.lower().replace("_", "-") for value in values}
        if op == "not_in":
            return {(path, op, frozenset(values))}
        is_eq = op == "in" or (
            path == "mimeType" and op == "matches" and not {"*", "?"} & set(condition.value)
        )
        return {(path, "eq" if is_eq else op, value) for value in values}

    def of_clause(one):
        kind, judge = KINDS[one.on], one.judge
        parts = (
            frozenset().union(*(atoms(kind, choice) for choice in part.choices)) for part in one.where or ()
        )
        return one.on, frozenset(parts), judge and (judge.question, judge.guidance or "", judge.matched_from)

    return frozenset(map(of_clause, rule.when)), rule.runs_per_day


def check_all_differ(rules, inventory):
    """Gives how many explanations there were."""
    by_words = {}
    for one in rules:
        words = explain(one, inventory)
        first = by_words.setdefault(words, one)
        assert first is one or meaning(first) == meaning(one), (words, first.to_json(), one.to_json())
    return len(by_words)


def drawn_rules(seed, rounds):
    random = Random(seed)
    for kind in [*KINDS.values()] * rounds:
        keys = random.sample([name for name in NAMES if 0 < len(name) < 100], 2)
        yield Rule.parse(draw_rule(random, kind, keys, lambda field, _: field.choices or VALUES))


def rules_holding(text):
    """A rule for each place in a sentence where a name or a value can stand."""
    clauses = [clause(kind.name, (kind.named[0], "eq", text)) for kind in KINDS.values() if kind.named]
    clauses += [clause(CONTENT, (path, "eq", text)) for path in ("contentType", "locale", "entry.a")]
    clauses += [
        clause(CONTENT, ("contentType", "not_in", [text])),
        clause(CONTENT, ("changedFields", "includes", text)),
        clause(CONTENT, (f"entry.{text}", "eq", 7)),
        clause(CONTENT, ("entry.a", "matches", text)),
        clause(CONTENT, ("entry.a", "lt", text)),
        clause(CONTENT, judge={"question": text}),
        clause("external.changed", (f"values.{text}.after", "eq", 7)),
        *(clause("code.changed", ("paths", op, text)) for op in ("includes", "matches")),
        *(clause("asset.changed", ("mimeType", op, text)) for op in ("eq", "matches")),
    ]
    for one in clauses:
        with suppress(Invalid):
            yield Rule.parse(rule_json(one))


@given(st.text(max_size=30) | st.text("ab*/.?{}%\\“”\n", max_size=8))
def test_a_rule_with_any_text_in_it_is_explained_in_one_printable_sentence(text):
    for one in rules_holding(text):
        words = explain(one, KNOWN)
        assert words.isprintable()
        assert re.fullmatch(r"Runs when \S.*(\.|[.?]”)", words)


@pytest.mark.parametrize("inventory", [Inventory(), KNOWN], ids=["empty", "known"])
def test_every_drawn_rule_has_an_explanation_of_its_own(inventory):
    awkward = [one for name in NAMES for one in rules_holding(name)]
    assert check_all_differ([*awkward, *drawn_rules(1, 250)], inventory) > 4000


def test_a_name_made_of_the_words_of_another_rule_cannot_pass_for_it():
    type_a, is_seven = ("contentType", "eq", "a"), ("entry.b", "eq", 7)
    honest = [Rule.parse(rule_json(clause(name))) for name in KINDS] + [
        rule(CONTENT, ("contentType", "in", ["tea", "jam"])),
        rule(CONTENT, type_a, ("locale", "eq", "fr")),
        rule(CONTENT, ("contentType", "not_in", ["a"])),
        rule(CONTENT, ("entry.a", "in", ["tea", "jam"])),
        rule(CONTENT, ("entry.a", "eq", True), is_seven),
        rule(CONTENT, ("entry.a", "includes", 7), is_seven),
        rule(CONTENT, any_of(("changedFields", "includes", "tea"), ("changedFields", "includes", "jam"))),
        rule("asset.changed", ("name", "eq", "form")),
        rule("asset.changed", ("mimeType", "matches", "audio/*")),
        rule("schema.changed", type_a),
        rule("branch.merged", ("sourceBranch", "in", ["tea", "jam"])),
        rule("external.changed", ("values.a.after", "eq", 7), ("values.b.after", "eq", 7)),
        Rule.parse(rule_json(clause(CONTENT, type_a), clause(CONTENT, ("contentType", "eq", "b")))),
    ]
    pieces = set()
    for one in honest:
        words = explain(one, KNOWN).removesuffix(".").split()[2:]
        for start, stop in combinations(range(len(words) + 1), 2):
            first, *rest = words[start:stop]
            pieces |= {" ".join([first, *rest]).strip("“”"), first + "".join(map(str.title, rest))}
    assert (
        check_all_differ([*honest, *(one for piece in pieces for one in rules_holding(piece))], KNOWN) > 5000
    )


def test_no_two_languages_or_regions_read_alike():
    english = Locale("en")
    locales = [*english.languages, *(f"fr-{region}" for region in english.territories)]
    assert check_all_differ((rule(CONTENT, ("locale", "eq", one)) for one in locales), KNOWN) > 800


def test_the_smallest_change_to_a_question_or_a_limit_shows():
    judges = [{"threshold": value} for value in (0.7, 0.7 + 1e-12, 0.07, 1.0, 5e-324)]
    judges += [{"guidance": "x" * 3999 + last} for last in "12"] + [{"question": "Is it?” (guidance: “a"}]
    rules = [rule(CONTENT, judge={"question": "Is it?", **more}) for more in [*judges, {"guidance": "a"}]]
    rules += [Rule.parse(rule_json(clause(CONTENT), limit={"runsPerDay": runs})) for runs in range(1, 25)]
    assert check_all_differ(rules, KNOWN) == len(rules)
