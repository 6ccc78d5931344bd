import pytest

from tests.triggers.builders import any_of, event, rule
from wakeful.errors import Invalid
from wakeful.triggers.inventory import DeclaredInventory, Inventory, facts_of, learned_from, unknown_names

DECLARED = {
    "contentTypes": {"product": ["price", "seo"], "recipe": ["steps"], "story": []},
    "forms": {"contact": ["email"]},
    "locales": ["en", "fr-CA"],
}
KNOWN = Inventory.from_facts(
    facts_of(DeclaredInventory.parse(DECLARED)), routines={"r1": "Links", "r2": "Speed"}
)
CONTENT = "content.changed"


def test_a_declaration_survives_being_kept_as_facts():
    assert KNOWN.to_json() == {**DECLARED, "routines": {"r1": "Links", "r2": "Speed"}, "watches": {}}


def test_a_name_that_cannot_be_stored_cannot_be_declared():
    with pytest.raises(Invalid, match="NUL"):
        DeclaredInventory.parse({"locales": ["a\x00"]})


def test_events_teach_types_fields_forms_and_locales():
    sent = event(
        contentType="recipe", locale="fr", changedFields=["steps"], entry={"title": "Pie", "steps": []}
    )
    assert set(learned_from(sent)) == {
        ("contentType", "recipe", ""),
        ("contentType", "recipe", "steps"),
        ("contentType", "recipe", "title"),
        ("locale", "fr", ""),
    }
    submitted = event("form.submitted", formId="contact", answers={"email": "a"})
    assert set(learned_from(submitted)) == {("form", "contact", ""), ("form", "contact", "email")}
    assert not list(learned_from(event(entry={"title": "Pie"})))


def test_one_event_teaches_only_so_much():
    flood = event("form.submitted", formId="contact", answers={str(n): "" for n in range(5000)})
    assert len(list(learned_from(flood))) == 1 + 200


def test_one_locale_written_two_ways_is_listed_once():
    assert Inventory.from_facts([("locale", "fr-CA", ""), ("locale", "fr_ca", "")]).locales == ["fr-CA"]


@pytest.mark.parametrize(
    ("on", "where", "path", "words"),
    [
        (CONTENT, [("contentType", "eq", "recipes")], "0.value", "Did you mean recipe?"),
        (CONTENT, [("contentType", "in", ["story", "podcast"])], "0.value", "no content type “podcast”"),
        (CONTENT, [("contentType", "eq", "recipe"), ("entry.price", "gt", 1)], "1.field", "Use steps."),
        (CONTENT, [any_of(("changedFields", "includes", "prise"))], "0.any.0.value", "Did you mean price?"),
        (CONTENT, [("locale", "eq", "de")], "0.value", "no locale “de”"),
        ("form.submitted", [("answers.mail", "eq", "a")], "0.field", "Did you mean email?"),
        ("form.changed", [("formId", "eq", "quote")], "0.value", "no form “quote”"),
        ("routine.finished", [("routineId", "eq", "links")], "0.value", "Use r1 (Links)."),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest_unless_nothing_is_known(on, where, path, words):
    [fault] = unknown_names(rule(on, *where), KNOWN)
    assert fault.field == f"when.0.where.{path}"
    assert words in fault.message
    assert unknown_names(rule(on, *where), Inventory()) == []


@pytest.mark.parametrize(
    ("on", "where"),
    [
        (CONTENT, [("locale", "eq", "FR")]),
        (CONTENT, [("entry.seo.title", "eq", "a")]),
        (CONTENT, [("contentType", "matches", "blog*")]),
        (CONTENT, [("contentType", "eq", "story"), ("entry.title", "eq", "a")]),
        ("locale.changed", [("locale", "eq", "de"), ("action", "eq", "created")]),
        ("external.changed", [("watchId", "eq", "w1")]),
    ],
)
def test_a_name_that_may_well_exist_is_accepted(on, where):
    assert unknown_names(rule(on, *where), KNOWN) == []
