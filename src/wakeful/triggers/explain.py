"""A rule in everyday words: `Runs when a French recipe changes.`"""

from wakeful.prose import counted, listed
from wakeful.triggers.catalog import KINDS, Field, Kind, field_at
from wakeful.triggers.compare import as_date
from wakeful.triggers.fields import MAX_NAME
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.locales import language_name
from wakeful.triggers.operators import Scalar
from wakeful.triggers.rules import (
    DEFAULT_THRESHOLD,
    MAX_RUNS_PER_DAY,
    Clause,
    Condition,
    Judge,
    Rule,
    values_listed,
)
from wakeful.triggers.wording import MEDIA, one_line, quoted, spoken, with_article

_Choices = tuple[Condition, ...]
"""Conditions of which one must hold."""

_BY_SIZE = {"gt": "is over", "gte": "is at least", "lt": "is under", "lte": "is at most"}
_BY_DATE = {"gt": "is after", "gte": "is on or after", "lt": "is before", "lte": "is on or before"}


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
    subject = _subject(kind, left, inventory)
    if actions := _take(left, "action"):
        head = f"{subject} is {listed(actions, 'or')}"
    elif changed := _take(left, "changedFields"):
        head = f"{subject}'s {listed([*map(spoken, changed)], 'or')} {_verb('change', changed[-1])}"
    else:
        head = f"{subject} {kind.happens}"
    facts = [_choices(choices, kind, inventory) for choices in left]
    return " and ".join([head, *facts, *([_question(clause.judge)] if clause.judge else [])])


def _verb(verb: str, subject: str) -> str:
    is_plural = subject.endswith("s") and not subject.endswith(("ss", "us", "is"))
    return verb if is_plural else f"{verb}s"


def _take(left: list[_Choices], field: str) -> list[str]:
    """Remove the first condition that only lists values for this field, and give those values."""
    for choices in left:
        values = values_listed(choices, field)
        if values and all(value.strip() for value in values):
            left.remove(choices)
            return values
    return []


def _subject(kind: Kind, left: list[_Choices], inventory: Inventory) -> str:
    if "entry" in kind.fields:
        languages = listed([*map(language_name, _take(left, "locale"))], "or")
        types = listed([*map(spoken, _take(left, "contentType"))], "or")
        # A content type may itself be called "entry", which must not read as every type.
        noun = quoted(types) if types == "entry" else types or "entry"
        return with_article(f"{languages} {noun}".lstrip())
    if kind.named and (names := _take(left, kind.named[0])):
        field = kind.fields[kind.named[0]]
        shown = [
            _value(name, field, inventory) if field.names else one_line(name, MAX_NAME) for name in names
        ]
        return kind.named[1].format(listed(shown, "or"))
    for choices in left:
        first = choices[0]
        is_media = first.field == "mimeType" and first.op == ("matches" if "*" in str(first.value) else "eq")
        if len(choices) == 1 and is_media and str(first.value) in MEDIA:
            left.remove(choices)
            return with_article(MEDIA[str(first.value)])
    return kind.subject


def _choices(choices: _Choices, kind: Kind, inventory: Inventory) -> str:
    facts = [_fact(condition, kind, inventory) for condition in choices]
    return facts[0] if len(facts) == 1 else f"either {' or '.join(facts)}"


def _fact(condition: Condition, kind: Kind, inventory: Inventory) -> str:
    field, rest = field_at(kind, condition.field)
    op, label = condition.op, _label(field, rest)
    if op == "matches":
        return _pattern(str(condition.value), label, field)
    if op in _BY_SIZE:
        if as_date(condition.value):
            return f"{label} {_BY_DATE[op]} {condition.value}"
        return f"{label} {_BY_SIZE[op]} {quoted(condition.value, MAX_NAME)}"
    values = [_value(value, field, inventory) for value in condition.values]
    if op == "includes":
        return f"{label} {_verb('include', label)} {values[0]}"
    if op == "not_in":
        return (
            f"{label} is not {values[0]}"
            if len(values) == 1
            else f"{label} is neither {listed(values, 'nor')}"
        )
    return f"{label} is {listed(values, 'or')}"


def _label(field: Field, rest: str) -> str:
    if field.type == "changes":
        key, _, side = rest.rpartition(".")
        return f"the {'old' if side == 'before' else 'new'} value of {one_line(key, MAX_NAME)}"
    return field.label.format(spoken(rest))


def _pattern(pattern: str, label: str, field: Field) -> str:
    subject = f"one of {label}" if field.type == "list" else label
    folder = pattern.removesuffix("**")
    if folder.endswith("/") and folder != pattern and not {"*", "?"} & set(folder):
        return f"{subject} is under {quoted(folder, MAX_NAME)}"
    return f"{subject} matches {quoted(pattern, MAX_NAME)}"


def _value(value: Scalar, field: Field, inventory: Inventory) -> str:
    text = str(value)
    if field.names == "locale":
        return language_name(text)
    if field.names in ("routine", "watch"):
        titles = inventory.routines if field.names == "routine" else inventory.watches
        return quoted(titles.get(text, text), MAX_NAME)
    if field.names and text.strip():
        return spoken(text)
    return quoted(value, MAX_NAME)


def _question(judge: Judge) -> str:
    notes = []
    if judge.matched_from != DEFAULT_THRESHOLD:
        notes.append(f"a sure yes from {judge.matched_from * 100:.10g}%")
    if judge.guidance:
        notes.append(f"guidance: {quoted(judge.guidance, len(judge.guidance) * 6)}")
    asked = f"the answer is yes to {quoted(judge.question, len(judge.question) * 6)}"
    return f"{asked} ({'; '.join(notes)})" if notes else asked
