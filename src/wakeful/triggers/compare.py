"""Comparing a value from an event with a value from a rule. `None` means that they cannot be compared."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal

from wakeful.fetch.prices import read_price

_PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?|[0-9]*\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[Tt ][0-9]|\Z)")
_LONGEST_NUMBER = 200
_TRUTHS = {"true": True, "false": False}


def as_number(value: object) -> Decimal | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int | float):
        return Decimal(repr(value))  # Through its text, so that 0.1 equals "0.1".
    # A paragraph that mentions a price is not a number.
    if not isinstance(value, str) or len(value) > _LONGEST_NUMBER:
        return None
    if _PLAIN_NUMBER.fullmatch(value.strip()):
        return Decimal(value)
    price = read_price(value)
    return price.amount if price else None


def as_date(value: object) -> date | None:
    """A day or an instant. A time with no offset is taken as UTC."""
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str) or not _ISO_DATE.match(value):
        return None
    try:
        instant = datetime.fromisoformat(value.upper())
    except ValueError:
        return None
    return instant.date() if len(value) == 10 else instant.replace(tzinfo=instant.tzinfo or UTC)


def order(found: object, wanted: object) -> int | None:
    """-1, 0 or 1 as `found` is under, equal to or over `wanted`."""
    if (bound := as_date(wanted)) is not None:
        when = as_date(found)
        if when is None:
            return None
        if isinstance(when, datetime) and isinstance(bound, datetime):
            return (when > bound) - (when < bound)
        # Against a whole day, any time on that day is neither before nor after it.
        days = when.toordinal() - bound.toordinal()
        return (days > 0) - (days < 0)
    number, limit = as_number(found), as_number(wanted)
    return None if number is None or limit is None else (number > limit) - (number < limit)


def equal(found: object, wanted: object) -> bool | None:
    """Two texts are compared as text, so the code `007` is not `7`. Beside a number, text is a number."""
    if isinstance(found, str) and isinstance(wanted, str):
        return found == wanted
    if isinstance(found, bool) or isinstance(wanted, bool):
        one, other = _as_truth(found), _as_truth(wanted)
        return None if one is None or other is None else one == other
    sign = order(found, wanted)
    return None if sign is None else sign == 0


def _as_truth(value: object) -> bool | None:
    if isinstance(value, str):  # A form sends its answers as text.
        return _TRUTHS.get(value.lower())
    return value if isinstance(value, bool) else None
