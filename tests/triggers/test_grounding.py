"""A model's draft becomes a rule only if it says all that the sentence said, and no more."""

from collections import Counter
from random import Random
from typing import get_args

import pytest

from tests.triggers.builders import any_of, clause, rule_json
from tests.triggers.drafts import INVENTORY, SENTENCES, entry, form, on
from tests.triggers.generated import paths_of
from wakeful.triggers.by_model import checked_rule
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.drafts import cues
from wakeful.triggers.drafts.draft import Draft, Op
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused

CONTENT = "content.changed"
RECIPE, PRODUCT, POST = (("contentType", "eq", name) for name in ("recipe", "product", "blogPost"))

# fmt: off
FAITHFUL = {
    "when a post mentions a competitor": (
        [entry("blog post", question="Does it mention a competitor?")],
        [clause(CONTENT, POST, judge={"question": "Does it mention a competitor?"})]),
    "when a blog post mentions a product": (
        [entry("blogPost", question="Does this blog post mention a product?")],
        [clause(CONTENT, POST, judge={"question": "Does this blog post mention a product?"})]),
    "when a new blog post about traffic is published": (
        [entry("blogPost", "action is published", question="Is it about traffic?")],
        [clause(CONTENT, POST, ("action", "eq", "published"), judge={"question": "Is it about traffic?"})]),
    "when the contact form is sent, unless it's spam": (
        [form("contact", question="Is it not spam?")],
        [clause("form.submitted", ("formId", "eq", "contact"), judge={"question": "Is it not spam?"})]),
    "when a recipe's steps or ingredients change, except in French and German": (
        [entry("recipe", "changedFields is steps|ingredients", "locale is_not French|de")],
        [clause(CONTENT, RECIPE,
                any_of(("changedFields", "includes", "steps"), ("changedFields", "includes", "ingredients")),
                ("locale", "not_in", ["fr", "de"]))]),
    "when a product's price changes to no more than $1,000": (
        [entry("product", "changedFields is price", "entry.price at_most 1000")],
        [clause(CONTENT, PRODUCT, ("changedFields", "includes", "price"), ("entry.price", "lte", 1000))]),
    "when a product's stock hits zero": (
        [entry("product", "entry.stock is 0")],
        [clause(CONTENT, PRODUCT, ("entry.stock", "eq", 0))]),
    "when a recipie or a prodcut is deleted": (
        [entry("recipe", "action is deleted"), entry("product", "action is deleted")],
        [clause(CONTENT, name, ("action", "eq", "deleted")) for name in (RECIPE, PRODUCT)]),
    "if the seo audit fails or someone uploads a photo": (
        [on("routine.finished", "routineId is SEO audit", "outcome is failed"),
         on("asset.changed", "mimeType is image", "action is created")],
        [clause("routine.finished", ("routineId", "eq", "r3"), ("outcome", "eq", "failed")),
         clause("asset.changed", ("mimeType", "matches", "image/*"), ("action", "eq", "created"))]),
    "when code under src/pages/ changes": (
        [on("code.changed", "paths is src/pages/")],
        [clause("code.changed", ("paths", "matches", "src/pages/**"))]),
    'when the contact form is sent and the email ends with "@acme.example"': (
        [form("contact", "answers.email ends_with @acme.example")],
        [clause("form.submitted", ("formId", "eq", "contact"),
                ("answers.email", "matches", "**@acme.example"))]),
}

UNFAITHFUL = [
    ("when a recipe changes", [entry("product")], "has “product” for contentType"),
    ("when a recipe changes", [entry("recipe", "locale is en")], "has “en” for locale"),
    ("when a recipe changes", [entry("recipe", "action is updated")], "has “updated” for action"),
    ("when a recipe changes", [entry("recipe", "changedFields is steps")], "has “steps”"),
    ("when a recipe changes", [entry("recipe"), on("site.published")], "waits until the site is published"),
    ("when a recipe changes", [entry("recipe", question="Does the recipe change?")], "needs no judge"),
    ("when a form is sent", [form("contact")], "has “contact”"),
    ("when the code changes", [on("code.changed", "paths is src/")], "has “src/”"),
    ("when a routine ends", [on("routine.finished", "routineId is r1")], "has “r1”"),
    ("when the contact form is sent", [on("form.changed", "formId is contact")], "until a form changes"),
    ("when a publish fails", [on("site.published")], "leaves out “fails”"),
    ("when a French recipe changes", [entry("recipe")], "leaves out “French”"),
    ("when a French recipe changes", [entry("recipe", question="Is it French?")], "needs no judge"),
    ("when a Canadian French recipe changes", [entry("recipe", "locale is fr")], "has “fr”"),
    ("when a vegan recipe is added", [entry("recipe", "action is created")], "leaves out “vegan”"),
    ("when a news post is added", [entry("blogPost", "action is created")], "leaves out “news”"),
    ("when a recipe is deleted", [entry("recipe")], "leaves out “deleted”"),
    ("when a recipe doesn't change", [entry("recipe")], "leaves out “not”"),
    ("when a non-English recipe changes", [entry("recipe", "locale is en")], "does not treat “en”"),
    ("when an English recipe changes", [entry("recipe", "locale is_not en")], "does not treat “en”"),
    ("when a product's stock is under 5", [entry("product", "entry.stock under 50")], "has “50”"),
    ("when a product's stock is under 5", [entry("product", "entry.stock at_most 5")], "does not treat “5”"),
    ("when a product's stock is under 5", [entry("product", "entry.price under 5")], "looks at “price”"),
    ("when a product's stock is under 5", [entry("product", "changedFields is stock")], "“stock” to change"),
    ("when a product's stock changes to 5", [entry("product", "changedFields is stock")], "leaves out “5”"),
    ("when a product's stock changes to 5", [entry("product", "entry.stock is 5")], "must change"),
    ("when a product's stock is 5 and its price is 9",
     [entry("product", "entry.stock is 9", "entry.price is 5")], "to the wrong field"),
    ("when a product's stock is 5 or its price is 9",
     [entry("product", "entry.stock is 5", "entry.price is 9")], "leaves out “or”"),
    ("when a recipe and a product change", [entry("recipe", "contentType is product")], "two things at once"),
    ("when a recipe is added or a product is deleted",
     [entry("recipe|product", "action is created|deleted")], "which you did not say"),
    ("when a recipe is added and deleted", [entry("recipe", "action is created|deleted")], "joins things"),
    ("when a recipe or a product is deleted",
     [entry("recipe"), entry("product", "action is deleted")], "splits what you said"),
    ("when a recipe changes, but not in French or German",
     [entry("recipe", "locale is_not fr"), entry("recipe", "locale is_not de")], "splits what you said"),
    ("when a recipe changes and the site is down", [entry("recipe"), on("site.down")], "splits what"),
    ("when a recipe changes or the site is down", [entry("recipe")], "leaves out “the”, “site”"),
    ("when a recipe mentions nuts", [entry("recipe", question="Does it mention eggs?")], "about “eggs”"),
    ("when a recipe mentions nuts", [entry("recipe", question="nuts")], "cannot answer with yes or no"),
    ("when a recipe mentions nuts or eggs", [entry("recipe", question="Does it mention nuts?")], "“eggs”"),
    ("when a recipe mentions a product", [entry("recipe|product")], "has “product”"),
    ("when the contact form is sent, unless it's spam",
     [form("contact", question="Is it spam?")], "the opposite"),
    ("when the contact form's message is angry", [form("contact", "answers.message is angry")], "“angry”"),
    ("when the booking form is sent", [on("form.submitted", question="Is it a booking?")], "needs no judge"),
    ("when a webinar is published", [on("site.published", question="Is it a webinar?")], "cannot answer"),
    ("when the site is down for over 10 minutes",
     [on("site.down", question="Is it down for over 10 minutes?")], "cannot stand for “for over 10 minutes”"),
    ("when a recipe changes, at most 3 times a day", [entry("recipe")], "daily limit"),
    ("quand un blog post change", [entry("blogPost")], "leaves out “quand” and “un”"),
    ("wenn ein Produkt gelöscht wird", [entry("product", "action is deleted")], "which you did not say"),
]
# fmt: on


def rule_for(text, clauses, inventory=INVENTORY, **more):
    return checked_rule(Draft.parse({"when": clauses, **more}), text, inventory)


def refusal_of(text, clauses, inventory=INVENTORY, **more):
    with pytest.raises(Refused) as caught:
        rule_for(text, clauses, inventory, **more)
    return caught.value


@pytest.mark.parametrize("text", FAITHFUL)
def test_a_faithful_draft_becomes_its_rule(text):
    drafted, meant = FAITHFUL[text]
    assert rule_for(text, drafted).to_json() == rule_json(*meant)


@pytest.mark.parametrize(("text", "drafted", "words"), UNFAITHFUL)
def test_a_draft_that_adds_drops_or_twists_anything_is_refused_with_the_cause(text, drafted, words):
    refusal = refusal_of(text, drafted)
    assert refusal.code == "routine_trigger_needs_model"
    assert words in refusal.message


def test_a_daily_limit_is_kept_only_as_it_was_said():
    text = "when a recipe changes, at most twice a day"
    assert rule_for(text, [entry("recipe")], runsPerDay=2).runs_per_day == 2
    assert "daily limit" in refusal_of(text, [entry("recipe")], runsPerDay=3).message
    assert "daily limit" in refusal_of("when a recipe changes", [entry("recipe")], runsPerDay=2).message


def test_an_unknown_name_is_refused_with_the_nearest():
    refusal = refusal_of("when a receipt changes", [entry("receipt")])
    assert refusal.code == "routine_trigger_unknown_name"
    assert refusal.message == "This project has no content type “receipt”. Did you mean recipe?"


def test_an_empty_inventory_takes_a_type_on_trust_but_no_watch_or_routine():
    empty = Inventory()
    assert rule_for("when a podcast changes", [entry("podcast")], empty).when[0].where[0].value == "podcast"
    watch = refusal_of("when Acme changes", [on("external.changed", "watchId is Acme")], empty)
    routine = refusal_of("when Backup ends", [on("routine.finished", "routineId is Backup")], empty)
    assert (watch.code, routine.code) == ("routine_trigger_needs_watch", "routine_trigger_unknown_name")


def test_every_kind_and_every_action_and_outcome_has_words_that_bear_it_out():
    assert cues.KINDS.keys() == KINDS.keys()
    assert tuple(cues.VALUES["action"]) == KINDS[CONTENT].fields["action"].choices
    assert tuple(cues.VALUES["outcome"]) == KINDS["routine.finished"].fields["outcome"].choices


def test_any_draft_of_any_sentence_ends_in_a_rule_or_a_refusal():
    random, ends = Random(2), Counter()
    for case in SENTENCES["cases"] * 5:
        kind = KINDS[case["wakes"][0]["on"] if "wakes" in case else CONTENT]
        words = [*case["text"].split(), "", "*", "1e999", "recipe", "deleted"]
        where = [
            {"field": path, "op": random.choice(["is", *get_args(Op)]), "values": random.sample(words, count)}
            for count, path in enumerate(
                random.choices([*paths_of(kind, ["price"])], k=random.randint(0, 2)), 1
            )
        ]
        question = random.choice([None, None, "?", f"Is it {random.choice(words)}?"])
        try:
            rule_for(case["text"], [{"on": kind.name, "where": where, "question": question}])
            ends["rule"] += 1
        except Refused as refusal:
            ends[refusal.code] += 1
    assert len(ends) == 4
