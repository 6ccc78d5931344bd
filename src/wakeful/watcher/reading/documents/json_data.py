"""JSON as data whose numbers keep their digits."""

import decimal
import json
import re
from typing import Any, Self

from wakeful.watcher.reading.readings import Unreadable

MAX_DEPTH = 64
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep, which is too deep to watch."
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


class MoreThanJson(Unreadable):
    """Something else follows a whole JSON value."""


class Number(float):
    """A float to JSONPath's filters, which remembers the digits that a float would lose."""

    __slots__ = ("_written",)
    _written: str

    def __new__(cls, written: str) -> Self:
        number = super().__new__(cls, written)
        number._written = written
        return number

    @property
    def canonical(self) -> str:
        """The same for `1.50`, `1.5` and `15e-1`."""
        exact = _EXACT.plus(_EXACT.create_decimal(self._written)).normalize(_EXACT)
        return format(exact, "f" if abs(exact.adjusted()) < 40 else "e")


def parse(text: str) -> Any:
    try:
        # Not strict, since a line feed inside a string is a common fault with one meaning.
        data = json.loads(text.strip(), parse_float=Number, parse_constant=Number, strict=False)
    except json.JSONDecodeError as error:
        fault = MoreThanJson if error.msg == "Extra data" else Unreadable
        raise fault(f"The JSON is damaged or cut off at line {error.lineno}, column {error.colno}.") from None
    except ValueError:
        raise Unreadable("The JSON holds a number with thousands of digits, too long to read.") from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    _check_depth(data)
    return data


def is_feed(data: Any) -> bool:
    return isinstance(data, dict) and bool(re.match(r"https?://jsonfeed\.org/", str(data.get("version"))))


def _check_depth(data: Any) -> None:
    level = [data]
    for _ in range(MAX_DEPTH):
        level = [child for value in level for child in _children(value) if isinstance(child, dict | list)]
    if level:
        raise Unreadable(_TOO_DEEP)


def _children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
