"""The operators of a rule, and the fields and values that each one works on."""

from collections.abc import Mapping
from typing import Literal, get_args

from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.triggers import catalog
from wakeful.triggers.compare import as_date, as_number
from wakeful.triggers.fields import MAX_NAME, check_json
from wakeful.triggers.wording import quoted, suggestion

MAX_VALUES = 100

Operator = Literal["eq", "in", "not_in", "includes", "gt", "gte", "lt", "lte", "matches"]
Scalar = str | bool | int | float

_ORDERING = ("gt", "gte", "lt", "lte")
_EQUALITY = ("eq", "in", "not_in")
_OPERATORS: Mapping[catalog.FieldType, tuple[str, ...]] = {
    "name": (*_EQUALITY, *_ORDERING, "matches"),
    "text": (*_EQUALITY, *_ORDERING, "matches"),
    "locale": (*_EQUALITY, "matches"),
    "choice": (*_EQUALITY, "matches"),
    "count": (*_EQUALITY, *_ORDERING),
    "time": _ORDERING,
    "list": ("includes", "matches"),
    "object": get_args(Operator),
    "changes": get_args(Operator),
}


def known_operator(given: object) -> object:
    if given not in get_args(Operator):
        raise Invalid(f"There is no operator {quoted(given)}. {suggestion(given, get_args(Operator))}")
    return given


def plain_value(given: object) -> object:
    values = given if isinstance(given, list) else [given]
    if not 1 <= len(values) <= MAX_VALUES:
        raise Invalid(f"This lists {len(values):,} values. Give from 1 to {MAX_VALUES}.")
    for value in values:
        if not isinstance(value, Scalar):
            raise Invalid(f"A value must be text, a number, true or false, not {quoted(value)}.")
        if isinstance(value, str) and len(value) > MAX_NAME:
            raise Invalid(f"This value has {len(value):,} characters. Use at most {MAX_NAME}.")
        check_json(value)
    return given


def check_condition(kind: catalog.Kind, path: str, op: Operator, given: Scalar | list[Scalar]) -> None:
    """Refuse a condition that no event of this kind could ever meet."""
    field, _ = catalog.field_at(kind, path)
    operators = _OPERATORS[field.type]
    if op not in operators:
        raise Invalid(f"{op} does not work on {path}. Use {listed(operators, 'or')}.", field="op")
    if isinstance(given, list) != (op in ("in", "not_in")):
        needed = "one value, not a list" if isinstance(given, list) else 'a list, as in ["a", "b"]'
        raise Invalid(f"{op} takes {needed}.", field="value")
    for value in given if isinstance(given, list) else [given]:
        if need := _unmet_need(value, op, field):
            raise Invalid(f"{quoted(value)} cannot be compared with {path}. {need}", field="value")


def _unmet_need(value: Scalar, op: Operator, field: catalog.Field) -> str | None:
    if op == "matches":
        return None if isinstance(value, str) and value else 'Give a pattern, such as "src/**".'
    if field.type == "time":
        return None if as_date(value) else "Give a date, such as 2030-01-31."
    if field.type == "count":
        return None if as_number(value) is not None else "Give a number."
    if op in _ORDERING:
        return None if as_date(value) or as_number(value) is not None else "Give a number or an ISO date."
    if field.choices:
        return None if value in field.choices else suggestion(value, field.choices)
    if field.type == "locale":
        return None if isinstance(value, str) and value else 'Give a locale, such as "fr" or "fr-CA".'
    return (
        "Give text." if field.type not in ("object", "changes") and isinstance(value, bool | float) else None
    )
