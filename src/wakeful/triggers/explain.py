"""A rule in everyday words: `Runs when a French recipe changes.`

People approve a rule by its explanation, so two rules that match different events must never read alike.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from wakeful.prose import counted, listed
from wakeful.triggers.catalog import KINDS, Field, Kind, field_at
from wakeful.triggers.compare import as_date
from wakeful.triggers.explain_values import value_called, value_head
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.naming import bare, called, field_called
from wakeful.triggers.rules import (
    DEFAULT_THRESHOLD,
    MAX_RUNS_PER_DAY,
    Clause,
    Condition,
    Judge,
    Rule,
    values_listed,
)
from wakeful.triggers.wording import MEDIA, verbatim, with_article

_Choices = tuple[Condition, ...]
"""Conditions of which one must hold."""

_COLLECTION = re.compile(r"^blog$|[^siu]s$")
"""A content type that is named for all its entries, as a folder is."""
_BY_SIZE = {"gt": "is over", "gte": "is at least", "lt": "is under", "lte": "is at most"}
_BY_DATE = {"gt": "is after", "gte": "is on or after", "lt": "is before", "lte": "is on or before"}
_OUTCOMES = {
    "quiet": "has nothing to report",
    "reported": "reports something",
    "decision": "needs a decision",
    "failed": "fails",
}
_ACTIONS = {
    ("asset.changed", "created"): "uploaded",
    ("locale.changed", "created"): "added",
    ("locale.changed", "deleted"): "removed",
}
# A `**/` may also stand for no folder at all, so text that starts with a slash is left as a pattern.
_TEXT_PATTERNS = {
    r"\*\*([^*?/][^*?]*)\*\*": "contains {}",
    r"([^*?]+)\*\*": "starts with {}",
    r"\*\*([^*?/][^*?]*)": "ends with {}",
    r"(.+)": "matches {}",
}
_PATH_PATTERNS = {
    r"([^*?]+/)\*\*": "the folder {}",
    r"\*\*/([^*?/]+)/\*\*": "any folder called {}",
    r"\*\*/\*(\.[^*?/]+)": "any {} file",
    r"\*\*/([^*?/]+)": "any file called {}",
    r"(.+)": "any file that matches {}",
}


def explain(rule: Rule, inventory: Inventory) -> str:
    sentence = "Runs when " + ", or when ".join(_clause(clause, inventory) for clause in rule.when)
    if not sentence.endswith(("?”", ".”")):
        sentence += "."
    if rule.runs_per_day < MAX_RUNS_PER_DAY:
        sentence += f" At most {counted(rule.runs_per_day, 'run')} a day."
    return sentence


def _clause(clause: Clause, inventory: Inventory) -> str:
    """The subject and the verb take up the conditions that they can. The rest follow, joined by `and`."""
    kind = KINDS[clause.on]
    left = [part.choices for part in clause.where or ()]
    # A value's name must be clear among those of the clause's own watches.
    pages = {key: inventory.watched[key] for key in _take([*left], "watchId") if key in inventory.watched}
    inventory = inventory.model_copy(update={"watched": pages})
    head = _head(kind, left, inventory)
    facts = [_choices(choices, kind, inventory) for choices in left]
    return " and ".join([head, *facts, *([_question(clause.judge)] if clause.judge else [])])


def _head(kind: Kind, left: list[_Choices], inventory: Inventory) -> str:
    if "values" in kind.fields and (head := _watched_value(kind, left, inventory)):
        return head
    subject = _subject(kind, left, inventory)
    if actions := _take(left, "action"):
        return f"{subject} is {listed(_actions(kind, actions), 'or')}"
    if outcomes := _take(left, "outcome"):
        return f"{subject} {listed([_OUTCOMES[one] for one in outcomes], 'or')}"
    if " other than " not in subject and (changed := _take(left, "changedFields")):
        names = [field_called(name, inventory) for name in changed]
        return f"{subject}'s {listed(names, 'or')} {_verb('change', names[-1])}"
    return f"{subject} {kind.happens}"


def _watched_value(kind: Kind, left: list[_Choices], inventory: Inventory) -> str | None:
    rest = [*left]
    keys = _take(rest, "watchId")
    names = listed([called(key, kind.fields["watchId"], inventory) for key in keys], "or")
    place = f"the watched page {names}" if "with the id" in names else names or kind.subject
    head = value_head(rest, place, [*inventory.watched.values()])
    if head:
        left[:] = rest
    return head


def _actions(kind: Kind, actions: Sequence[object]) -> list[str]:
    return [_ACTIONS.get((kind.name, action), action) for action in map(str, actions)]


def _verb(verb: str, subject: str) -> str:
    is_plural = subject.endswith("s") and not subject.endswith(("ss", "us", "is"))
    return verb if is_plural else f"{verb}s"


def _take_if(left: list[_Choices], fits: Callable[[_Choices], object]) -> _Choices:
    """Remove the first choices that fit, and give them."""
    return next((left.pop(index) for index, choices in enumerate(left) if fits(choices)), ())


def _take(left: list[_Choices], field: str) -> list[str]:
    return values_listed(_take_if(left, lambda choices: values_listed(choices, field)), field)


def _take_excluded(left: list[_Choices], field: str) -> list[str]:
    taken = _take_if(left, lambda choices: [(one.field, one.op) for one in choices] == [(field, "not_in")])
    return [str(value) for condition in taken for value in condition.values]


def _subject(kind: Kind, left: list[_Choices], inventory: Inventory) -> str:
    if "entry" in kind.fields:
        return _entry(kind, left, inventory)
    if kind.named:
        path, template = kind.named
        field = kind.fields[path]

        def named(names: Sequence[str]) -> str:
            shown = [called(name, field, inventory) if field.names else bare(name) for name in names]
            return template.format(listed(shown, "or"))

        if names := _take(left, path):
            return named(names)
        if names := _take_excluded(left, path):
            return f"{kind.subject.replace('another', 'a')} other than {named(names)}"
    if media := _take_if(left, lambda choices: all(map(_is_media, choices))):
        return listed([with_article(MEDIA[str(one.value)]) for one in media], "or")
    if paths := _take_if(left, lambda choices: all(one.field == "paths" for one in choices)):
        return f"code in {listed([*map(_place, paths)], 'or')}"
    return kind.subject


def _entry(kind: Kind, left: list[_Choices], inventory: Inventory) -> str:
    def shown(field: str, names: Sequence[str]) -> str:
        return listed([called(name, kind.fields[field], inventory) for name in names], "or")

    def noun(names: Sequence[str]) -> str:
        types = shown("contentType", names)
        names_many = any(_COLLECTION.search(name) for name in names)
        return f"{types} entry" if "“" in types or names_many else types or "entry"

    languages, types = shown("locale", _take(left, "locale")), _take(left, "contentType")
    if "“" in languages:
        subject = f"{with_article(noun(types))} with the locale {languages}"
    else:
        subject = with_article(f"{languages} {noun(types)}".lstrip())
    excluded = [] if types else _take_excluded(left, "contentType")
    return f"{subject} other than {with_article(noun(excluded))}" if excluded else subject


def _is_media(condition: Condition) -> bool:
    value = str(condition.value)
    is_exact = condition.op == "eq" and "*" not in value
    return condition.field == "mimeType" and value in MEDIA and (is_exact or condition.op == "matches")


def _place(path: Condition) -> str:
    value = str(path.value)
    return f"the file {verbatim(value)}" if path.op == "includes" else _pattern(value, _PATH_PATTERNS)


def _pattern(pattern: str, wordings: dict[str, str]) -> str:
    fits = ((re.fullmatch(form, pattern, re.S), words) for form, words in wordings.items())
    return next(words.format(verbatim(found[1])) for found, words in fits if found)


def _choices(choices: _Choices, kind: Kind, inventory: Inventory) -> str:
    first = choices[0]
    # `includes` and `eq` can both be said of an entry's field, and do not mean the same.
    if values_listed(choices, first.field) and len({one.op == "includes" for one in choices}) == 1:
        return _fact(choices, kind, inventory)
    facts = [_fact((condition,), kind, inventory) for condition in choices]
    return facts[0] if len(facts) == 1 else f"either {' or '.join(facts)}"


def _fact(alike: _Choices, kind: Kind, inventory: Inventory) -> str:
    """One condition, or several that list values for one field."""
    op, value = alike[0].op, alike[0].values[0]
    field, rest = field_at(kind, alike[0].field)
    label = _label(field, rest, inventory)
    if op == "matches":
        return f"{'one of ' * (field.type == 'list')}{label} {_pattern(str(value), _TEXT_PATTERNS)}"
    if op in _BY_SIZE:
        return (
            f"{label} {_BY_DATE[op]} {value}"
            if as_date(value)
            else f"{label} {_BY_SIZE[op]} {verbatim(value)}"
        )
    values = [called(one, field, inventory) for condition in alike for one in condition.values]
    if alike[0].field == "action" and op == "not_in":
        label, values = "it", _actions(kind, alike[0].values)
    if op == "includes":
        return f"{label} {_verb('include', label)} {listed(values, 'or')}"
    if op == "not_in":
        return f"{label} is {'neither' if values[1:] else 'not'} {listed(values, 'nor')}"
    return f"{label} is {listed(values, 'or')}"


def _label(field: Field, rest: str, inventory: Inventory) -> str:
    if field.type == "changes":
        key, _, side = rest.rpartition(".")
        name = value_called(key, [*inventory.watched.values()]).removeprefix("the value ")
        return f"the {'old' if side == 'before' else 'new'} value of {name}"
    return f"its {field_called(rest, inventory)}" if rest else field.label


def _question(judge: Judge) -> str:
    notes = []
    if judge.matched_from != DEFAULT_THRESHOLD:
        notes.append(f"a sure yes from {Decimal(repr(judge.matched_from)).scaleb(2):f}%")
    if judge.guidance:
        notes.append(f"guidance: {verbatim(judge.guidance)}")
    asked = f"the answer is yes to {verbatim(judge.question)}"
    return f"{asked} ({'; '.join(notes)})" if notes else asked
