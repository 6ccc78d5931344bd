"""The base of the typed values that cross a boundary as JSON."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic.alias_generators import to_camel

from wakeful.errors import Invalid


def _in_utc(instant: datetime) -> datetime:
    if not 1900 <= instant.year <= 9000:
        raise Invalid(f"The year {instant.year} is out of range. Use one from 1900 to 9000.")
    return instant.astimezone(UTC)


Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Prose = Annotated[str, StringConstraints(max_length=50_000)]
Dollars = Annotated[float, Field(ge=0, le=100_000)]
HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,100}$")]
HeaderValue = Annotated[str, StringConstraints(pattern=r"^[ -~]*$", max_length=4000)]


def shown_if_set(**options: Any) -> Any:
    """A field that JSON shows only when it has a value."""
    return Field(exclude_if=lambda value: value is None, **options)


def when_set(description: str) -> Any:
    return shown_if_set(default=None, description=description)


class Shape(BaseModel):
    """Immutable, camelCase in JSON, and strict about unknown keys so that a typo is never half obeyed."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
    )

    merged_fields: ClassVar[tuple[str, ...]] = ()
    """Groups of settings, in which a PATCH changes only the settings that it names."""

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate outside input, raising `Invalid` for its first fault."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise invalid_from(error.errors()[0]) from None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def of(cls, stored: object, **extra: object) -> Self:
        """Build from the like-named attributes of a row or another shape."""
        names = cls.model_fields.keys() - extra.keys()
        return cls(**{name: getattr(stored, name) for name in names}, **extra)

    def patched(self, patch: Mapping[str, Any]) -> Self:
        """A copy with a PATCH body applied. A field that the body leaves out stays as it is."""
        merged = self.to_json()
        for key, value in patch.items():
            name = to_camel(key) if key in type(self).model_fields else key
            if name in self.merged_fields and isinstance(value, dict):
                # Null gives a setting of the group its default back.
                value = {part: one for part, one in (merged[name] | value).items() if one is not None}
            merged[name] = value
        return self.parse(merged)


_PLAIN_MESSAGES = {
    "missing": "This field is required.",
    "extra_forbidden": "There is no such field. Check its spelling, or remove it.",
    "model_type": "This must be a JSON object.",
    "model_attributes_type": "This must be a JSON object.",
    "dict_type": "This must be a JSON object.",
    "timezone_aware": "The time needs its offset, as in 2030-01-31T09:00:00+01:00.",
}


def invalid_from(fault: Mapping[str, Any]) -> Invalid:
    """One of pydantic's error details, in our words and with a dotted path to the field."""
    path = ".".join(str(part) for part in fault["loc"])
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, Invalid):
        return cause.under(path)
    return Invalid(_PLAIN_MESSAGES.get(fault["type"], f"{fault['msg']}."), field=path)
