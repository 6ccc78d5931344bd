"""What a rule asks of a watch's values, in words: `the Lite price on “Rival pricing” goes up`."""

import re
from collections.abc import Sequence

from wakeful.prose import listed
from wakeful.triggers.compare import as_date
from wakeful.triggers.grammar.words import singular
from wakeful.triggers.inventory import Watched
from wakeful.triggers.keys import ANY, Key, parse_key
from wakeful.triggers.naming import bare, is_plain_phrase, value_name
from wakeful.triggers.rules import Condition
from wakeful.triggers.wording import spoken, verbatim, with_article

_HAPPENS = {
    "changedValues": ("changes", "change"),
    "increasedValues": ("goes up", "go up"),
    "decreasedValues": ("goes down", "go down"),
    "addedValues": ("is added", "are added"),
    "removedValues": ("is removed", "are removed"),
}
_BOUNDS = {"gt": "more than ", "gte": "at least ", "lt": "less than ", "lte": "at most ", "eq": ""}
_NEW_VALUE = re.compile(r"values\.(.+)\.after", re.S)


def value_head(left: list[tuple[Condition, ...]], place: str, pages: Sequence[Watched]) -> str | None:
    """Takes from `left` the conditions that it says. `None` if it can say none."""
    for choices in left:
        if words := _happening(choices, place, pages):
            left.remove(choices)
            # "Changes to" is kept for a bound that stands alone.
            first = choices[0]
            if len(choices) == 1 and first.op == "includes" and first.field != "changedValues":
                return words + _take_bound(left, str(first.value))
            return words
    for choices in left:
        if key := _bounded_key(choices):
            name = value_called(key, pages)
            return f"{name} on {place} {_verb('changedValues', name)}{_take_bound(left, key)}"
    for choices in left:
        if words := _lines(choices, place):
            left.remove(choices)
            return words
    return None


def _verb(field: str, subject: str) -> str:
    return _HAPPENS[field][singular(subject) != subject]


def _lines(choices: Sequence[Condition], place: str) -> str | None:
    first, *others = choices
    verb = {"added": "added to", "removed": "removed from"}.get(first.field)
    if others or not verb or first.op not in _BOUNDS or type(first.value) is not int:
        return None
    if (first.op, first.value) == ("gt", 0):
        return f"a line or an entry is {verb} {place}"
    return f"{_BOUNDS[first.op] or 'exactly '}{first.value} lines or entries are {verb} {place}"


def _happening(choices: Sequence[Condition], place: str, pages: Sequence[Watched]) -> str | None:
    fields = list(dict.fromkeys(one.field for one in choices))
    if not set(fields) <= set(_HAPPENS):
        return None
    things = list(dict.fromkeys((one.op, str(one.value)) for one in choices))
    names = [
        value_called(key, pages) if op == "includes" else _pattern_called(key, pages) for op, key in things
    ]
    if not all(names):
        return None
    if fields[1:] and things[1:]:
        return "either " + " or ".join(str(_happening([one], place, pages)) for one in choices)
    return f"{listed(names, 'or')} on {place} {listed([_verb(field, names[-1]) for field in fields], 'or')}"


def _bounded_key(choices: Sequence[Condition]) -> str | None:
    found = _NEW_VALUE.fullmatch(choices[0].field)
    is_bound = all(one.field == choices[0].field and one.op in _BOUNDS for one in choices)
    return found[1] if found and is_bound and not any(as_date(one.value) for one in choices) else None


def _take_bound(left: list[tuple[Condition, ...]], key: str) -> str:
    taken = [choices for choices in left if _bounded_key(choices) == key]
    # "A or B and C" could be read in two ways.
    taken = taken if all(len(choices) == 1 for choices in taken) else taken[:1]
    for choices in taken:
        left.remove(choices)
    bounds = (" or ".join(_BOUNDS[one.op] + verbatim(one.values[0]) for one in choices) for choices in taken)
    return " to " + " and ".join(bounds) if taken else ""


def value_called(key: str, pages: Sequence[Watched]) -> str:
    """In words, if they can mean no other value of these pages."""
    parts, name = parse_key(key), value_name(key)
    alike = {one for one in _keys_with(parts.row, pages) if value_name(one) == name}
    if alike != {key}:
        return f"the value {bare(key)}"
    return f"the {name if is_plain_phrase(name) and not name.startswith('value ') else verbatim(name)}"


def _keys_with(row: str, pages: Sequence[Watched]) -> set[str]:
    possible = (str(parse_key(field).in_row(row)) for page in pages for field in page.fields)
    return {*possible, *(key for page in pages for key in page.keys)}


def _pattern_called(pattern: str, pages: Sequence[Watched]) -> str:
    """Empty if there are no plain words for it."""
    if pattern == f"{ANY}price":
        return "any price"
    key = parse_key(pattern)
    shapes = {parse_key(one) for one in _keys_with(ANY, pages)}
    noun = _noun(key.group)
    rivals = {one.group for one in shapes if _noun(one.group) == noun}
    if not key.group or rivals - {key.group} or not (rivals or key.group == f"{noun}s"):
        return ""
    if not is_plain_phrase(noun) or " " in key.group:
        return ""
    if key.field == ANY:
        return with_article(noun) if key.row == ANY else f"the {noun} {verbatim(key.row)}"
    return f"any {noun}'s {_field_called(key, shapes)}" if key.row == ANY and key.field else ""


def _field_called(key: Key, shapes: set[Key]) -> str:
    words = spoken(key.field)
    alike = {one.field for one in shapes if spoken(one.field) == words} or {words}
    return words if alike == {key.field} and is_plain_phrase(words) else verbatim(key.field)


def _noun(group: str) -> str:
    return singular(spoken(group))
