"""Refusing a sentence that asks for what no rule can do, so that no model is asked in vain."""

import re
from collections.abc import Sequence

from wakeful.triggers.grammar.lexicon import FUNCTION_WORDS
from wakeful.triggers.grammar.names import words_of
from wakeful.triggers.grammar.notation import load_forms
from wakeful.triggers.grammar.parser import Chart, Reading, Tokens, occurs
from wakeful.triggers.grammar.words import Word
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused

_UNSUPPORTED = {
    "before": "A routine wakes after something has happened, so it cannot run before a publish or hold one "
    "back. Say “after each publish”, or give the routine a schedule.",
    "traffic": "No event tells of traffic. Give the routine a schedule, such as “every morning”, and let it "
    "look at the figures.",
    "rankings": "No event tells of search rankings. Give the routine a schedule, such as “every Monday”, "
    "and let it look them up.",
    "old-and-new": "A rule cannot compare a value with the one before it. Name a bound, as in “the price "
    "changes to under 20”, or give the routine a schedule and let it compare.",
    "clock": "A trigger waits for an event, and cannot go by the clock. Give the routine a schedule, such as "
    "“weekdays at 8”. It can have both.",
}
_NEEDS_WATCH = (
    "That is another website, and it is not watched yet. Add a watch for the page, then name the watch here."
)
_CLOCK = re.compile(r"\d{1,2}(?::\d\d)?[ap]m|\d{1,2}:\d\d")
_NAMES = ("TYPE", "FIELD", "FORM", "ROUTINE", "WATCH")
_SAY_LITTLE = FUNCTION_WORDS | {"page", "site", "website", "www", "com", "https", "http", "example", "s"}
_PAGES = {
    "pricing",
    "prices",
    "plans",
    "blog",
    "changelog",
    "feed",
    "news",
    "home",
    "homepage",
    "docs",
    "jobs",
}


def refusal_for(words: Sequence[Word], tokens: Tokens, inventory: Inventory) -> Refused | None:
    forms = load_forms("cues")
    visible = _visible(words, tokens)
    chart = Chart(visible)
    end = next((at for at in range(len(visible)) if forms.pattern("topic").read(chart, at)), None)
    if end is not None:
        visible = [*visible[:end], *[{}] * (len(visible) - end)]

    def has(cue: str) -> bool:
        return occurs(forms.pattern(cue), visible)

    is_ours = has("ours") or any("WATCH" in here for here in tokens)
    if has("elsewhere") and has("changing") and not (is_ours or has("rankings") or has("traffic")):
        return (
            None
            if _may_be_watched(words, inventory, is_named=has("named-site"))
            else Refused("routine_trigger_needs_watch", _NEEDS_WATCH)
        )
    cue = next(filter(has, _UNSUPPORTED), None)
    return Refused("routine_trigger_unsupported", _UNSUPPORTED[cue]) if cue else None


def _visible(words: Sequence[Word], tokens: Tokens) -> Tokens:
    """The tokens after a `START`, with the words of the project's names hidden."""
    visible: list[dict[str, Sequence[Reading]]] = [{"START": [(1, (), 0)]}]
    name_ends = 0
    for at, here in enumerate(tokens):
        name_ends = max([name_ends, *(end for name in _NAMES for end, _, _ in here.get(name, ()))])
        kept = {
            name: [(end + 1, (), 0) for end, _, _ in found]
            for name, found in here.items()
            if at >= name_ends or name in _NAMES
        }
        if name_ends <= at < len(words):
            if _CLOCK.fullmatch(words[at].key):
                kept["CLOCK"] = [(at + 2, (), 0)]
            if words[at].key.endswith("%"):
                kept["PERCENT"] = [(at + 2, (), 0)]
            if "PROPER" in here and "WORD" in here and "LOCALE" not in here:
                kept["BRAND"] = kept["PROPER"]
        visible.append(dict(kept))
    return visible


def _may_be_watched(words: Sequence[Word], inventory: Inventory, *, is_named: bool) -> bool:
    """A watch whose name shares a word with the sentence may be the one that is meant."""
    said = {part for word in words for part in words_of(word.text)} - _SAY_LITTLE
    if is_named:  # Globex's pricing is not Acme's, but a competitor's may be.
        said -= _PAGES
    return any(said.intersection(words_of(title)) for title in inventory.watches.values())
