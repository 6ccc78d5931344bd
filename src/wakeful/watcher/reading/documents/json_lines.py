"""JSON as lines of paths and values, which are the same for any way to write the same data."""

import json
from typing import Any

from wakeful.fetch.text import BREAK, END, ITEM, LIST, STRUCTURE
from wakeful.prose import clipped
from wakeful.watcher.reading.documents.json_data import Number
from wakeful.watcher.reading.lines import tidy
from wakeful.watcher.reading.readings import Unreadable

_MAX_CHARACTERS = 30_000_000
# So that there are a million lines at most.
_LEAST_COST = 30
_NAMING_FIELDS = ("name", "title", "slug", "sku", "key", "id", "label", "code")


def marked_lines(data: Any, *, ordered: bool) -> str:
    """Lines such as `plans[Lite].price: 300`, with the marks of `fetch.text`."""
    return BREAK.join(_Writer(ordered).lines("", data))


def as_text(value: Any, *, ordered: bool) -> str | None:
    """What `extract` gives for a value. An array of plain values reads as `a, b`."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        texts = [text for item in value if (text := as_text(item, ordered=ordered))]
        return ", ".join(texts if ordered else sorted(texts)) or None
    return "; ".join(line for line in _Writer(ordered).lines("", value) if line not in STRUCTURE)


class _Writer:
    def __init__(self, ordered: bool) -> None:
        self._ordered = ordered
        # Each line repeats its path, so a small document can ask for a vast text.
        self._room = _MAX_CHARACTERS

    def lines(self, path: str, value: Any) -> list[str]:
        if isinstance(value, dict) and value:
            return self._fields(path, value, sorted(value))
        if isinstance(value, list) and value:
            items = [self._item(path, item) for item in value]
            if not self._ordered:
                items.sort()
            # Noise can upset that sorting, so the comparison is also told which lines may move together.
            return [LIST, *(line for item in items for line in (ITEM, *item, END))]
        return [self._spent(f"{path}: {_literal(value)}" if path else _literal(value))]

    def _fields(self, path: str, fields: dict[str, Any], names: list[str]) -> list[str]:
        prefix = f"{path}." if path else ""
        return [line for name in names for line in self.lines(prefix + _step(name), fields[name])]

    def _item(self, path: str, item: Any) -> list[str]:
        """Its first line marks where it starts, so that values cannot pass to a neighbour unseen."""
        if isinstance(item, dict) and (naming := _naming_field(item)):
            label = clipped(str(item[naming]), 60)
            return self._fields(f"{path}[{label}]", item, [naming, *sorted(item.keys() - {naming})])
        start = [self._spent(f"{path}[]:")] if item and isinstance(item, dict | list) else []
        return start + self.lines(f"{path}[]", item)

    def _spent(self, text: str) -> str:
        self._room -= max(len(text), _LEAST_COST)
        if self._room < 0:
            raise Unreadable("The JSON has too many values to compare. Choose a part of it with `select`.")
        return text if text.isprintable() else tidy(text)


def _naming_field(item: dict[str, Any]) -> str | None:
    return next((name for name in _NAMING_FIELDS if type(item.get(name)) in (str, int)), None)


def _step(name: str) -> str:
    return name if name and not any(mark in name for mark in '.["') else json.dumps(name, ensure_ascii=False)


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return '"' + " ".join(value.split()) + '"'
    if isinstance(value, Number):
        return value.canonical
    return json.dumps(value)
