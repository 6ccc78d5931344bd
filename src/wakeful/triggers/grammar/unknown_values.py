"""Refusing words that call no value of a watch, or more than one."""

from collections.abc import Sequence
from itertools import islice

from wakeful.triggers.grammar import lexicon
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.parser import Part
from wakeful.triggers.grammar.values import stem
from wakeful.triggers.grammar.watches import names_of, some_of, watches_in
from wakeful.triggers.inventory import Inventory, Watched
from wakeful.triggers.keys import ANY, Key, parse_key
from wakeful.triggers.naming import value_name
from wakeful.triggers.refusals import Refused
from wakeful.triggers.wording import quoted, suggestion

_MOST_COMPARED = 2000
"""The keys among which the nearest to a wrong name are looked for."""
_ALSO_NAMES = ("'s", "price", "prices", "stock", "team", "version", "seats", "plan")
"""The forms use these words, and so do the names of values."""


def lacks_value(mention: Part, text: str, inventory: Inventory, *, is_price: bool) -> Exception:
    pages, site = watches_in(mention)
    if any(_known(inventory.watched.get(key)) for key in site or pages):
        return no_such_value(f"{quoted(mention.values[0])} has", text, site or pages, inventory)
    message = (
        f"No values are read from {names_of(mention, inventory)}, only text. Add the value to the watch, "
        "or wait for any change of the page."
    )
    # "Hooli's refund policy" may be a part of the text, about which the judge can be asked.
    return Refused("routine_trigger_unknown_name", message) if is_price else Senseless()


def no_such_value(owner: str, text: str, watches: Sequence[str], inventory: Inventory) -> Refused:
    known = (key for watch in watches for key in _known(inventory.watched.get(watch)))
    names = dict.fromkeys(value_name(key.replace("[*]", "[…]")) for key in islice(known, _MOST_COMPARED))
    hint = suggestion(text, [quoted(name) for name in names])
    if any(name.startswith("…") for name in names):
        hint += " Until a page is read, put a row's name in quotes, as the page writes it."
    return Refused("routine_trigger_unknown_name", f"{owner} no value {quoted(text)}. {hint}")


def _known(watched: Watched | None) -> Sequence[str]:
    return (watched.keys or watched.fields) if watched else ()


def check_one_value(keys: Sequence[Key], watched: Watched, *, is_compared: bool) -> None:
    """A name is for one row, and a bound for one value, since a rule has no way to try it on each row."""
    rows = {(key.group, key.row) for key in keys if key.has_row}
    if len(rows) > 1 or (is_compared and (keys[1:] or keys[0].is_pattern)):
        fitting = [one for one in watched.keys if {parse_key(one), parse_key(one).in_row(ANY)} & set(keys)]
        exact = fitting or [str(key).replace(ANY, "…") for key in keys]
        names = [value_name(one) for one in exact]
        offered = map(quoted, names if len(set(names)) == len(names) else exact)
        message = f"Say which one value you mean: {some_of(offered, len(exact), 'or')}."
        raise Refused("routine_trigger_unknown_name", message)


def is_page(word: str) -> bool:
    return word in ("page", "site", "website", *lexicon.PAGES) and word not in ("prices", "plans")


def is_capitalised(word: str) -> bool:
    return (word[0].isupper() or word[0].isdigit()) and word.casefold() not in lexicon.FUNCTION_WORDS


def may_be_in_a_name(word: str) -> bool:
    if is_capitalised(word) or word in _ALSO_NAMES:
        return True
    ordinary = (lexicon.FUNCTION_WORDS, lexicon.DESCRIPTIONS, trigger_forms().words)
    is_ordinary = any(word.casefold() in words for words in ordinary) or stem(word) in lexicon.MEASURES
    return not is_ordinary and not word.endswith(("est", "ly"))
