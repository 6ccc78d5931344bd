"""Sentences about watches and their values."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.triggers.builders import event, rule
from tests.triggers.test_grammar import read
from tests.triggers.test_grammar_manual import outcome
from tests.triggers.test_sentences import CASES
from wakeful.triggers.explain import explain
from wakeful.triggers.grammar.sentences import parse_sentence
from wakeful.triggers.inventory import Inventory, Watched, unknown_names, unseen_names
from wakeful.triggers.judging import judged_text
from wakeful.triggers.match import match
from wakeful.triggers.naming import value_name
from wakeful.triggers.refusals import Refused

GIVEN = json.loads((CASES / "watch_sentences.json").read_text(encoding="utf-8"))
WATCHES = Inventory.parse(GIVEN["inventory"])
EVENTS = {name: event(**fields) for name, fields in GIVEN["events"].items()}
CHANGED, LITE = "external.changed", "plans[Lite].price"


def project(*watches, facts=()):
    """Each watch is its name, its address and its keys. The ids are w0, w1 and so on."""

    def fields(keys):
        return tuple({f"{k.split('[')[0]}[*]{k.rpartition(']')[2]}" if "[" in k else k: 0 for k in keys})

    return Inventory.from_facts(
        facts,
        watches={f"w{n}": name for n, (name, *_) in enumerate(watches)},
        watched={
            f"w{n}": Watched(url, "", (*keys,), fields(keys)) for n, (_, url, *keys) in enumerate(watches)
        },
    )


def refusal(text, inventory=WATCHES):
    with pytest.raises(Refused) as refused:
        parse_sentence(text, inventory)
    return refused.value


def test_each_sentence_wakes_on_just_its_events():
    cases = [case for case in GIVEN["cases"] if "wakes" in case]
    rules = {case["text"]: parse_sentence(case["text"], WATCHES) for case in cases}
    # It may be reached from above or from below.
    assert [text for text, found in rules.items() if not found] == ["when Rival's Lite price reaches 400"]
    for case in cases:
        if found := rules[case["text"]]:
            woken = {name for name, one in EVENTS.items() if match(found, one).verdict == "matched"}
            assert woken == set(case["wakes"]), case["text"]


def test_no_trap_gives_a_rule():
    for case in (case for case in GIVEN["cases"] if "noRule" in case):
        code = outcome(case["text"], WATCHES)
        assert isinstance(code, str), case["text"]
        assert code in case.get("refused", [code]), case["text"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Rival's Lite price goes above 400", "the Lite price on “Rival pricing” changes to more than 400"),
        (
            "Rival cuts the Lite price to under 9",
            "the Lite price on “Rival pricing” goes down to less than 9",
        ),
        ("Rival's Lite seats change", "the Lite seats on “Rival pricing” change"),
        ("Rival raises its prices", "any plan's price on “Rival pricing” goes up"),
        ("a price drops", "any price on a watched page goes down"),
        ("Rival adds an Enterprise plan", "the plan “Enterprise” on “Rival pricing” is added"),
        ("Rival publishes a post", "a line or an entry is added to “The Rival Blog”"),
        ("Rival updates its site", "the watched page “Rival pricing” or “The Rival Blog” changes"),
        (
            "Rival's Lite price is not 5",
            "the watched page “Rival pricing” changes and the new value of the Lite price is not 5",
        ),
        (
            "Rival's Lite price rises or the Pro price drops",
            "either the Lite price on “Rival pricing” goes up or the Pro price on “Rival pricing” goes down",
        ),
    ],
)
def test_values_are_explained_in_everyday_words(text, words):
    assert explain(parse_sentence(f"when {text}", WATCHES), WATCHES) == f"Runs when {words}."


@pytest.mark.parametrize(
    "text", ["Rival adds 2 plans", "Rival's Lite price or seats change", "Rival is cheaper"]
)
def test_words_that_only_look_like_a_value_give_no_rule(text):
    assert read(f"when {text}", WATCHES) == "needs_model"


def test_a_watch_that_is_named_once_holds_for_each_value_in_a_list():
    assert read("when a price or a headline on Rival changes", WATCHES) == (
        f"{CHANGED}: watchId = rival; changedValues matches plans[**].price "
        "or changedValues includes headline"
    )
    assert read("when Rival's headline or status changes", WATCHES) == "needs_watch"


def test_several_watches_may_each_be_called_by_a_part_of_their_name():
    text = "when Rival's blog changes or Hooli's terms change or Initech's widgets change"
    assert read(text, WATCHES) == f"{CHANGED}: watchId in blog, terms, shop"


def test_a_site_may_do_one_of_several_things():
    assert read("when Rival publishes a post or adds a plan", WATCHES) == (
        f"{CHANGED}: watchId = blog; added gt 0 OR "
        f"{CHANGED}: watchId = rival; addedValues matches plans[**].**"
    )


def test_a_rule_about_a_deleted_watch_is_still_explained():
    orphan = rule(CHANGED, ("watchId", "eq", "gone"), ("increasedValues", "includes", LITE))
    assert explain(orphan, WATCHES) == (
        "Runs when the value plans[Lite].price on the watched page with the id “gone” goes up."
    )


def test_two_values_with_one_name_are_told_apart_by_their_keys():
    both = project(("Rival", "https://rival.example/", LITE, "addons[Lite].price"))
    assert "“addons[Lite].price”" in refusal("when Rival's Lite price drops", both).message
    assert "addons[Lite].price" in explain(parse_sentence("when Rival's Lite addon price drops", both), both)


@pytest.mark.parametrize(
    ("key", "name"),
    [(LITE, "Lite price"), ("headline", "headline"), ("plans[a].b [c]].per_seat", "a].b [c] per seat")],
)
def test_a_key_has_a_name_in_words(key, name):
    assert value_name(key) == name


def test_a_row_is_taken_on_trust_only_before_the_first_reading():
    early = parse_sentence("when Umbrella's Basic price goes above 50", WATCHES)
    assert (unseen_names(early, WATCHES), unknown_names(early, WATCHES)) == (["Basic"], [])
    assert "in quotes" in refusal("when Umbrella's basic price goes above 50").message
    assert "Did you mean “Lite price”" in refusal("when Rival's Light price goes above 50").message


def test_a_written_rule_may_name_a_missing_row_but_not_a_key_that_the_watch_cannot_give():
    def faults(key):
        return unknown_names(
            rule(CHANGED, ("watchId", "eq", "rival"), (f"values.{key}.after", "gt", 1)), WATCHES
        )

    assert not faults("plans[Max].price")
    assert [fault.field for fault in faults("plans[Lite].cost")] == ["when.0.where.1.field"]


def test_words_that_fit_several_watches_are_refused_with_their_names():
    several = project(
        ("EU pricing", "https://rival.example/eu/pricing", LITE),
        ("US pricing", "https://rival.example/us/pricing", LITE),
        ("One", "https://acme.example/"),
        ("Other", "https://acme.test/"),
    )
    for text in ("Rival's pricing page changes", "Rival's Lite price goes above 5", "the Lite price drops"):
        assert "“EU pricing” or “US pricing”" in refusal(f"when {text}", several).message
    assert "“One” or “Other”" in refusal("when Acme changes", several).message
    assert read("when Rival's EU pricing changes", several) == f"{CHANGED}: watchId = w0"
    assert read("when Rival's Lite price drops", several).startswith(f"{CHANGED}: watchId in w0, w1;")


def test_an_address_names_its_watch_whatever_its_host():
    local = project(("A", "http://127.0.0.1:8123/a/12"), ("B", "https://shop.rival.co.uk/a/1/2"))
    assert read("when http://127.0.0.1:8123/a/12 changes", local) == f"{CHANGED}: watchId = w0"
    assert read("when Rival changes", local) == f"{CHANGED}: watchId = w1"
    assert read("when shop.rival.co.uk/a/12 changes", local) == "needs_watch"


def test_the_projects_own_things_come_before_a_watch_of_the_same_name():
    own = project(
        ("Shop", "https://code.example/", "products[Mug].price"), facts=[("contentType", "product", "price")]
    )
    assert read("when code changes", own) == "code.changed"
    assert read("when a price changes", own) == "content.changed: changedFields includes price"
    assert read("when a product's price goes up", own) == "unsupported"
    assert read("when a watched price changes", own) == f"{CHANGED}: changedValues matches **price"


def test_one_of_ten_thousand_watches_is_found():
    many = project(
        *((f"Firm{n} pricing", f"https://firm{n}.example/", f"plans[P{n}].price") for n in range(10_000))
    )
    expected = f"{CHANGED}: watchId = w777; decreasedValues includes plans[P777].price"
    assert (
        read("when Firm777's P777 price drops", many) == read("when the P777 price drops", many) == expected
    )
    assert "or 9,995 more" in refusal("when the price drops", many).message


@given(st.text("ab.[]*?/ 2", min_size=1, max_size=8).map(lambda text: f"v{text}z"))
def test_any_signs_in_a_rows_name_are_literal(row):
    key, other = f"plans[{row}].price", f"plans[{row.replace('*', 'x').replace('?', 'x')}x].price"
    known = project(("Rival", "https://rival.example/", key, other))

    def rise(name):
        lists = {"changedValues": [name], "increasedValues": [name]}
        return event(CHANGED, watchId="w0", values={name: {"before": "$1", "after": "$9"}}, **lists)

    for ending in ("price goes up", "price goes above 5", "plan changes"):
        found = parse_sentence(f'when Rival\'s "{row}" {ending}', known)
        assert match(found, rise(key)).verdict == "matched"
        assert key in match(found, rise(other)).reason or ending == "plan changes"
        assert match(found, rise(other)).verdict == "unmatched"
    assert match(parse_sentence("when Rival raises its prices", known), rise(key)).verdict == "matched"


def test_the_judge_does_not_read_the_lists_of_keys():
    for name in ("lite450", "lite250", "newPlan", "liteGone"):
        assert "Values" not in judged_text(EVENTS[name])
