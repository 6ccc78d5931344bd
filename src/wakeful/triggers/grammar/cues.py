"""Refusing a sentence that asks for what no rule can do, so that no model is asked in vain."""

import re
from collections.abc import Sequence

from wakeful.triggers.grammar.lexicon import FUNCTION_WORDS, PAGES
from wakeful.triggers.grammar.names import words_of
from wakeful.triggers.grammar.notation import load_forms
from wakeful.triggers.grammar.parser import Chart, Reading, Tokens, occurs
from wakeful.triggers.grammar.sites import watch_names
from wakeful.triggers.grammar.watches import some_of
from wakeful.triggers.grammar.words import Word
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused
from wakeful.triggers.wording import quoted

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


def refusal_for(words: Sequence[Word], tokens: Tokens, inventory: Inventory) -> Refused | None:
    forms = load_forms("cues")
    visible = _visible(words, tokens)
    chart = Chart(visible)
    end = next((at for at in range(len(visible)) if forms.pattern("topic").read(chart, at)), None)
    if end is not None:
        visible = [*visible[:end], *[{}] * (len(visible) - end)]

    def has(cue: str) -> bool:
        return occurs(forms.pattern(cue), visible)

    is_watched = any("WATCH" in here for here in tokens)
    is_ours = has("ours") or is_watched
    if has("elsewhere") and has("changing") and not (is_ours or has("rankings") or has("traffic")):
        return (
            None if _may_be_watched(words, inventory, is_named=has("named-site")) else _needs_watch(inventory)
        )
    cue = next(filter(has, _UNSUPPORTED), None)
    if cue is None or (cue == "old-and-new" and is_watched):  # The judge sees both sides of a watched value.
        return None
    return Refused("routine_trigger_unsupported", _UNSUPPORTED[cue])


def _needs_watch(inventory: Inventory) -> Refused:
    names = some_of(map(quoted, inventory.watches.values()), len(inventory.watches), "or")
    return Refused("routine_trigger_needs_watch", _NEEDS_WATCH + (f" Or name {names}." if names else ""))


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
            if end := _brand_end(words, tokens, at):
                kept["BRAND"] = [(end + 1, (), 0)]
        visible.append(dict(kept))
    return visible


def _brand_end(words: Sequence[Word], tokens: Tokens, at: int) -> int | None:
    """Where a capitalised name that starts here ends. Capitals say nothing if every later word has one."""
    if "WORD" not in tokens[at] or "LOCALE" in tokens[at] or not words[at].text[0].isupper():
        return None
    end = next((index for index in range(at, len(words)) if not words[index].text[0].isupper()), len(words))
    return end if any(word.is_plain and word.text.islower() for word in words) else None


def _may_be_watched(words: Sequence[Word], inventory: Inventory, *, is_named: bool) -> bool:
    """A watch whose name shares a word with the sentence may be the one that is meant."""
    if is_named:  # Globex's pricing is not Acme's, but a competitor's may be.
        words = [
            word for word in words if word.is_plain and not word.text.islower() and word.key not in PAGES
        ]
    said = {part for word in words for part in words_of(word.text)} - _SAY_LITTLE
    return not said.isdisjoint(watch_names(inventory).words)
