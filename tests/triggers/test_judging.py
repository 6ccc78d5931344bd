from datetime import UTC, datetime

import pytest

from wakeful.triggers.catalog import KINDS
from wakeful.triggers.events import describe_event, parse_event
from wakeful.triggers.judging import MAX_BYTES, judged_text, verdict_for

NOW = datetime(2030, 1, 31, tzinfo=UTC)


def event(on, **fields):
    return parse_event({"on": on, **fields}, NOW, inside=True)


def recipe(**fields):
    named = {"contentType": "recipe", "entryId": "pancakes", "locale": "fr", "action": "updated"}
    return judged_text(event("content.changed", **named, **fields))


@pytest.mark.parametrize(
    ("probability", "threshold", "verdict"),
    [
        (0.7, 0.7, "matched"),
        (0.699, 0.7, "unsure"),
        (0.35, 0.7, "unsure"),
        (0.349, 0.7, "unmatched"),
        (0.0, 0.7, "unmatched"),
        (0.25, 0.2, "matched"),
        (0.1, 0.2, "unmatched"),
        (None, 0.7, "unsure"),
        (float("nan"), 0.7, "unsure"),
    ],
)
def test_a_probability_is_matched_unsure_or_unmatched(probability, threshold, verdict):
    assert verdict_for(probability, threshold) == verdict


def test_an_entry_is_its_line_then_its_changed_fields_then_the_rest():
    entry = {"title": "Crêpes", "vegan": False, "tags": ["sucré"], "steps": "Mix, then add the almonds."}
    assert recipe(entry=entry, changedFields=["steps"]).splitlines() == [
        "The recipe pancakes (French) was updated",
        "Changed: steps",
        "steps: Mix, then add the almonds.",
        "vegan: false",
        "title: Crêpes",
        'tags: ["sucré"]',
    ]


def test_the_same_change_has_the_same_text_whoever_sent_it_when_and_in_what_order():
    first = recipe(entry={"a": {"x": 1, "y": 2}, "b": 3, "c": 4}, changedFields=["b", "c"])
    envelope = {"id": "other", "at": "2031-05-05T05:05:05Z", "actor": {"id": "ana"}}
    assert (
        recipe(changedFields=["c", "b"], entry={"c": 4, "b": 3, "a": {"y": 2, "x": 1}}, **envelope) == first
    )


@pytest.mark.parametrize("filler", ["word ", "é", "語", "🥜"])
def test_a_long_entry_is_cut_and_keeps_its_changed_fields(filler):
    entry = {"body": filler * 40_000, "notes": "x" * 20_000, "title": "Now with almonds"}
    text = recipe(entry=entry, changedFields=["body", "title"])
    assert MAX_BYTES - 4 < len(text.encode()) <= MAX_BYTES
    assert "title: Now with almonds" in text and "notes" not in text
    assert text.endswith("\n[The rest is cut.]") and "\ufffd" not in text


def test_a_watched_page_is_its_values_and_its_diff():
    values = {"price": {"before": "$29", "after": "$39"}}
    fields = {"watchId": "w_1", "url": "https://example.com/", "changedValues": ["price"], "values": values}
    assert judged_text(event("external.changed", **fields, diff="- Pro $29\n+ Pro $39")).splitlines()[1:] == [
        "Changed: price",
        "price: was $29, is now $39",
        "diff: ",
        "- Pro $29",
        "+ Pro $39",
    ]


def test_a_form_is_its_answers():
    submitted = event("form.submitted", formId="contact", answers={"message": "Cheap watches!"})
    assert judged_text(submitted) == "The contact form was submitted\nmessage: Cheap watches!"


def test_a_message_that_the_line_shortens_is_given_whole():
    message = "Tidy up. " * 30 + "Drop the v1 API."
    text = judged_text(event("code.changed", message=message, paths=["api/v1.py"]))
    assert message in text and 'paths: ["api/v1.py"]' in text


@pytest.mark.parametrize("kind", KINDS)
def test_an_event_with_no_fields_is_its_line(kind):
    assert judged_text(event(kind)) == describe_event(event(kind))
