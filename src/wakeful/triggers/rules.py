"""A rule: which events wake a routine. Whatever validates here can be matched and explained."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictInt, model_validator

from wakeful.errors import Invalid
from wakeful.shapes import Shape, shown_if_set
from wakeful.triggers import catalog
from wakeful.triggers.fields import MAX_NAME, storable
from wakeful.triggers.operators import Operator, Scalar, check_condition, known_operator, plain_value
from wakeful.triggers.wording import one_line, quoted, suggestion

MAX_CLAUSES = 10
MAX_CONDITIONS = 10
MAX_RUNS_PER_DAY = 24
DEFAULT_THRESHOLD = 0.7


def _list_of(noun: str, least: int, most: int) -> BeforeValidator:
    """Counted before the elements are read, so that a huge list is refused at once."""

    def counted(given: object) -> object:
        if not isinstance(given, list | tuple):
            raise Invalid(f"This must be a list of {noun}.")
        if not least <= len(given) <= most:
            raise Invalid(f"This lists {len(given):,} {noun}. Give from {least} to {most}.")
        return given

    return BeforeValidator(counted)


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
    op: Annotated[Operator, BeforeValidator(known_operator)]
    value: Annotated[Scalar | list[Scalar], BeforeValidator(plain_value)]

    @property
    def values(self) -> list[Scalar]:
        return self.value if isinstance(self.value, list) else [self.value]

    @property
    def choices(self) -> tuple["Condition", ...]:
        """Lets a condition be read as an `any` of one."""
        return (self,)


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

    @property
    def choices(self) -> tuple[Condition, ...]:
        return self.any


def values_listed(choices: Sequence[Condition], field: str) -> list[str]:
    """The values that these choices offer for a field; none if any choice is about something else."""
    if all(choice.field == field and choice.op in ("eq", "in", "includes") for choice in choices):
        return [str(value) for choice in choices for value in choice.values]
    return []


def _condition_or_any(given: object) -> object:
    # Chosen here, since a union would report the faults of both forms under made-up paths.
    is_any = isinstance(given, AnyOf) or (isinstance(given, dict) and "any" in given)
    return (AnyOf if is_any else Condition).parse(given)


class Judge(_Part):
    """A yes-or-no question about what code cannot decide."""

    question: Annotated[str, Field(max_length=1000), AfterValidator(storable)]
    guidance: Annotated[
        Annotated[str, Field(max_length=4000), AfterValidator(storable)] | None, shown_if_set()
    ] = None
    threshold: Annotated[float | None, shown_if_set(strict=True, gt=0, le=1)] = None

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
    where: Annotated[_Conditions | None, shown_if_set()] = None
    judge: Annotated[Judge | None, shown_if_set()] = None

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
            message = (
                f'This has {len(conditions)} conditions, with those in "any". Give at most {MAX_CONDITIONS}.'
            )
            raise Invalid(message, field="where")
        for path, condition in conditions:
            try:
                check_condition(kind, condition.field, condition.op, condition.value)
            except Invalid as fault:
                raise fault.under(path) from None
        return self


class Limit(_Part):
    runs_per_day: Annotated[StrictInt | None, shown_if_set(ge=1, le=MAX_RUNS_PER_DAY)] = None


class Rule(_Part):
    """Wakes a routine when any of its clauses holds."""

    version: Annotated[StrictInt, Field(description="2 if a clause has a judge, else 1.")]
    when: Annotated[tuple[Clause, ...], _list_of("clauses", 1, MAX_CLAUSES)]
    limit: Annotated[Limit | None, shown_if_set()] = None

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
