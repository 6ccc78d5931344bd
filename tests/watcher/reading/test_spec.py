import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.pages import spec_of
from wakeful.errors import Invalid
from wakeful.watcher.reading.spec import Spec


def rows(each=".plan", key=None, **fields):
    return {"extract": {"plans": {"each": each, "fields": fields, "key": key}}}


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"select": "main >> p"}, "select", "position 7"),
        ({"select": "main .a,"}, "select", "ends too soon, at position 9"),
        ({"select": "a[href"}, "select", "position 7"),
        ({"select": "[a=b i] p:nope"}, "select", "position 10"),
        ({"select": "a@href"}, "select", "position 2"),
        ({"select": "$.plans[?"}, "select", "JSONPath"),
        ({"select": "p" * 1001}, "select", "1000"),
        ({"ignore": ["time", "re:/a(b/"]}, "ignore.1", "position 6"),
        ({"ignore": ["re:/ab(?=c)/"]}, "ignore.0", "position 7"),
        ({"ignore": ["re:/a/x"]}, "ignore.0", "'x' is not a flag, at position 7"),
        ({"ignore": ["re:/a"]}, "ignore.0", "closing slash"),
        ({"ignore": ["re:a"]}, "ignore.0", "position 4"),
        ({"ignore": ["re:/a*/"]}, "ignore.0", "no text"),
        ({"ignore": ["p"] * 51}, "ignore", "50"),
        (rows(name="h3", price=".price >"), "extract.plans.fields.price", "position 9"),
        (rows(name="$.name"), "extract.plans.fields.name", "CSS"),
        (rows(each="$.plans", name="a > b"), "extract.plans.fields.name", "JSONPath"),
        (rows(each="..", name="h3"), "extract.plans.each", "position"),
        (rows(name="h3", key="title"), "extract.plans.key", "Use name"),
        (rows(), "extract.plans.fields", "at least 1"),
        ({"extract": {"plans": {"each": "p"}}}, "extract.plans.fields", "required"),
        ({"extract": {"a": 5}}, "extract.a", "selector"),
        ({"extract": {"a": " "}}, "extract.a", "position"),
        ({"extract": {"a": "h1["}}, "extract.a", "position 4"),
        ({"extract": {"a[b].c": "h1"}}, "extract.a[b].c", "Rename"),
        ({"headers": {"HOST": "a"}}, "headers.HOST", "itself"),
        ({"cookies": {"a": "1; b=2"}}, "cookies.a", ";"),
    ],
)
def test_a_fault_is_refused_with_its_field_and_place(fields, field, words):
    with pytest.raises(Invalid) as refusal:
        spec_of(**fields)
    assert refusal.value.field == field
    assert words in refusal.value.message


@pytest.mark.parametrize(
    "fields",
    [
        {"select": "div:has(> h3):is(.a, .b) [a=b i], a[href='x@y']"},
        {"ignore": ["re:/[\\w/]+\\d/gi", "$.updated"]},
        rows(name=".", link="@href", image="img @src", key="link"),
        rows(each="$.plans[*]", name="name", price="prices[0].amount", kind="$['@type']"),
        {"extract": {"first price": "prices[0].amount"}},
        {"url": "https://rival.example"},
    ],
)
def test_a_good_spec_is_kept_as_it_was_given(fields):
    assert spec_of(**fields).as_given().items() >= fields.items()
    assert Spec.parse(spec_of(**fields).to_json()) == spec_of(**fields)


@given(st.sampled_from(["", "re:/"]), st.text("ab.#[]()>:'\"\\/*@=, é{1}\0\ud800", max_size=12))
def test_any_text_is_taken_or_refused_by_its_field(start, text):
    try:
        assert spec_of(ignore=[start + text], extract={"a": text}).ignore == [start + text]
    except Invalid as fault:
        assert fault.field in ("ignore.0", "extract.a")
