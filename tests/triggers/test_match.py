import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.triggers.builders import any_of, clause, event, rule, rule_json, rules_with_events
from tests.triggers.globbing import slow_glob
from wakeful.triggers.globs import glob_matches
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

NUTS = {"question": "Does it contain nuts?"}


def holds(condition, on="content.changed", **fields):
    return match(rule(on, condition), event(on, **fields)).verdict == "matched"


@pytest.mark.parametrize(
    ("found", "op", "wanted", "expected"),
    [
        ("100", "eq", 100, True),
        (100.0, "eq", "100", True),
        ("0.1", "eq", 0.1, True),
        ("007", "eq", "7", False),
        ("Pie", "eq", "pie", False),
        (True, "eq", 1, False),
        ("true", "eq", True, True),
        (False, "eq", False, True),
        (0, "lt", 1, True),
        ("9", "lt", "10", True),
        ("$489 / mo", "gt", 400, True),
        ("1.299,00 €", "gte", "$1,299", True),
        (100, "gt", 100, False),
        (100, "lte", 100, True),
        (2**53 + 1, "gt", 2**53, True),
        ("2027-01-05", "gt", "2027-01-04", True),
        ("2027-01-04T18:00:00Z", "lte", "2027-01-04", True),
        ("2027-01-04T10:00:00+02:00", "lt", "2027-01-04T09:00:00Z", True),
        ("0001-01-01T00:00:00+10:00", "lt", "2027-01-04T09:00:00", True),
        ("b", "in", ["a", "b"], True),
        ("b", "not_in", ["a", "b"], False),
        ("c", "not_in", ["a", 1], True),
        (["a", 2], "includes", "2", True),
        ("abc", "includes", "a", False),
        (["x", "ab"], "matches", "a*", True),
        (404, "matches", "4??", True),
    ],
)
def test_values_are_compared_by_what_they_mean(found, op, wanted, expected):
    assert holds(("entry.x", op, wanted), entry={"x": found}) is expected


@pytest.mark.parametrize("found", [None, "call us", "NaN", "2027-13-45", "2027-01-04", True, {}, [5]])
def test_a_missing_or_incomparable_value_makes_any_condition_false(found):
    for condition in [("eq", 5), ("in", [5]), ("not_in", [5]), ("gt", 5), ("lte", 5)]:
        assert not holds(("entry.x", *condition), entry={"x": found})


@pytest.mark.parametrize(
    ("wanted", "locale", "expected"),
    [("fr", "FR_ca", True), ("fr_CA", "fr-ca", True), ("fr-CA", "fr", False), ("fr", "fry", False)],
)
def test_a_language_covers_its_regions(wanted, locale, expected):
    assert holds(("locale", "eq", wanted), locale=locale) is expected
    assert holds(("locale", "not_in", [wanted]), locale=locale) is not expected


def test_a_dotted_name_is_a_path_and_a_key_of_values_is_literal():
    assert holds(("entry.seo.title", "eq", "a"), entry={"seo": {"title": "a"}})
    assert not holds(("entry.seo.title", "eq", "a"), entry={"seo": "a"})
    values = {"plans[v1.5].price": {"before": None, "after": "$12"}}
    assert holds(("values.plans[v1.5].price.after", "lt", 20), "external.changed", values=values)
    assert not holds(("values.plans[v1.5].price.before", "lt", 20), "external.changed", values=values)


def test_the_fields_of_every_kind_can_be_tested():
    assert holds(("actor.type", "eq", "person"))
    assert holds(("at", "gte", "2027-01-04"))
    assert holds(("entryId", "eq", 42), entryId="42")
    assert (
        match(rule("site.up", ("branch", "eq", "trunk")), event("site.up"), main_branch="trunk").verdict
        == "matched"
    )


def test_a_question_leaves_a_match_unsure_unless_another_clause_is_sure():
    judged = clause("content.changed", ("locale", "eq", "fr"), judge=NUTS)
    both = Rule.parse(rule_json(judged, clause("content.changed", ("action", "eq", "deleted"))))
    unsure = match(both, event(locale="fr"))
    assert (unsure.verdict, unsure.to_judge) == ("unsure", both.when[:1])
    assert "Does it contain nuts?" in unsure.reason
    assert match(both, event(locale="fr", action="deleted")).verdict == "matched"
    assert match(both, event(locale="en")).verdict == "unmatched"


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        (("locale", "in", ["fr", "es"]), "The field locale is “en”, but must be “fr” or “es”."),
        (("entry.stock", "lt", 5), "The event has no entry.stock, which must be under 5."),
        (
            ("entry.price", "gt", 5),
            "The field entry.price is “ask”, which cannot be compared; it must be over 5.",
        ),
        (("changedFields", "includes", "a"), "The field changedFields is empty, but must include “a”."),
        (
            any_of(("url", "eq", "a"), ("locale", "eq", "fr")),
            "The event has no url, which must be “a”. The field locale is “en”, but must be “fr”.",
        ),
    ],
)
def test_the_reason_names_the_condition_and_the_value(condition, reason):
    sent = event(locale="en", entry={"price": "ask"}, changedFields=[])
    assert match(rule("content.changed", condition), sent).reason == reason


def test_another_kind_of_event_does_not_match():
    result = match(rule("site.up"), event("site.down"))
    assert (result.verdict, result.reason) == ("unmatched", "The rule does not listen to site.down.")


@given(rules_with_events)
def test_clauses_are_ored_conditions_anded_and_any_ored(pair):
    given, sent = pair
    holding = [
        one
        for one in given["when"]
        if all(any(holds(leaf, **sent) for leaf in part.get("any", [part])) for part in one.get("where", []))
    ]
    expected = (
        "matched" if any("judge" not in one for one in holding) else "unsure" if holding else "unmatched"
    )
    result = match(Rule.parse(given), event(**sent))
    assert result.verdict == expected
    assert result.reason[0].isupper()


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("src/*", "src/a/b.ts", False),
        ("src/**", "src/a/b.ts", True),
        ("src/**/b.ts", "src/b.ts", True),
        ("**/*.md", "README.md", True),
        ("a**/b", "ab", False),
        ("a?b", "a/b", False),
        ("caf?", "café", True),
        ("app/[slug]/*", "app/[slug]/page.tsx", True),
        ("app/[slug]/*", "app/s/page.tsx", False),
        ("plans[*].price", "plans[Lite].price", True),
        ("**+ $5**", "- $4\n+ $5\n", True),
    ],
)
def test_a_glob_knows_segments_and_takes_brackets_literally(pattern, text, expected):
    assert glob_matches(pattern, text) is expected


def test_a_glob_that_would_make_a_backtracker_hang_is_answered():
    assert not glob_matches("**a" * 100 + "b", "a" * 100_000)


PIECES = [
    ("*", ""),
    ("*", "aé"),
    ("*", "a/"),
    ("**", "a/\n"),
    ("**/", ""),
    ("**/", "a/"),
    ("?", "é"),
    ("?", "/"),
]
PIECES += [(same, same) for same in "a/[].\\"] + [(".", "a"), ("a", "")]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6))
def test_a_glob_agrees_with_a_slow_reference(pieces):
    pattern, text = map("".join, zip(*pieces, strict=True))
    assert glob_matches(pattern, text) == slow_glob(pattern, text)
