"""Reads JSON, and a page's JSON-LD, with JSONPath in place of CSS."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from jsonpath_rfc9535 import JSONPathNode

from wakeful.errors import Invalid
from wakeful.watcher.reading.documents.json_data import parse
from wakeful.watcher.reading.documents.json_lines import as_text, marked_lines
from wakeful.watcher.reading.documents.json_paths import as_path, compiled, find
from wakeful.watcher.reading.lines import marked_text, plain_value, tidy
from wakeful.watcher.reading.readings import Missing, Reading, Unreadable
from wakeful.watcher.reading.selectors import is_path
from wakeful.watcher.reading.spec import Rows, Spec
from wakeful.watcher.reading.values import check_row_count, keyed

_Scopes = list[list[Any]]
"""A path is tried on all the values of one scope, and then of the next, until it finds something."""

_IGNORED = object()


def check_path(path: str) -> None:
    """Raises `Invalid` unless it is JSONPath that Wakeful runs."""
    compiled(path)


def read_json(data: Any, spec: Spec) -> Reading:
    """What is ignored is removed from `data` itself."""
    select = spec.select or "$"
    if not is_path(select):
        raise _not_a_path(select)
    nodes = compiled(select).find(data)
    if not nodes:
        raise Missing(f"`{select}` finds nothing in the JSON.")
    selected = _without([path for path in spec.ignore if is_path(path)], nodes, data)
    selection = selected[0] if selected and compiled(select).singular_query() else selected

    def text_of(matches: list[Any]) -> str:
        return plain_value(as_text(matches, ordered=spec.ordered) or "", spec)

    values = _values([[selection], selected, [data]], spec.extract, text_of)
    return Reading("json", marked_text(marked_lines(selection, ordered=spec.ordered), spec), values=values)


def linked_data_values(
    scripts: list[str], extract: Mapping[str, str | Rows], clean: Callable[[str], str] = tidy
) -> dict[str, str]:
    """The values in a page's JSON-LD. `$` is the array of the blocks that parse, or else each block."""
    blocks = []
    for script in scripts:
        with suppress(Unreadable):
            blocks.append(parse(script))
    return _values([[blocks], blocks], extract, lambda matches: clean(as_text(matches, ordered=False) or ""))


def _without(paths: list[str], selected: list[JSONPathNode], data: Any) -> list[Any]:
    """The selected values, less what `paths` find from the root or inside one of them."""
    from_root = [node for path in paths for node in compiled(path).finditer(data)]
    parts: list[Any] = [node.value for node in selected if node.parent]
    inside = [node for path in paths for part in parts for node in compiled(path).finditer(part)]
    ignored = {node.location for node in from_root}
    kept = [node.value for node in selected if node.location not in ignored]
    _remove(from_root + inside)
    return kept


def _remove(nodes: list[JSONPathNode]) -> None:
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


def _values(
    scopes: _Scopes, extract: Mapping[str, str | Rows], text_of: Callable[[list[Any]], str]
) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, wanted in extract.items():
        if isinstance(wanted, Rows):
            found = _first_found(wanted.each, scopes)
            items = [item for match in found for item in (match if isinstance(match, list) else [match])]
            check_row_count(name, len(items))
            paths = {field: _path(selector) for field, selector in wanted.fields.items()}
            rows = [
                {field: text_of(find(path, item)) or None for field, path in paths.items()} for item in items
            ]
            values |= keyed(name, rows, wanted)
        elif text := text_of(_first_found(wanted, scopes)):
            values[name] = text
    return values


def _first_found(selector: str, scopes: _Scopes) -> list[Any]:
    path = _path(selector)
    for scope in scopes:
        if found := [match for root in scope for match in find(path, root)]:
            return found
    return []


def _path(selector: str) -> str:
    if path := as_path(selector):
        with suppress(Invalid):
            compiled(path)
            return path
    raise _not_a_path(selector)


def _not_a_path(selector: str) -> Missing:
    return Missing(f"`{selector}` finds nothing, because the address gives JSON. Use a path like $.plans.")
