"""How a sentence's names are found in the inventory, and what is said when they are not."""

import pytest

from tests.triggers.test_grammar import POST, read
from tests.triggers.test_grammar_manual import INVENTORY
from wakeful.triggers.grammar.sentences import example_sentences, parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused

EMPTY = Inventory()


def project(**parts):
    return Inventory.parse(parts)


def test_a_head_noun_names_a_type_only_if_one_type_has_it():
    assert read("a post changes", project(contentTypes={"blogPost": [], "social_post": []})) == "needs_model"
    with_its_own = project(contentTypes={"blogPost": [], "posts": []})
    assert read("a post changes", with_its_own) == "content.changed: contentType = posts"


def test_blog_posts_are_found_under_the_names_that_site_generators_give_them():
    for types in (["blog", "page"], ["posts"], ["blogPost", "posts"]):
        inventory = project(contentTypes={name: [] for name in types})
        assert read("a blog post changes", inventory) == f"content.changed: contentType = {types[0]}"


def test_a_type_that_is_called_like_a_sort_of_file_is_told_apart_by_the_verb():
    inventory = project(contentTypes={"video": []})
    assert read("a video is published", inventory).startswith("content.changed")
    assert read("a video is uploaded", inventory).startswith("asset.changed")
    assert read("a video is deleted", inventory) == "needs_model"


def test_what_happens_to_a_field_is_not_its_value():
    inventory = project(contentTypes={"jobOpening": ["slug"]})
    assert read("a job's slug is chef", inventory).endswith("jobOpening; entry.slug = chef")
    for word in ("renamed", "reused", "taken"):
        assert read(f"a job's slug is {word}", inventory) == "needs_model"


def test_only_a_field_that_holds_a_number_is_read_as_a_count():
    inventory = project(forms={"booking": ["guests", "attachments"]})
    assert read("a form is submitted with over 8 guests", inventory).endswith("answers.guests gt 8")
    assert read("a form is submitted with over 8 attachments", inventory) == "needs_model"


def test_a_real_word_is_not_mended_into_a_name():
    inventory = project(contentTypes={"story": [], "brand": []}, forms={"contact": []})
    for text in ("a store changes", "a band changes", "the contract form is submitted"):
        assert read(text, inventory) == "unknown_name"


def test_a_locale_is_called_by_its_language_and_its_code_is_not_a_word():
    inventory = project(contentTypes={"post": []}, locales=["pt-BR", "no"])
    assert read("a post changes in Portuguese", inventory).endswith("locale = pt")
    assert read("a Brazilian Portuguese post changes", inventory).endswith("locale = pt-BR")
    assert read("when no post changes", inventory) == "needs_model"


def test_names_that_look_like_reasons_to_refuse_are_names():
    inventory = project(
        contentTypes={"ranking": []}, forms={"daily-digest": []}, routines={"r": "Monday report"}
    )
    assert read("when a ranking changes", inventory) == "content.changed: contentType = ranking"
    assert read("the daily digest form is submitted", inventory) == "form.submitted: formId = daily-digest"
    assert read("after Monday report", inventory) == "routine.finished: routineId = r"
    for text in ("a ranking looks odd", "Monday report is slow", 'a ranking is like "traffic at 9am"'):
        assert read(text, inventory) == "needs_model"


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("when a recipe's title or image changes", "steps"),
        ("when the contacting form is submitted", "Did you mean contact?"),
        ("when a post changes in Italian", "en, fr or de"),
        ("when the link finder routine fails", "Link check"),
        ("when a post changes after 6pm", "schedule"),
        ("when a product's price changes by 10%", "schedule"),
        ("when Globex's blog has a new post", "watch"),
    ],
)
def test_a_refusal_offers_what_to_do_instead(text, offered):
    with pytest.raises(Refused) as refusal:
        parse_sentence(text, INVENTORY)
    assert offered in refusal.value.message


def test_a_site_that_may_be_a_watched_one_is_left_to_the_model():
    assert read("when our competitor's pricing page changes") == "needs_model"
    assert read("when our competitor's pricing page changes", EMPTY) == "needs_watch"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when blog posts change", POST),
        (
            "when a recipe's steps change",
            "content.changed: contentType = recipe; changedFields includes steps",
        ),
        ("when the daily digest form is submitted", "form.submitted: formId = daily-digest"),
        ("when the weather changes", "needs_model"),
        ("when a template changes", "needs_model"),
        ("when the google form is submitted", "needs_model"),
        ("when analytics change", "unsupported"),
        ("when a long post changes", "needs_model"),
        ("when traffic changes", "unsupported"),
        ("when the backup routine fails", "unknown_name"),
    ],
)
def test_a_project_with_nothing_known_accepts_only_plain_names(text, expected):
    assert read(text, EMPTY) == expected


@pytest.mark.parametrize(
    "inventory", [EMPTY, INVENTORY, project(contentTypes={"***": ["or"]}, forms={"?": []})]
)
def test_every_example_compiles(inventory):
    examples = example_sentences(inventory)
    assert len(set(examples)) == 6
    assert all(parse_sentence(example, inventory) for example in examples)


def test_examples_use_the_projects_own_names():
    examples = " ".join(example_sentences(INVENTORY))
    assert all(name in examples for name in ("blog post", "French", "contact"))
