import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.triggers.builders import NOW, event, event_jsons, rough_json
from wakeful.errors import Invalid
from wakeful.triggers.catalog import KINDS, kinds_table
from wakeful.triggers.events import Actor, Event, describe_event, event_from_pairs, event_schema, parse_event


def test_only_the_kind_is_required():
    one, other = event("site.published"), event("site.published")
    assert one == Event("site.published", one.id, NOW, None, Actor("person"), {})
    assert one.id != other.id


def test_a_senders_plain_meaning_is_accepted():
    sent = event(id=7, entryId=42, url=None, branch="", action="Created", at="2027-01-04t10:00:00+01:00")
    assert sent.to_json() == {
        "on": "content.changed",
        "id": "7",
        "at": "2027-01-04T09:00:00Z",
        "actor": {"type": "person"},
        "entryId": "42",
        "action": "created",
    }


def nested(depth):
    value = {}
    for _ in range(depth):
        value = {"a": value}
    return value


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"on": None}, "on", "which kind"),
        ({"on": "site.publish"}, "on", "Did you mean site.published"),
        ({"on": ["site.up"]}, "on", "no kind of event a list"),
        ({"on": "routine.finished"}, "on", "Only Wakeful"),
        ({"on": "external.changed"}, "on", "Only Wakeful"),
        ({"content_type": "a"}, "content_type", "Did you mean contentType"),
        ({"action": "update"}, "action", "Did you mean updated"),
        ({"entryId": True}, "entryId", "must be text"),
        ({"entryId": "x" * 501}, "entryId", "at most 500"),
        ({"changedFields": "title"}, "changedFields", "must be a list"),
        ({"changedFields": ["a", {}]}, "changedFields.1", "must be text"),
        ({"id": "x" * 201}, "id", "at most 200"),
        ({"id": 10**250}, "id", "at most 200"),
        ({"at": "2027-01-04T10:00:00"}, "at", "offset"),
        ({"at": "0001-01-01T00:00:00+10:00"}, "at", "offset"),
        ({"actor": "ana"}, "actor", "must be an object"),
        ({"actor": {"type": "robot"}}, "actor.type", "person, routine or system"),
        ({"actor": {"name": "ana"}}, "actor.name", "only a type and an id"),
        ({"entry": []}, "entry", "JSON object"),
        ({"entry": {"a": [float("nan")]}}, "entry.a.0", "not finite"),
        ({"entry": {"a": 10**5000}}, "entry.a", "too large"),
        ({"entry": {"a": "\x00"}}, "entry.a", "NUL"),
        ({"entry": {"a\ud800": 1}}, "entry.a", "lone surrogate"),
        ({"entry": nested(5000)}, "entry" + ".a" * 64, "64 levels"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_faulty_event_is_refused_with_the_field_and_the_fault(fields, field, words):
    with pytest.raises(Invalid, match=words) as refusal:
        parse_event({"on": "content.changed", **fields}, NOW)
    assert refusal.value.field == field


@given(event_jsons)
def test_a_stored_event_reads_back_the_same_and_has_a_line(sent):
    parsed = parse_event(sent, NOW, inside=True)
    assert Event.from_json(json.loads(json.dumps(parsed.to_json()))) == parsed
    assert parsed.to_json().items() >= sent.items()
    assert describe_event(parsed)[0].isupper()


@given(st.sampled_from([*KINDS["content.changed"].fields, "on", "id", "at", "branch", "actor"]), rough_json)
def test_any_value_is_refused_in_printable_words_or_can_be_stored(name, value):
    try:
        parsed = parse_event({"on": "content.changed", name: value}, NOW)
    except Invalid as refusal:
        assert str(refusal).isprintable()
    else:
        assert b"\\u0000" not in json.dumps(parsed.to_json(), allow_nan=False, ensure_ascii=False).encode()


def test_arguments_become_an_event():
    pairs = [
        "entryId=007",
        "changedFields=title, price",
        "changedFields=body",
        "actor.type=system",
        "url=/?a=b",
    ]
    pairs += ["entry.price=12.5", "entry.zip=01234", 'entry.sku="12"', "entry.seo.title=[Draft] Hi"]
    assert event_from_pairs("content.changed", pairs) == {
        "on": "content.changed",
        "entryId": "007",
        "changedFields": ["title", "price", "body"],
        "actor": {"type": "system"},
        "url": "/?a=b",
        "entry": {"price": 12.5, "zip": "01234", "sku": "12", "seo": {"title": "[Draft] Hi"}},
    }


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        (["url"], "not FIELD=VALUE"),
        (["uri=a"], "Did you mean url"),
        (["entry.a=1", "entry.a.b=2"], "twice"),
        (["changedFields.a=1", "changedFields=b"], "no parts"),
    ],
)
def test_faulty_arguments_are_refused(pairs, words):
    with pytest.raises(Invalid, match=words):
        event_from_pairs("content.changed", pairs)


@pytest.mark.parametrize(
    ("sent", "line"),
    [
        (
            event(contentType="recipe", entryId="pancakes", locale="fr", action="updated"),
            "The recipe pancakes (French) was updated",
        ),
        (event(), "An entry changed"),
        (event(contentType="blogPost", locale="xx"), "A blog post (xx) changed"),
        (event("site.publish_failed", message="exit 1\n\x1b[31m"), "A publish failed: exit 1 [31m"),
        (event("form.submitted", formId="contact"), "The contact form was submitted"),
        (
            event("locale.changed", locale="pt_BR", action="created"),
            "The language Brazilian Portuguese was created",
        ),
        (
            event("external.changed", watchId="w1", url="https://a.example"),
            "A watched page changed: https://a.example",
        ),
    ],
)
def test_an_event_is_told_in_one_line(sent, line):
    assert describe_event(sent) == line


def test_the_schema_offers_the_kinds_that_can_be_sent():
    forms = {form["title"]: form["properties"] for form in event_schema()["oneOf"]}
    assert KINDS.keys() - forms.keys() == {"routine.finished", "external.changed", "external.broken"}
    assert forms["code.changed"]["paths"] == {"type": "array", "items": {"type": "string"}}


def test_the_table_in_the_docs_is_the_catalog():
    docs = (Path(__file__).parents[2] / "docs/events.md").read_text(encoding="utf-8")
    assert f"\n\n{kinds_table()}\n\n" in docs, f"Put this table in docs/events.md:\n{kinds_table()}"
