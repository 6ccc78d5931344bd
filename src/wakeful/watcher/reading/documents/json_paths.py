"""JSONPath (RFC 9535), without the forms whose cost has no bound."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import re2
from jsonpath_rfc9535 import JSONPathEnvironment, JSONPathError, JSONPathQuery
from jsonpath_rfc9535.function_extensions import ExpressionType, FilterFunction

from wakeful.errors import Invalid
from wakeful.prose import clipped
from wakeful.watcher.reading.selectors import ITSELF

_MAX_LENGTH = 500
_MAX_DESCENTS = 2
_MAX_COMMAS = 10
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_WIDE_ROOT = re.compile(r"(?<=.)\$(?:\s*(?:\.[^\s.\[\]()*,=!<>&|]+|\[[\s\d'-]*\]))*+\s*[.\[]", re.DOTALL)
_STEP = r"[@$]?[\w-][\w :-]*(?:\[(?:-?\d+|\*)\])*"
_BARE = re.compile(rf"{_STEP}(?:\.{_STEP})*")


class _Pattern(FilterFunction):
    """`match()` or `search()`. The library's own can take exponential time."""

    arg_types = [ExpressionType.VALUE, ExpressionType.VALUE]
    return_type = ExpressionType.LOGICAL

    def __init__(self, find: Callable[..., object]) -> None:
        self._find = find
        self._options = re2.Options()
        self._options.log_errors = False

    def __call__(self, text: object, pattern: object) -> bool:
        if not isinstance(text, str) or not isinstance(pattern, str):
            return False
        try:
            found = self._find(pattern.encode(errors="replace"), text.encode(errors="replace"), self._options)
        except re2.error:
            # As the RFC says of a faulty pattern.
            return False
        return found is not None


_ENVIRONMENT = JSONPathEnvironment()
_ENVIRONMENT.function_extensions.update(match=_Pattern(re2.fullmatch), search=_Pattern(re2.search))


@lru_cache(maxsize=512)
def compiled(path: str) -> JSONPathQuery:
    """Raises `Invalid`."""
    if len(path) > _MAX_LENGTH:
        raise Invalid(f"A JSONPath may have {_MAX_LENGTH} characters at most. Write a shorter one.")
    try:
        query = _ENVIRONMENT.compile(path)
    except JSONPathError as error:
        position = min(error.token.index, len(path)) if error.token else len(path)
        raise _faulty(path, f"{error.args[0]} at position {position + 1}") from None
    except (ValueError, OverflowError, RecursionError):
        raise _faulty(path, "a number or the nesting is out of range") from None
    _check_cost(path)
    return query


def as_path(selector: str) -> str | None:
    """`$.a.b`, `@.a.b` and `a.b` as JSONPath. None for anything else, such as CSS."""
    if selector == ITSELF:
        return "$"
    if _BARE.fullmatch(selector):
        return "$" + re.sub(r"(?:^|\.)([^.\[]+)", lambda step: f"[{json.dumps(step[1])}]", selector)
    return f"${selector[1:]}" if selector.startswith(("$", "@")) else None


def find(path: str, data: Any) -> list[Any]:
    return compiled(path).find(data).values()


def _faulty(path: str, fault: str) -> Invalid:
    return Invalid(f"{clipped(path, 200)!r} is not JSONPath: {fault}. Write it like $.plans[*].price.")


def _check_cost(path: str) -> None:
    """Each of these multiplies the work by the size or depth of the document."""
    syntax = _QUOTED.sub("''", path)
    if syntax.count("..") > _MAX_DESCENTS:
        raise Invalid(f"A JSONPath may use `..` {_MAX_DESCENTS} times at most. Name the levels instead.")
    if syntax.count(",") > _MAX_COMMAS:
        raise Invalid(f"A JSONPath may have {_MAX_COMMAS} commas at most. Use `*` or a filter instead.")
    if _WIDE_ROOT.search(syntax):
        raise Invalid("Inside a filter, a path from `$` must name one value, as $.currency does.")
