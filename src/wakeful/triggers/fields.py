"""Reading one field of an event from outside, by its type in the catalog."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from wakeful.errors import Invalid
from wakeful.triggers.catalog import Field, FieldType
from wakeful.triggers.wording import one_line, quoted, suggestion

MAX_NAME = 500
MAX_DEPTH = 64

_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Refuse the characters that PostgreSQL or UTF-8 cannot hold, before they can fail a whole commit."""
    if "\x00" in text:
        raise Invalid("This text holds a NUL character, which cannot be stored. Remove it.")
    if not text.isascii() and _SURROGATE.search(text):
        raise Invalid("This text holds half of a character (a lone surrogate). Send valid Unicode.")
    return text


def check_json(value: object, depth: int = 0) -> None:
    """Refuse whatever would not come back the same from a JSON column."""
    if isinstance(value, str):
        storable(value)
    elif isinstance(value, int):
        if value.bit_length() > 1023:
            raise Invalid("This number is too large. Send it as text.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise Invalid("This number is not finite. Send a finite one, or text.")
    elif isinstance(value, dict | list):
        if depth >= MAX_DEPTH:
            raise Invalid(
                f"This is nested more than {MAX_DEPTH} levels deep. Flatten it, or send it as text."
            )
        _check_parts(value, depth)
    elif value is not None:
        raise Invalid("This is not a JSON value. Use text, a number, true, false, a list or an object.")


def _check_parts(value: dict[Any, Any] | list[Any], depth: int) -> None:
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        try:
            if isinstance(key, str):
                storable(key)
            elif isinstance(value, dict):
                raise Invalid("The keys of an object must be text.")
            check_json(part, depth + 1)
        except Invalid as fault:
            raise fault.under(one_line(key, 40) if isinstance(key, str) else quoted(key)) from None


def _text(value: object, _: Field) -> str:
    if isinstance(value, str):
        return storable(value)
    if type(value) is int:  # Many senders number their entries and their errors.
        check_json(value)
        return str(value)
    raise Invalid(f"This must be text, not {quoted(value)}.")


def _name(value: object, field: Field) -> str:
    name = _text(value, field)
    if len(name) > MAX_NAME:
        raise Invalid(f"This has {len(name):,} characters. Use at most {MAX_NAME}.")
    return name


def _choice(value: object, field: Field) -> str:
    if isinstance(value, str) and value.lower() in field.choices:
        return value.lower()
    raise Invalid(f"This cannot be {quoted(value)}. {suggestion(value, field.choices)}")


def _count(value: object, _: Field) -> int:
    if type(value) is int and 0 <= value < 2**53:
        return value
    raise Invalid(f"This must be a whole number from 0 up, not {quoted(value)}.")


def _time(value: object, _: Field) -> datetime:
    try:
        instant = datetime.fromisoformat(value.upper()) if isinstance(value, str) else value
    except ValueError:
        instant = None
    if not isinstance(instant, datetime) or instant.tzinfo is None or not 1900 <= instant.year <= 9000:
        raise Invalid(
            f"This must be a time with its offset, as in 2030-01-31T09:00:00Z, not {quoted(value)}."
        )
    return instant.astimezone(UTC)


def _list(value: object, field: Field) -> list[str]:
    if not isinstance(value, list):
        raise Invalid(f'This must be a list of texts, as in ["one", "two"], not {quoted(value)}.')
    texts: list[str] = []
    try:
        for element in value:
            texts.append(_text(element, field))
    except Invalid as fault:
        raise fault.under(str(len(texts))) from None
    return texts


def _object(value: object, _: Field) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Invalid(f"This must be a JSON object, not {quoted(value)}.")
    _check_parts(value, 0)
    return value


def _changes(value: object, field: Field) -> dict[str, Any]:
    changes = _object(value, field)
    for key, change in changes.items():
        if not isinstance(change, dict) or not change.keys() <= {"before", "after"}:
            raise Invalid('This must be an object with "before" and "after".', field=one_line(key))
    return changes


class _Type(NamedTuple):
    read: Callable[[object, Field], Any]
    schema: Mapping[str, Any]


_CHANGE = {"type": "object", "properties": {"before": {}, "after": {}}, "additionalProperties": False}
_TYPES: Mapping[FieldType, _Type] = {
    "name": _Type(_name, {"type": "string", "maxLength": MAX_NAME}),
    "locale": _Type(_name, {"type": "string", "maxLength": MAX_NAME}),
    "text": _Type(_text, {"type": "string"}),
    "choice": _Type(_choice, {"type": "string"}),
    "count": _Type(_count, {"type": "integer", "minimum": 0}),
    "time": _Type(_time, {"type": "string", "format": "date-time"}),
    "list": _Type(_list, {"type": "array", "items": {"type": "string"}}),
    "object": _Type(_object, {"type": "object"}),
    "changes": _Type(_changes, {"type": "object", "additionalProperties": _CHANGE}),
}


def read_field(name: str, field: Field, value: object) -> Any:
    try:
        return _TYPES[field.type].read(value, field)
    except Invalid as fault:
        raise fault.under(name) from None


def field_schema(field: Field) -> dict[str, Any]:
    choices = {"enum": list(field.choices)} if field.choices else {}
    return {**_TYPES[field.type].schema, **choices}
