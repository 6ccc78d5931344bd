"""What a model writes in place of a rule, and the rule that it stands for.

A draft has one form of condition, and all of its values are text. Code chooses between `eq`, `in`, `includes`
and `any`, and writes ids, patterns and the version, since those are where a small model slips.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from wakeful.errors import Invalid
from wakeful.shapes import Shape
from wakeful.triggers import catalog
from wakeful.triggers.compare import as_date, as_number
from wakeful.triggers.grammar.comparisons import path_tests
from wakeful.triggers.grammar.lexicon import CODE_ENDINGS
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.keys import ANY, Key, parse_key
from wakeful.triggers.locales import language_name
from wakeful.triggers.operators import Scalar
from wakeful.triggers.rules import Rule
from wakeful.triggers.wording import MEDIA, spoken

Op = Literal["is", "is_not", "over", "at_least", "under", "at_most", "contains", "starts_with", "ends_with"]

ORDERINGS: Mapping[Op, str] = {"over": "gt", "at_least": "gte", "under": "lt", "at_most": "lte"}
PATTERNS: Mapping[Op, str] = {"contains": "**{}**", "starts_with": "{}**", "ends_with": "**{}"}


class DraftCondition(Shape):
    field: str
    op: Op
    values: Annotated[list[str], Field(min_length=1)]


class DraftClause(Shape):
    on: Annotated[str, Field(json_schema_extra={"enum": [*catalog.KINDS]})]
    where: list[DraftCondition]
    question: str | None = None


class Draft(Shape):
    when: list[DraftClause]
    runs_per_day: Annotated[int | None, Field(description="Only if the sentence sets a daily limit.")] = None
    refuse: Literal["unsupported", "needs_watch", "unknown_name", "unclear"] | None = None


def rule_of(draft: Draft, inventory: Inventory) -> Rule:
    clauses = [_clause(clause, inventory) for clause in draft.when]
    limit = {} if draft.runs_per_day is None else {"limit": {"runsPerDay": draft.runs_per_day}}
    return Rule.parse({"version": 1 + any("judge" in one for one in clauses), "when": clauses, **limit})


def _clause(draft: DraftClause, inventory: Inventory) -> dict[str, Any]:
    kind = catalog.kind_named(draft.on)
    where = [_condition(one, kind, inventory) for one in draft.where]
    judge = {"judge": {"question": draft.question}} if draft.question else {}
    return {"on": draft.on, **({"where": where} if where else {}), **judge}


def _condition(draft: DraftCondition, kind: catalog.Kind, inventory: Inventory) -> dict[str, Any]:
    field, _ = catalog.field_at(kind, draft.field)
    values = [stored_value(value, draft.field, field, inventory) for value in draft.values]
    choices: list[tuple[str, object]]
    if draft.op in ORDERINGS:
        choices = [(ORDERINGS[draft.op], _as_bound(value)) for value in values]
    elif draft.op in PATTERNS:
        choices = [("matches", PATTERNS[draft.op].format(value)) for value in values]
    elif draft.field in catalog.KEY_LISTS and draft.op == "is":
        choices = [_key_choice(parse_key(value)) for value in values]
    else:
        if draft.field == "paths":
            values = [pattern for value in values for pattern in _path_patterns(value)]
        has_pattern = any("*" in value for value in values)
        if draft.op == "is_not" and has_pattern:
            raise Invalid("A rule cannot leave out a pattern.")
        if has_pattern:
            choices = [("matches", value) for value in values]
        elif field.type == "list" and draft.op == "is":
            choices = [("includes", value) for value in values]
        else:
            typed = [_typed(value, field) for value in values]
            is_one = draft.op == "is" and len(typed) == 1
            choices = [("eq", typed[0]) if is_one else ("in" if draft.op == "is" else "not_in", typed)]
    conditions = [{"field": draft.field, "op": op, "value": value} for op, value in choices]
    return conditions[0] if len(conditions) == 1 else {"any": conditions}


def _key_choice(key: Key) -> tuple[str, str]:
    return ("matches", str(key.in_row(ANY))) if key.row == "*" else ("includes", str(key))


def stored_value(value: str, path: str, field: catalog.Field, inventory: Inventory) -> str:
    """The value as events carry it, where the model wrote what people call it."""
    if field.names:
        titles = titles_of(field.names, inventory)
    elif path == "mimeType":
        titles = {pattern: noun.removesuffix(" file") for pattern, noun in MEDIA.items()}
    else:
        return value
    called = spoken(value).casefold()
    same = (key for key, title in titles.items() if spoken(title).casefold() == called)
    return value if value in titles else next(same, value)


def titles_of(part: catalog.Known, inventory: Inventory) -> Mapping[str, str]:
    """What people call each thing, by the value that events carry."""
    if part in ("routine", "watch"):
        return inventory.routines if part == "routine" else inventory.watches
    return {name: (language_name if part == "locale" else spoken)(name) for name in inventory.names(part)}


def _path_patterns(path: str) -> list[str]:
    """As the grammar reads a path, so that the same words give the same rule."""
    ending = path.removeprefix("*").removeprefix(".")
    is_ending = ending != path and ending in CODE_ENDINGS
    tests = path_tests([], [], [ending]) if is_ending else path_tests([path], [], [])
    return [str(test.value) for test in tests]


def _as_bound(value: str) -> Scalar:
    number = None if as_date(value) else as_number(value)
    return value if number is None else int(number) if number == int(number) else float(number)


def _typed(value: str, field: catalog.Field) -> Scalar:
    """Only an entry, an answer or a watched value can be anything but text."""
    if field.type not in ("object", "changes", "count"):
        return value
    if value in ("true", "false"):
        return value == "true"
    is_code = value.startswith("0") and value[1:2].isdigit()
    return value if is_code or " " in value else _as_bound(value)
