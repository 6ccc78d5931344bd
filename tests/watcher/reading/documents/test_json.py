import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.documents.looks import change, read
from wakeful.errors import Invalid
from wakeful.watcher.reading.documents.json import check_path, linked_data_values
from wakeful.watcher.reading.readings import Missing, Sides, Unreadable
from wakeful.watcher.reading.spec import Rows

SHOP = """{"at": 1, "data": {"open": true, "note": null, "plans": [
    {"name": "Lite", "price": {"amount": 300}}, {"name": "Pro", "price": {"amount": 19.90}}]}}"""
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.text("ab", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "name", "a.a"]), inner),
    max_leaves=6,
)


def shuffled(data, random):
    if isinstance(data, dict):
        return {key: shuffled(data[key], random) for key in random.sample(list(data), len(data))}
    if isinstance(data, list):
        return [shuffled(item, random) for item in random.sample(data, len(data))]
    return data


@given(DATA, st.randoms())
def test_order_and_layout_are_no_change(data, random):
    assert change(json.dumps(data), json.dumps(shuffled(data, random), indent=2)) is None


@pytest.mark.parametrize(("before", "after"), [("1.0", "1.00"), ("100", "1e2"), ('"é"', '"\\u00e9"')])
def test_another_way_to_write_a_value_is_no_change(before, after):
    assert change(f'{{"a": {before}}}', f'{{"a": {after}}}', extract={"a": "$.a"}) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [("0.10000000000000000001", "0.10000000000000000002"), ("1.5", "15"), ("1.125", "1125")],
)
def test_every_digit_counts(before, after):
    found = change(f'{{"a": {before}}}', f'{{"a": {after}}}', extract={"a": "$.a"})
    assert found.values == {"a": Sides(before, after)}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[{"x": 1, "y": 2}, {"x": 3, "y": 4}]', '[{"x": 1, "y": 4}, {"x": 3, "y": 2}]'),
        ('[{"id": 1, "y": 2}, {"id": 3, "y": 4}]', '[{"id": 1, "y": 4}, {"id": 3, "y": 2}]'),
        ("[[1, 2], [3]]", "[[1], [2, 3]]"),
        ("[1, 1]", "[1]"),
    ],
)
def test_values_that_trade_places_between_items_are_a_change(before, after):
    assert change(before, after).kind == "content"


def test_order_counts_when_it_is_watched():
    assert change("[1, 2]", "[2, 1]", ordered=True).kind == "content"


def test_noise_in_an_item_does_not_move_it():
    before = '[{"at": "2 minutes ago", "x": 1}, {"at": "9 minutes ago", "x": 2}]'
    assert change(before, before.replace("2 min", "3 min").replace("9 min", "10 min")) is None


def test_the_diff_names_the_path():
    assert "+ data.plans[Lite].price.amount: 489" in change(SHOP, SHOP.replace("300", "489")).diff


@pytest.mark.parametrize("select", [None, "$.data"])
@pytest.mark.parametrize("each", ["$.data.plans", "$.data.plans[*]", "$..plans"])
@pytest.mark.parametrize("price", ["$.price.amount", "@.price.amount", "price.amount"])
def test_rows_are_keyed_however_their_paths_are_written(select, each, price):
    extract = {"plans": {"each": each, "fields": {"name": "name", "price": price}}}
    values = read(SHOP, select=select, extract=extract).values
    assert (values["plans[Lite].price"], values["plans[Pro].price"]) == ("300", "19.9")


def test_values_are_text_and_null_is_none():
    extract = {"open": "$.open", "note": "$.note", "at": "$.at", "names": "$..name"}
    assert read(SHOP, select="$.data", extract=extract).values == {
        "open": "true",
        "at": "1",
        "names": "Lite, Pro",
    }


def test_a_value_can_be_stored_and_loses_what_is_ignored():
    body = '{"a": "x\\u0000\\ud800 7 left"}'
    value = read(body, extract={"a": "a"}, ignore=["re:/\\d+ left/"]).values["a"]
    assert value == "x"


@pytest.mark.parametrize("select", [None, "$.data.plans", "$.data.plans[*]"])
def test_what_is_ignored_is_no_change(select):
    ignore = ["$.at", "$.data.plans[?@.name == 'Pro']"]
    assert (
        change(SHOP, SHOP.replace("19.90", "5").replace(": 1,", ": 2,"), select=select, ignore=ignore) is None
    )
    assert change(SHOP, SHOP.replace("300", "5"), select=select, ignore=ignore)


def test_filters_compare_numbers_and_match_patterns():
    assert read(SHOP, select="$..plans[?@.price.amount < 20].name").lines == ['[]: "Pro"']
    assert read(SHOP, select="$..plans[?match(@.name, 'L.*')].name").lines == ['[]: "Lite"']


@pytest.mark.parametrize(
    "spec",
    [
        {"select": "$.gone"},
        {"select": "$[?match(@, '(a|aa)+')]"},
        {"extract": {"rows": {"each": "$.gone[*]", "fields": {"a": "a"}}}},
    ],
)
def test_a_path_that_finds_nothing_is_missing(spec):
    with pytest.raises(Missing, match="finds nothing"):
        read(json.dumps({"a": "a" * 200 + "b"}), **spec)


def test_a_small_document_cannot_ask_for_a_vast_text():
    with pytest.raises(Unreadable, match="too many values"):
        read(json.dumps({"k" * 100_000: [0] * 1000}))


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("$.plans[", "position 9"),
        ("$.a[?nope(@)]", "position 6"),
        ("$..a..b..c", "`..`"),
        ("$" + "[*,*]" * 11, "commas"),
        ("$[?$..a]", "one value"),
        ("$[?count($.a[*]) > 1]", "one value"),
    ],
)
def test_a_faulty_or_costly_path_is_refused(path, fault):
    check_path("$.a[?@.b == $.c['d'][0] && @.e == '$..[,']")
    with pytest.raises(Invalid, match=fault):
        check_path(path)


def test_linked_data_is_read_from_the_blocks_that_parse():
    scripts = ["{oops", '{"@type": "Product", "offers": [{"name": "Lite", "price": 3}]}']
    for each in ("$..offers", "$[*].offers[*]", "$.offers"):
        extract = {
            "kind": "$[0]['@type']",
            "offers": Rows(each=each, fields={"name": "name", "price": "price"}),
        }
        values = linked_data_values(scripts, extract)
        assert (values["kind"], values["offers[Lite].price"]) == ("Product", "3")
        with pytest.raises(Missing):
            linked_data_values(scripts[:1], extract)
