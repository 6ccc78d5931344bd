"""What holds for any sentence."""

from contextlib import suppress

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.triggers.builders import event
from tests.triggers.test_grammar_manual import INVENTORY, outcome, rows
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.sentences import parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.match import match
from wakeful.triggers.refusals import Refused

ACCEPTED = [text for text, _, _ in rows("Forms that work")]
ODD = [
    "'s",
    ",",
    '"',
    "''",
    '" "',
    "1e999",
    "$",
    "0,0",
    "*",
    "/",
    "\x00",
    "\ud800",
    "a[",
    "2030-13-45",
    "a.b",
]
WORDS = st.sampled_from([*sorted(trigger_forms().words), *ODD, *" ".join(ACCEPTED).split()])
MEANINGFUL = [
    "never",
    "not",
    "twice",
    "urgent",
    "almost",
    "Maria",
    "yesterday",
    "badly",
    "7",
    "10%",
    "🔥",
    "nicht",
]
INVENTORIES = st.sampled_from([INVENTORY, Inventory()])

TYPES = {"blogPost": ["blog post", "post", "blogPost"], "recipe": ["recipe"], "product": ["Product"]}
LANGUAGES = {"en": "English", "fr": "french", "de": "German"}
VERBS = {
    "created": ("added", "creates"),
    "updated": ("edited", "updates"),
    "deleted": ("removed", "deletes"),
    "published": ("published", "publishes"),
    "unpublished": ("unpublished", "unpublishes"),
}


def some(values):
    return st.lists(st.sampled_from(list(values)), min_size=1, max_size=2, unique=True)


@st.composite
def mangled(draw):
    words = draw(st.sampled_from(ACCEPTED)).split()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 1))] = [draw(WORDS)]
    return " ".join(words)


@seed(1)
@settings(max_examples=400)
@given(st.text(max_size=200) | st.lists(WORDS, max_size=30).map(" ".join) | mangled(), INVENTORIES)
def test_no_text_raises_anything_but_a_refusal(text, inventory):
    with suppress(Refused):
        parse_sentence(text, inventory)


@seed(2)
@settings(max_examples=400)
@given(st.sampled_from(ACCEPTED), st.sampled_from(MEANINGFUL), st.data())
def test_a_word_that_carries_meaning_is_never_passed_over(text, word, data):
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert outcome(" ".join(words), INVENTORY) != parse_sentence(text, INVENTORY)


@seed(3)
@settings(max_examples=100)
@given(some(TYPES), some(VERBS), some(LANGUAGES), st.booleans(), st.booleans(), st.data())
def test_a_generated_sentence_wakes_on_exactly_what_it_was_made_from(
    types, actions, locales, is_active, is_exception, data
):
    things = "a " + " or ".join(data.draw(st.sampled_from(TYPES[name])) for name in types)
    verbs = " or ".join(VERBS[action][is_active] for action in actions)
    where = ("except in " if is_exception else "in ") + " or ".join(LANGUAGES[one] for one in locales)
    lead = data.draw(st.sampled_from(["when", "whenever", "if", "please run this as soon as", ""]))
    clause = f"someone {verbs} {things}" if is_active else f"{things} is {verbs}"
    rule = parse_sentence(f"{lead} {clause} {where}", INVENTORY)
    for name, action, locale in ((n, a, one) for n in TYPES for a in VERBS for one in LANGUAGES):
        wakes = name in types and action in actions and (locale in locales) != is_exception
        happened = event(on="content.changed", contentType=name, action=action, locale=locale)
        assert (match(rule, happened).verdict == "matched") == wakes


def test_words_with_more_readings_than_can_be_listed_give_no_rule():
    inventory = Inventory.parse({"contentTypes": {"blogPost": [], "socialPost": []}})
    assert parse_sentence("when a " + "post or " * 100 + "post changes", inventory) is None
