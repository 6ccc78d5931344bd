"""The values that a spec's `extract` finds in an HTML page."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wakeful.fetch.text import break_lines
from wakeful.watcher.reading.lines import plain_value
from wakeful.watcher.reading.page import Page
from wakeful.watcher.reading.readings import Missing
from wakeful.watcher.reading.selectors import Target, is_css, is_path, target_of
from wakeful.watcher.reading.spec import Rows, Spec
from wakeful.watcher.reading.values import check_row_count, keyed

_SWITCHES = ("checked", "disabled", "hidden", "open", "selected")
"""These attributes say all by being there."""


class _Source(NamedTuple):
    node: LexborNode
    attribute: str | None


@dataclass(frozen=True)
class Sources:
    """Where the values are. They are found while the page is whole, and read once its noise is out."""

    singles: dict[str, _Source | None]
    rows: dict[str, list[dict[str, _Source | None]]]
    linked_data: list[str]


def find_sources(page: Page, selection: list[LexborNode], spec: Spec) -> Sources:
    singles, rows = {}, {}
    whole = [page.tree.root or page.body]
    for name, wanted in spec.extract.items():
        if _is_linked_data(wanted):
            continue
        if isinstance(wanted, str):
            target = target_of(wanted)
            if target.css and not is_css(target.css):
                raise Missing(f"`{wanted}` names a part of a JSON document, but this is an HTML page.")
            singles[name] = _first(page, selection, target) or _first(page, whole, target)
        else:
            # Without `select`, the main content is only a guess at where the rows are.
            found = _matches(page, selection, wanted.each) or (
                [] if spec.select else _matches(page, whole, wanted.each)
            )
            check_row_count(name, len(found))
            targets = {field: target_of(selector) for field, selector in wanted.fields.items()}
            rows[name] = [{field: _first(page, [row], at) for field, at in targets.items()} for row in found]
    scripts = [node.text() for node in page.tree.css("script[type*='ld+json' i]")]
    return Sources(singles, rows, scripts)


def read_values(sources: Sources, spec: Spec) -> dict[str, str]:
    """Raises `Missing` if the rows of a value are not found."""
    values: dict[str, str] = {}
    for name, wanted in spec.extract.items():
        if name in sources.singles and (value := _read(sources.singles[name], spec)):
            values[name] = value
        elif name in sources.rows and isinstance(wanted, Rows):
            rows = [{field: _read(at, spec) for field, at in row.items()} for row in sources.rows[name]]
            values |= keyed(name, rows, wanted)
    if linked := {name: wanted for name, wanted in spec.extract.items() if _is_linked_data(wanted)}:
        from wakeful.watcher.reading.documents.json import linked_data_values

        values |= linked_data_values(sources.linked_data, linked, partial(plain_value, spec=spec))
    return values


def _is_linked_data(wanted: str | Rows) -> bool:
    return is_path(wanted if isinstance(wanted, str) else wanted.each)


def _matches(page: Page, roots: list[LexborNode], css: str) -> list[LexborNode]:
    return list({node.mem_id: node for root in roots for node in root.css(css) if page.shows(node)}.values())


def _first(page: Page, roots: list[LexborNode], target: Target) -> _Source | None:
    for root in roots:
        nodes = root.css(target.css) if target.css else [root]
        if target.attribute:
            # An attribute is never seen, so that of a hidden element will do.
            nodes = [node for node in nodes if target.attribute in node.attrs]
            nodes.sort(key=lambda node: not page.shows(node))
        else:
            nodes = [node for node in nodes if page.shows(node)]
        if nodes:
            # A search finds its own root too, which is the last thing that was meant.
            inner = nodes[1] if len(nodes) > 1 and nodes[0].mem_id == root.mem_id else nodes[0]
            return _Source(inner, target.attribute)
    return None


def _read(source: _Source | None, spec: Spec) -> str | None:
    if source is None:
        return None
    node, attribute = source
    if attribute is None:
        break_lines(node)
        return plain_value(node.text(), spec)
    value = node.attrs.sget(attribute) or (attribute if attribute in _SWITCHES else "")
    return plain_value(value, spec)
