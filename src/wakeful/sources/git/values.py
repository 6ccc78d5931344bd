"""YAML, TOML and JSON as the same plain values, whichever of them a person wrote."""

import json
import math
import re
import tomllib
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

import yaml

from wakeful.errors import WakefulError

MOST_DEPTH = 32
MOST_REPEATED = 100_000
"""Characters that a file's aliases may add."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# YAML 1.2's words. In 1.1, which PyYAML would apply, Norway is false and 12:30 is 750.
_WORDS = {"": None, "~": None} | {
    spelled: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelled in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[-+]\d\d(?::?\d\d)?)?")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"^[ \t\[]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{MOST_DEPTH}}}", re.M)
_TOO_DEEP = f"it is nested more than {MOST_DEPTH} levels deep"


class Unreadable(WakefulError):
    """Its words end a sentence that names the file."""


def read_fields(text: str, form: str, first_line: int = 1) -> dict[str, Any]:
    """`form` is a file's extension. `first_line` is the line of that file on which `text` starts."""
    text = "\n" * (first_line - 1) + text
    try:
        value = _READERS[form](text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else first_line
        raise Unreadable(f"its YAML has a mistake at line {line} ({error.problem})") from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except (yaml.YAMLError, ValueError) as error:
        raise Unreadable(f"its {form.upper()} has a mistake ({str(error).splitlines()[0]})") from None
    if value is not None and not isinstance(value, dict):
        raise Unreadable(f"its {form.upper()} is not a set of names and values")
    fields: dict[str, Any] = _plain(value or {}, 0)
    return fields


def _storable(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def _plain(value: object, depth: int) -> Any:
    if isinstance(value, str):
        if parts := _INSTANT.fullmatch(value):
            with suppress(ValueError):
                return _plain(datetime.fromisoformat(f"{parts[1]}T{parts[2]}{parts[3] or ''}"), depth)
        return _storable(value)
    if depth > MOST_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict):
        return {_storable(name): _plain(one, depth + 1) for name, one in value.items() if one is not None}
    if isinstance(value, list):
        return [_plain(one, depth + 1) for one in value]
    if isinstance(value, date | time):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, int) and value.bit_length() > 64:
        return str(value) if value.bit_length() < 4096 else hex(value)
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


class _Yaml:
    """Builds from the parser's events, so that no tag runs, and depth and aliases are bounded."""

    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text, _LOADER)
        self._anchors: dict[str, tuple[object, int]] = {}
        self._repeated = 0

    def read(self) -> object:
        first = next((event for event in self._events if isinstance(event, yaml.NodeEvent)), None)
        return first and self._node(first, 0)[0]

    def _node(self, event: Any, depth: int) -> tuple[Any, int]:
        """With its size."""
        if depth > MOST_DEPTH:
            raise Unreadable(_TOO_DEEP)
        if isinstance(event, yaml.ScalarEvent):
            built = _scalar(event.value) if event.implicit[0] else event.value, len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor))
        else:
            parts, size = [], 1
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                part, its_size = self._node(inner, depth + 1)
                parts.append(part)
                size += its_size
            built = _mapping(parts) if isinstance(event, yaml.MappingStartEvent) else parts, size
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _alias(self, name: str) -> tuple[object, int]:
        if name not in self._anchors:
            raise Unreadable(
                f"its YAML has no anchor for *{name} (put quotes around text that starts with *)"
            )
        self._repeated += self._anchors[name][1]
        if self._repeated > MOST_REPEATED:
            raise Unreadable(f"its YAML aliases repeat more than {MOST_REPEATED:,} characters")
        return self._anchors[name]


def _scalar(text: str) -> object:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _WORDS.get(text, text)


def _mapping(parts: list[Any]) -> dict[str, Any]:
    pairs = zip(parts[::2], parts[1::2], strict=True)
    own = {_key(key): value for key, value in pairs}
    merged = own.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        if isinstance(other, dict):
            own |= {name: value for name, value in other.items() if name not in own}
    return own


def _key(key: object) -> str:
    if isinstance(key, dict | list):
        raise Unreadable("its YAML has a list or a set as a name (put quotes around text that starts with {)")
    return key if isinstance(key, str) else json.dumps(key)


def _from_yaml(text: str) -> object:
    return _Yaml(text).read()


def _from_toml(text: str) -> object:
    # tomllib's cost grows with the square of a dotted key's length.
    if _DEEP_KEY.search(text):
        raise Unreadable(_TOO_DEEP)
    return tomllib.loads(text)


_READERS: dict[str, Any] = {"yaml": _from_yaml, "yml": _from_yaml, "toml": _from_toml, "json": json.loads}
