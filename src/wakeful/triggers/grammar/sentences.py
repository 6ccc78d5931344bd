"""A person's sentence as a rule, when code can account for every word of it."""

from itertools import groupby
from operator import itemgetter

from wakeful.triggers.grammar.cues import refusal_for
from wakeful.triggers.grammar.meaning import rule_from
from wakeful.triggers.grammar.names import names_in
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.parser import Part, Tokens, whole_readings
from wakeful.triggers.grammar.tokens import UNSEEN, tokens_of
from wakeful.triggers.grammar.words import split_words
from wakeful.triggers.inventory import Inventory, unknown_names
from wakeful.triggers.locales import language_name
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Rule
from wakeful.triggers.wording import quoted, spoken, suggestion, with_article

_MOST_READINGS = 200


def parse_sentence(text: str, inventory: Inventory) -> Rule | None:
    """`None` if a word is left over, or the words can be read in two ways.

    Raises `Refused` when it is plain that a model would find no rule either.
    """
    words = split_words(text)
    tokens = tokens_of(words, names_in(inventory))
    readings = _readings(tokens)
    if not 0 < len(readings) <= _MOST_READINGS and any("TERM" in here for here in tokens):
        # Almost any words could call a watched value, which gives a long sentence too many readings.
        readings = _readings([{name: here[name] for name in here if name != "TERM"} for here in tokens])
    if len(readings) > _MOST_READINGS:
        return None
    refusal = None
    for doubt, alike in groupby(readings, key=itemgetter(0)):
        results = [rule_from(reading, inventory) for _, reading in alike]
        if rules := [one for one in results if isinstance(one, Rule)]:
            # A name that nobody has seen is no way round one that is wrong or ambiguous.
            if refusal and doubt >= UNSEEN:
                break
            return _only_one(rules, inventory)
        refusal = refusal or next((one for one in results if isinstance(one, Refused)), None)
    if refusal := refusal or refusal_for(words, tokens, inventory):
        raise refusal
    return None


def _readings(tokens: Tokens) -> list[tuple[int, Part]]:
    return sorted(whole_readings(trigger_forms().pattern("sentence"), tokens), key=itemgetter(0))


def _only_one(rules: list[Rule], inventory: Inventory) -> Rule | None:
    faults = [_unknown_name(rule, inventory) for rule in rules]
    sound = [rule for rule, fault in zip(rules, faults, strict=True) if not fault]
    if not sound:
        raise Refused("routine_trigger_unknown_name", faults[0])
    return sound[0] if all(rule == sound[0] for rule in sound) else None


def _unknown_name(rule: Rule, inventory: Inventory) -> str:
    # A rule holds a routine's id, so unlike a type or a form, a routine cannot be named before it exists.
    conditions = (condition for clause in rule.when for _, condition in clause.conditions())
    for key in (key for one in conditions if one.field == "routineId" for key in one.values):
        if key not in inventory.routines:
            titles = list(inventory.routines.values())
            hint = suggestion(key, titles) if titles else "Create that routine first."
            return f"This project has no routine {quoted(key)}. {hint}"
    return next((fault.message for fault in unknown_names(rule, inventory)), "")


def example_sentences(inventory: Inventory) -> list[str]:
    """Six sentences that compile for this project, with its own names where they can be said."""
    own = []
    for name, fields in list(inventory.content_types.items())[:1]:
        entry = with_article(spoken(name))
        own.append(f"when {entry} is published")
        own += [f"when {entry}'s {spoken(field)} changes" for field in fields[:1]]
        own += [f"when {entry} changes in {language_name(locale)}" for locale in inventory.locales[1:2]]
    own += [f"when the {spoken(name)} form is submitted" for name in list(inventory.forms)[:1]]
    own += [f"when the routine {quoted(title)} fails" for title in list(inventory.routines.values())[:1]]
    own += [f"when the watch {quoted(title)} changes" for title in list(inventory.watches.values())[:1]]
    general = [
        "when a publish fails or the site goes down",
        "when any entry changes, at most 3 times a day",
        "when an image is uploaded",
        "when any form is submitted",
        "when code in src/pages/ changes",
    ]
    working = [sentence for sentence in own if _compiles(sentence, inventory)]
    return ["after each publish", *working[:4], *general][:6]


def _compiles(sentence: str, inventory: Inventory) -> bool:
    try:
        return parse_sentence(sentence, inventory) is not None
    except Refused:
        return False
