"""Reads JSON, and a page's JSON-LD, with JSONPath in place of CSS."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wakeful.errors import Invalid
from wakeful.watcher.reading.documents.json_data import parse
from wakeful.watcher.reading.documents.json_lines import as_text, data_lines
from wakeful.watcher.reading.documents.json_paths import as_path, compiled, find
from wakeful.watcher.reading.lines import plain_text
from wakeful.watcher.reading.readings import Missing, Reading, Unreadable
from wakeful.watcher.reading.spec import Rows, Spec
from wakeful.watcher.reading.values import keyed

_IGNORED = object()


def check_path(path: str) -> None:
    """Raises `Invalid` unless it is JSONPath that Wakeful runs."""
    compiled(as_path(path) or path)


def read_json(data: Any, spec: Spec) -> Reading:
    """What is ignored is removed from `data` itself."""
    select = spec.select or "$"
    if not select.startswith("$"):
        raise _not_a_path(select)
    selected = find(select, data)
    if not selected:
        raise Missing(f"{select!r} finds nothing in the JSON.")
    selection = selected[0] if compiled(select).singular_query() else selected
    # Where a path is tried, until it finds something.
    scopes = [[selection], selected, [data]]
    _remove([path for path in spec.ignore if path.startswith("$")], scopes)
    text = plain_text(data_lines(selection, ordered=spec.ordered), spec)
    return Reading("json", text, values=_values(scopes, spec.extract, ordered=spec.ordered))


def linked_data_values(scripts: list[str], extract: Mapping[str, str | Rows]) -> dict[str, str]:
    """The values in a page's JSON-LD. `$` is the array of the blocks that parse, or else each block."""
    blocks = []
    for script in scripts:
        with suppress(Unreadable):
            blocks.append(parse(script))
    return _values([[blocks], blocks], extract, ordered=False)


def _remove(paths: list[str], scopes: list[list[Any]]) -> None:
    roots = {id(root): root for scope in scopes for root in scope}.values()
    nodes = [node for path in paths for root in roots for node in compiled(path).finditer(root)]
    arrays = {}
    for node in nodes:
        parent = node.parent.value if node.parent else None
        if isinstance(parent, dict):
            parent.pop(node.location[-1], None)
        elif isinstance(parent, list):
            # Marked first, since removing an item would move those after it.
            node.value = _IGNORED
            arrays[id(parent)] = parent
    for array in arrays.values():
        array[:] = [item for item in array if item is not _IGNORED]


def _values(scopes: list[list[Any]], extract: Mapping[str, str | Rows], *, ordered: bool) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, wanted in extract.items():
        if isinstance(wanted, Rows):
            values |= keyed(name, _rows(scopes, wanted, ordered=ordered), wanted)
        elif text := _value(_first_found(wanted, scopes), ordered=ordered):
            values[name] = text
    return values


def _rows(scopes: list[list[Any]], rows: Rows, *, ordered: bool) -> list[dict[str, str | None]]:
    found = [match for match in _first_found(rows.each, scopes) if match is not None]
    if not found:
        raise Missing(f"{rows.each!r} finds nothing in the JSON.")
    items = [item for match in found for item in (match if isinstance(match, list) else [match])]
    paths = {name: _path(selector) for name, selector in rows.fields.items()}
    return [
        {name: _value(find(path, item), ordered=ordered) for name, path in paths.items()} for item in items
    ]


def _first_found(selector: str, scopes: list[list[Any]]) -> list[Any]:
    path = _path(selector)
    for scope in scopes:
        if found := [match for root in scope for match in find(path, root)]:
            return found
    return []


def _value(matches: list[Any], *, ordered: bool) -> str | None:
    return " ".join((as_text(matches, ordered=ordered) or "").split()) or None


def _path(selector: str) -> str:
    if path := as_path(selector):
        with suppress(Invalid):
            compiled(path)
            return path
    raise _not_a_path(selector)


def _not_a_path(selector: str) -> Missing:
    return Missing(f"{selector!r} finds nothing, because the address gives JSON. Use a path like $.plans.")
