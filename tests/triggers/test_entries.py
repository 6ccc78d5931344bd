import pytest

from tests.triggers.builders import event
from wakeful.triggers.entries import apply_change, entry_key, merge_item

BEFORE = {"title": "Pie", "price": 5, "draft": 1, "note": "old"}


def test_an_entry_is_its_type_its_id_and_its_locale():
    def key(kind, entry_id, locale):
        return entry_key(event(contentType=kind, entryId=entry_id, locale=locale))

    assert key("a", 1, "fr_CA") == key("a", "1", "fr-ca")
    others = [("a", "1", "fr"), ("a", "1", None), ("b", "1", "fr"), ("a/b", "c", "fr"), ("a", "b/c", "fr")]
    assert len({key(*one) for one in others}) == len(others)
    assert len(key("é" * 500, "é" * 500, "fr")) <= 200


def test_an_event_about_no_single_entry_has_no_key():
    assert entry_key(event(contentType="recipe")) is None
    assert entry_key(event("site.published")) is None


def test_a_patch_gives_the_whole_entry_and_what_changed():
    patch = {"title": "Pie", "price": 6, "draft": True, "note": None, "never": None}
    assert apply_change(event(entry=patch), BEFORE).fields == {
        "entry": {"title": "Pie", "price": 6, "draft": True},
        "changedFields": ["price", "draft", "note"],
    }


def test_every_field_of_an_entry_first_seen_has_changed():
    assert apply_change(event(entry={"a": 1, "b": 0}), None).fields["changedFields"] == ["a", "b"]


def test_the_senders_changed_fields_are_kept():
    assert apply_change(event(entry={"price": 6}, changedFields=[]), BEFORE).fields["changedFields"] == []


def test_an_event_without_the_entry_gets_the_known_one_and_no_changed_fields():
    assert apply_change(event(), BEFORE).fields == {"entry": BEFORE}
    assert apply_change(event(), None).fields == {}


def test_an_item_has_every_changed_field_and_the_latest_state():
    first = event(changedFields=["title", "price"], entry={"price": 5}, url="/pie")
    last = event(changedFields=["price", "body"], entry={"price": 6})
    item = merge_item([first, event(), last])
    assert item.id == last.id
    assert item.fields == {"changedFields": ["title", "price", "body"], "entry": {"price": 6}, "url": "/pie"}


@pytest.mark.parametrize(
    ("actions", "merged"),
    [
        (["created", "updated", "updated"], "created"),
        (["created", "published", "updated"], "published"),
        (["created", "deleted"], "deleted"),
        (["deleted", "updated"], "updated"),
    ],
)
def test_an_item_has_the_action_that_sums_up_its_changes(actions, merged):
    assert merge_item([event(action=action) for action in actions]).fields["action"] == merged
