"""Sentences that compile, and the conditions that they compile to."""

import pytest

from tests.triggers.test_grammar_manual import INVENTORY, conditions, outcome
from wakeful.triggers.grammar.sentences import parse_sentence

POST, PRODUCT = "content.changed: contentType = blogPost", "content.changed: contentType = product"
PRICE = f"{PRODUCT}; changedFields includes price"


def read(text, inventory=INVENTORY):
    """The rule in short, or the end of the refusal's code."""
    result = outcome(text, inventory)
    if isinstance(result, str):
        return result.removeprefix("routine_trigger_")
    return " OR ".join(f"{clause.on}: {conditions(clause)}".removesuffix(": ") for clause in result.when)


@pytest.mark.parametrize(
    "text",
    [
        "when a blog post is published",
        "Whenever someone publishes a new post!",
        "please run this each time a blogPost goes live, thanks",
        "after publishing a blog-post",
        "on publication of any post",
        "POST PUBLISHED",
        "wehn a blog psot gets publised",
        "if a “blog post” has been published",
    ],
)
def test_the_ways_to_say_one_thing_give_one_rule(text):
    assert read(text) == f"{POST}; action = published"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when a post is created, edited or deleted", f"{POST}; action in created, updated, deleted"),
        ("when a post is deleted or changes", POST),
        ("when the site goes down or when it recovers", "site.down OR site.up"),
        ("when a deploy or build fails", "site.publish_failed"),
        ("on deploy or merge", "site.published OR branch.merged"),
        ("when someone publishes or deletes a post", f"{POST}; action in published, deleted"),
        (
            "when a French post or product changes",
            "content.changed: contentType in blogPost, product; locale = fr",
        ),
        ("when a French post or a product changes", f"{POST}; locale = fr OR {PRODUCT}"),
        (
            "when a post is deleted or its title changes",
            f"{POST}; action = deleted OR {POST}; changedFields includes title",
        ),
        (
            "when the title of a post changes or the body is edited",
            f"{POST}; changedFields includes title or changedFields includes body",
        ),
    ],
)
def test_or_joins_what_it_stands_between(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when a product's price goes above $1,000", f"{PRICE}; entry.price gt 1000"),
        ("when someone sets a product's price to 49.99 or less", f"{PRICE}; entry.price lte 49.99"),
        ("when a product's price is between 5 and 2k", f"{PRODUCT}; entry.price gte 5; entry.price lte 2000"),
        ("when a product over $50 is deleted", f"{PRODUCT}; action = deleted; entry.price gt 50"),
        (
            "when a post's status changes to draft",
            f"{POST}; changedFields includes status; entry.status = draft",
        ),
        ("when a product's price drops past 5", f"{PRICE}; entry.price lt 5"),
        ("when a product's price drops to more than 5", f"{PRICE}; entry.price gt 5"),
        ("when a product's price rises over 5", f"{PRICE}; entry.price gt 5"),
        ("when a product's price is not over 5", f"{PRODUCT}; entry.price lte 5"),
        ("when a product runs out of stock", f"{PRODUCT}; changedFields includes stock; entry.stock lte 0"),
        ("when a post's status is archived", f"{POST}; entry.status = archived"),
        ("when the contact form is posted", "form.submitted: formId = contact"),
        ('when a commit message mentions "fix"', "code.changed: message matches **fix**"),
        ("when content/posts changes", "code.changed: paths matches content/posts/**"),
        ("when a featured product changes", f"{PRODUCT}; entry.featured = True"),
        ("when a post tagged vegan changes", f"{POST}; entry.tags includes vegan"),
        (
            'a form is submitted and the message contains "refund"',
            "form.submitted: answers.message matches **refund**",
        ),
        (
            "a form is submitted from a gmail.com address",
            "form.submitted: answers.email matches **@gmail.com",
        ),
        ('when a commit message starts with "fix"', "code.changed: message matches fix**"),
        ("when a file changes in src/pages", "code.changed: paths matches src/pages/**"),
        ("when package.json changes", "code.changed: paths matches **/package.json"),
        ("when logo.png is replaced", "asset.changed: action = updated; name = logo.png"),
        ("when a release/* branch is merged into main", "branch.merged: sourceBranch matches release/*"),
        ("when Italian is added", "locale.changed: locale = it; action = created"),
        ("when anything changes in French", "content.changed: locale = fr"),
        (
            "when link check successfully finishes",
            "routine.finished: routineId = links; outcome in quiet, reported, decision",
        ),
        ("when acme pricing has a new entry", "external.changed: watchId = acme; added gt 0"),
        (
            "when plans[Lite].price drops below 20",
            "external.changed: watchId = acme; values.plans[Lite].price.after lt 20",
        ),
    ],
)
def test_a_condition_names_the_field_that_holds_it(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when a non-English post changes", f"{POST}; locale not_in en"),
        ("when a post changes, but not in French and German", f"{POST}; locale not_in fr, de"),
        ("when a post changes unless it is deleted", f"{POST}; action not_in deleted"),
        ("when a product changes unless its price is over 9", f"{PRODUCT}; entry.price lte 9"),
        ("when any form other than feedback is submitted", "form.submitted: formId not_in feedback"),
        (
            "any routine fails except Link check",
            "routine.finished: outcome = failed; routineId not_in links",
        ),
    ],
)
def test_an_exception_becomes_the_opposite_condition(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        # A word that no condition stands for.
        "when a publish doesn't fail",
        "when no post changes",
        "when a post is edited by Maria",
        "when a post is first published",
        "when all posts are published",
        "when the site is down for more than 5 minutes",
        "when the site goes down again",
        "when a post changes more than 3 times a day",
        "when a post changes, at most 50 times a day",
        "when a new post is deleted",
        "when a person publishes the site",
        "when a post about traffic is published",
        "quand un post change",
        "on deploy start",
        # Two readings.
        "when a post is upublished",
        "on deploy or build failure",
        "when a post changes, deploy",
        "when a post is deleted or a product changes, except in French",
        "when a post changes in French or it is deleted",
        "when a product changes with price over 9 or stock under 5 and featured is true",
        "when acme pricing goes down",
        "when a product's price is not over 100 or under 10",
        "when a product's price is not 5 or over 10",
        "when a product's price is over 1.000",
        "when link check fails or link check",
        "when we get a new contact form",
        "when they change the price",
        # Bounds that nothing can meet.
        "when a product's price is over 100 and under 50",
        "when a product's price is between 20 and 10",
        "when a product's price is 5 and price is 6",
        # What no rule says.
        "when someone merges or pushes code in src/",
        "when a post's title is over 60",
        "when an image in a post changes",
        "when a product's price and stock change",
        "when a post is created but not published",
        "when code changes except in docs/",
        "when any file except images is uploaded",
        "when a post changes on the staging branch",
        "when a French post changes in German",
        "when a recipe with more than 5 steps changes",
        "when a product's price reaches 100",
        # A word that only looks like a name or a value.
        "when the contact form is submitted and the message is urgent",
        "when the contact form is submitted and the message is French",
        "when the contact form is submitted and the email is gmail.com",
        "when a post's status is missing",
        "when the feedback is sent",
        "when something is added to a post",
        "when Maria merges",
        "on merge to staging",
        "when /pricing changes",
        "when price/stock changes",
        "when en/fr changes",
        "when next.js is updated",
        "when the contact form is submitted and the message is Urgent",
        "when a post's status is unchanged",
    ],
)
def test_a_sentence_gives_no_rule_rather_than_one_with_a_part_dropped(text):
    assert read(text) == "needs_model"


@pytest.mark.parametrize(
    "change",
    [
        "drops more than 10",
        "drops over 10",
        "increases more than $10",
        "rises at least 5",
        "goes up $5 or more",
        "goes up less than 5",
        "is reduced more than $20",
        "drops exactly 5",
        "drops between 5 and 10",
        "jumps over 20",
        "moves more than 10",
        "goes over 100 or drops more than 10",
    ],
)
def test_the_size_of_a_change_is_not_taken_for_the_new_value(change):
    assert read(f"when a product's price {change}") in ("unsupported", "needs_model")


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("on deploy, at most 3 times a day", 3),
        ("no more than once per day, when a post changes", 1),
        ("when a post changes (max 5 runs/day)", 5),
    ],
)
def test_a_cap_becomes_the_rules_limit(text, runs):
    assert parse_sentence(text, INVENTORY).runs_per_day == runs


def test_a_sentence_may_have_as_many_clauses_as_a_rule():
    events = "a publish fails, the site goes down, a domain is added, a PDF is uploaded, a branch is merged, "
    events += "a French post's title changes, the contact form is submitted, code in src/ changes, "
    assert len(parse_sentence(f"when {events}link check fails or acme pricing changes", INVENTORY).when) == 10
    assert read(f"when {events}link check fails, acme pricing changes or a locale is added") == "needs_model"
