"""A rule: which events wake a routine. Whatever validates here can be matched and explained."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictInt, model_validator

from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.shapes import Shape
from wakeful.triggers import catalog
from wakeful.triggers.compare import as_date, as_number
from wakeful.triggers.fields import MAX_NAME, check_json, storable
from wakeful.triggers.wording import one_line, quoted, suggestion

MAX_CLAUSES = 10
MAX_CONDITIONS = 10
MAX_VALUES = 100
MAX_RUNS_PER_DAY = 24
DEFAULT_THRESHOLD = 0.7

Operator = Literal["eq", "in", "not_in", "includes", "gt", "gte", "lt", "lte", "matches"]
Scalar = str | bool | int | float

ORDERING = ("gt", "gte", "lt", "lte")
_EQUALITY = ("eq", "in", "not_in")
_OPERATORS: Mapping[catalog.FieldType, tuple[str, ...]] = {
    "name": (*_EQUALITY, *ORDERING, "matches"),
    "text": (*_EQUALITY, *ORDERING, "matches"),
    "locale": (*_EQUALITY, "matches"),
    "choice": (*_EQUALITY, "matches"),
    "count": (*_EQUALITY, *ORDERING),
    "time": ORDERING,
    "list": ("includes", "matches"),
    "object": get_args(Operator),
    "changes": get_args(Operator),
}


def _optional(**constraints: Any) -> Any:
    """A key that is left out of the JSON when it was not given, so that a rule comes back as it was sent."""
    return Field(exclude_if=lambda value: value is None, **constraints)


def _list_of(noun: str, least: int, most: int) -> BeforeValidator:
    """Counted before the elements are read, so that a huge list is refused at once."""

    def counted(given: object) -> object:
        if not isinstance(given, list | tuple):
            raise Invalid(f"This must be a list of {noun}.")
        if not least <= len(given) <= most:
            raise Invalid(f"This lists {len(given):,} {noun}. Give from {least} to {most}.")
        return given

    return BeforeValidator(counted)


def _operator(given: object) -> object:
    if given not in get_args(Operator):
        raise Invalid(f"There is no operator {quoted(given)}. {suggestion(given, get_args(Operator))}")
    return given


def _value(given: object) -> object:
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


class _Part(Shape):
    # `runs_per_day` is an unknown key like any other.
    model_config = ConfigDict(validate_by_name=False)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, given: object) -> object:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known:
                    message = f"There is no key {quoted(key)} here. {suggestion(key, known)}"
                    raise Invalid(message, field=one_line(str(key)))
        return given


class Condition(_Part):
    field: Annotated[str, Field(max_length=MAX_NAME), AfterValidator(storable)]
    op: Annotated[Operator, BeforeValidator(_operator)]
    value: Annotated[Scalar | list[Scalar], BeforeValidator(_value)]

    @property
    def values(self) -> list[Scalar]:
        return self.value if isinstance(self.value, list) else [self.value]


def _plain_condition(given: object) -> object:
    if isinstance(given, dict) and "any" in given:
        raise Invalid('"any" cannot be nested. List all of the choices in the outer one.', field="any")
    return given


class AnyOf(_Part):
    """Holds if one of its conditions does."""

    any: Annotated[
        tuple[Annotated[Condition, BeforeValidator(_plain_condition)], ...],
        _list_of("conditions", 1, MAX_CONDITIONS),
    ]


def _condition_or_any(given: object) -> object:
    # Chosen here, since a union would report the faults of both forms under made-up paths.
    is_any = isinstance(given, AnyOf) or (isinstance(given, dict) and "any" in given)
    return (AnyOf if is_any else Condition).parse(given)


class Judge(_Part):
    """A yes-or-no question about what code cannot decide."""

    question: Annotated[str, Field(max_length=1000), AfterValidator(storable)]
    guidance: Annotated[Annotated[str, Field(max_length=4000), AfterValidator(storable)] | None, _optional()] = None
    threshold: Annotated[float | None, _optional(strict=True, gt=0, le=1)] = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.question.strip():
            raise Invalid("The question is empty. Ask one that has a yes or no answer.", field="question")
        return self

    @property
    def matched_from(self) -> float:
        return DEFAULT_THRESHOLD if self.threshold is None else self.threshold


_Conditions = Annotated[
    tuple[Annotated[Condition | AnyOf, BeforeValidator(_condition_or_any)], ...],
    _list_of("conditions", 0, MAX_CONDITIONS),
]


class Clause(_Part):
    """One kind of event, and what must all be true of it."""

    on: Annotated[str, Field(json_schema_extra={"enum": [*catalog.KINDS]})]
    where: Annotated[_Conditions | None, _optional()] = None
    judge: Annotated[Judge | None, _optional()] = None

    def conditions(self) -> Iterator[tuple[str, Condition]]:
        """Every condition, also those inside `any`, each with its path in the clause."""
        for index, part in enumerate(self.where or ()):
            if isinstance(part, Condition):
                yield f"where.{index}", part
            else:
                yield from ((f"where.{index}.any.{inner}", one) for inner, one in enumerate(part.any))

    @model_validator(mode="after")
    def _fits_the_catalog(self) -> Self:
        kind = catalog.kind_named(self.on)
        conditions = list(self.conditions())
        if len(conditions) > MAX_CONDITIONS:
            message = f'This has {len(conditions)} conditions, with those in "any". Give at most {MAX_CONDITIONS}.'
            raise Invalid(message, field="where")
        for path, condition in conditions:
            try:
                _check_condition(condition, catalog.field_at(kind, condition.field)[0])
            except Invalid as fault:
                raise fault.under(path) from None
        return self


def _check_condition(condition: Condition, field: catalog.Field) -> None:
    op, operators = condition.op, _OPERATORS[field.type]
    if op not in operators:
        raise Invalid(f"{op} does not work on {condition.field}. Use {listed(operators, 'or')}.", field="op")
    if isinstance(condition.value, list) != (op in ("in", "not_in")):
        needed = "one value, not a list" if isinstance(condition.value, list) else 'a list, as in ["a", "b"]'
        raise Invalid(f"{op} takes {needed}.", field="value")
    for value in condition.values:
        if need := _unmet_need(value, op, field):
            raise Invalid(f"{quoted(value)} cannot be compared with {condition.field}. {need}", field="value")


def _unmet_need(value: Scalar, op: Operator, field: catalog.Field) -> str | None:
    if op == "matches":
        return None if isinstance(value, str) and value else 'Give a pattern, such as "src/**".'
    if field.type == "time":
        return None if as_date(value) else "Give a date, such as 2030-01-31."
    if field.type == "count":
        return None if as_number(value) is not None else "Give a number."
    if op in ORDERING:
        return None if as_date(value) or as_number(value) is not None else "Give a number or an ISO date."
    if field.choices:
        return None if value in field.choices else suggestion(value, field.choices)
    if field.type == "locale":
        return None if isinstance(value, str) and value else 'Give a locale, such as "fr" or "fr-CA".'
    return "Give text." if field.type not in ("object", "changes") and isinstance(value, bool | float) else None


class Limit(_Part):
    runs_per_day: Annotated[StrictInt | None, _optional(ge=1, le=MAX_RUNS_PER_DAY)] = None


class Rule(_Part):
    """Wakes a routine when any of its clauses holds."""

    version: Annotated[StrictInt, Field(description="2 if a clause has a judge, else 1.")]
    when: Annotated[tuple[Clause, ...], _list_of("clauses", 1, MAX_CLAUSES)]
    limit: Annotated[Limit | None, _optional()] = None

    @model_validator(mode="after")
    def _has_the_right_version(self) -> Self:
        judged = any(clause.judge for clause in self.when)
        if self.version != 1 + judged:
            right = "with a judge has version 2" if judged else "without a judge has version 1"
            raise Invalid(f"A rule {right}, not {quoted(self.version)}.", field="version")
        return self

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of event that it listens to, each once."""
        return tuple(dict.fromkeys(clause.on for clause in self.when))

    @property
    def runs_per_day(self) -> int:
        return (self.limit and self.limit.runs_per_day) or MAX_RUNS_PER_DAY
