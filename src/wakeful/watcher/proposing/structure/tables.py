"""A table's rows, with fields named from its header."""

import re
from itertools import islice

from wakeful.watcher.proposing.structure.elements import Element
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import SAMPLE, field_for, position_of
from wakeful.watcher.reading.spec import Rows

_MOST_COLUMNS = 12


def table_rows(page: Outline, table: Element) -> tuple[Rows, list[Element]] | None:
    """`None` for a table that has no header or only lays out the page."""
    rows = [row for row in page.find("tr", table) if row.children]
    if len(rows) < 2 or len(page.find("table", table)) > 1 or not _is_header(rows[0]):
        return None
    header = [*rows[0].children]
    body = [row for row in rows[1:] if len(row.children) == len(header) and not _is_header(row)]
    if len(header) < 2 or not body:
        return None
    fields: dict[str, str] = {}
    for column, heading in enumerate(header[:_MOST_COLUMNS]):
        cells = {row: row.children[column] for row in body[:SAMPLE]}
        if any(cell.size for cell in cells.values()) and (selector := _column(page, cells)):
            name = field_name(_title(heading)) or (f"column{column + 1}" if fields else "name")
            fields[f"{name}{column + 1}" if name in fields else name] = selector
    if len(fields) < 2:
        return None
    each = "tbody tr" if rows[0].parent and rows[0].parent.tag == "thead" else "tr:has(td)"
    if rows[0] in page.find(each, table):
        each = "tr + tr"
    return Rows(each=each, fields=fields), body


def table_around(element: Element) -> Element | None:
    return next((one for one in element.lineage() if one.tag == "table"), None)


def field_name(text: str) -> str:
    """`Price per month` as `price_per_month`."""
    return "_".join(islice(re.findall(r"[^\W_]+", text.lower()), 4))[:40].strip("_")


def _title(heading: Element) -> str:
    """A plan's column is often headed by its name above its price, and only the name lasts."""
    parts = [child for child in heading.children if child.size]
    whole = sum(part.size for part in parts) == heading.size
    return _title(parts[0]) if parts and whole else re.split(r"[$€£¥]", heading.text)[0]


def _is_header(row: Element) -> bool:
    in_head = row.parent is not None and row.parent.tag == "thead"
    return in_head or all(cell.tag == "th" for cell in row.children if cell.size)


def _column(page: Outline, cells: dict[Element, Element]) -> str | None:
    first = next(iter(cells.values()))
    selector = field_for(page, cells)
    exact = selector and all(page.find(selector, row) == [cell] for row, cell in cells.items())
    return selector if exact else position_of(page, first)
