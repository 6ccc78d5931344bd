"""The keys of values, such as `plans[Lite].price`, and which values differ between two readings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import zip_longest

from wakeful.fetch.prices import read_price
from wakeful.prose import clipped
from wakeful.triggers.keys import parse_key
from wakeful.watcher.reading.lines import tidy
from wakeful.watcher.reading.noise import gist
from wakeful.watcher.reading.readings import Missing, Sides, Unreadable
from wakeful.watcher.reading.spec import Rows

MOST_ROWS = 20_000
_LONGEST_KEY = 200
_REPEAT = re.compile(r"(.*) #\d+")
_MONEY = re.compile(r"price|cost|amount", re.IGNORECASE)
_PASSING = re.compile(r"sale|old|was|list|regular|discount|offer|promo|deal|saving", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\d[\d.,' ]*")

_Row = dict[str, tuple[str, str]]
"""By field, its whole key and its value."""
_Groups = dict[tuple[str, str], list[_Row]]


def keyed(name: str, rows: list[dict[str, str | None]], rows_spec: Rows) -> dict[str, str]:
    """The rows' values by key. The second row called Lite is `plans[Lite #2]`.

    Raises `Missing` if there are no rows, or none has what a row is watched for.
    """
    check_row_count(name, len(rows))
    key_field = rows_spec.key_field
    fields = rows_spec.value_fields
    filled = [{field: text for field, value in row.items() if (text := tidy(value or ""))} for row in rows]
    _check_filled(name, filled, rows_spec, fields)
    namesakes = defaultdict(list)
    for row in filled:
        namesakes[clipped(row.get(key_field, ""), _LONGEST_KEY)].append(
            [row.get(field, "") for field in fields]
        )
    values: dict[str, str] = {}
    for key, group in namesakes.items():
        # In the order of their values, so that trading places changes nothing.
        for label, cells in zip(_labels(key, namesakes), sorted(filter(any, group)), strict=False):
            values |= {
                f"{name}[{label}].{field}": cell for field, cell in zip(fields, cells, strict=True) if cell
            }
    return values


def check_row_count(name: str, count: int) -> None:
    if count > MOST_ROWS:
        raise Unreadable(f"`{name}` has {count:,} rows, and the limit is {MOST_ROWS:,}. Narrow its `each`.")


def _check_filled(name: str, rows: list[dict[str, str]], rows_spec: Rows, fields: list[str]) -> None:
    if not rows:
        raise Missing(f"`{rows_spec.each}`, the `each` of `{name}`, finds nothing.")
    found = {field for row in rows for field in row}
    # A badge or a sale price may well be on no row today.
    needed = fields if found.isdisjoint(fields) else [field for field in fields if _MONEY.fullmatch(field)]
    for field in (rows_spec.key_field, *needed):
        if field not in found:
            raise Missing(
                f"`{rows_spec.fields[field]}`, the `{field}` of `{name}`, finds nothing in any row."
            )


def _labels(key: str, taken: Mapping[str, object]) -> Iterator[str]:
    yield key
    yield from (label for number in range(2, 2 * MOST_ROWS) if (label := f"{key} #{number}") not in taken)


def changed_values(before: dict[str, str], after: dict[str, str]) -> dict[str, Sides]:
    """Those that differ by more than noise, in the value or in the row's key.

    Raises `Missing` if a field that held a price in every row is now in none.
    """
    if before == after:
        return {}
    old, new = _groups(before), _groups(after)
    _check_prices_remain(old, new)
    changed: dict[str, Sides] = {}
    for group in new | old:
        for was, now in _pair_up(old.get(group, []), new.get(group, [])):
            for field in now | was:
                old_key, old_value = was.get(field, ("", None))
                key, value = now.get(field, (old_key, None))
                if _meaning(field, old_value) != _meaning(field, value):
                    changed[_free(key, changed)] = Sides(old_value, value)
    return changed


def _check_prices_remain(old: _Groups, new: _Groups) -> None:
    remaining = {(name, field) for (name, _), rows in new.items() for row in rows for field in row}
    for name in {name for name, _ in remaining}:
        rows = [row for (group, _), namesakes in old.items() if group == name for row in namesakes]
        for field in rows[0] if len(rows) > 1 else ():
            if (name, field) in remaining or _PASSING.search(field) or not all(field in row for row in rows):
                continue
            if any((price := read_price(row[field][1])) and price.currency for row in rows):
                raise Missing(f"The `{field}` of `{name}` finds nothing in any row, and every row had one.")


def is_standing_price(name: str, value: str) -> bool:
    """Whether it is a price that a page always has, unlike a sale price."""
    price = read_price(value)
    return price is not None and bool(price.currency or _MONEY.search(name)) and not _PASSING.search(name)


def _free(key: str, taken: Mapping[str, object]) -> str:
    """A row that left may have had the number that one of its namesakes has now."""
    while key in taken:
        head, _, field = key.rpartition("].")
        key = f"{head} (removed)].{field}"
    return key


def _groups(values: dict[str, str]) -> _Groups:
    """The rows that share a name and, but for noise, a key. The single values make up one nameless row."""
    rows: dict[tuple[str, str], _Row] = defaultdict(dict)
    for key, value in values.items():
        name, label, field = parse_key(key)
        rows[name, label][field] = key, value
    groups = defaultdict(list)
    for (name, label), row in rows.items():
        repeat = _REPEAT.fullmatch(label)
        groups[name, gist(repeat[1] if repeat and (name, repeat[1]) in rows else label)].append(row)
    return groups


def _pair_up(old: list[_Row], new: list[_Row]) -> Iterator[tuple[_Row, _Row]]:
    """Namesakes that are the same on both sides cancel out, and the rest are taken in order."""
    if old == new:
        return iter(())
    waiting = defaultdict(list)
    for row in old:
        waiting[_content(row)].append(row)
    arrived = []
    for row in new:
        if twins := waiting.get(_content(row)):
            twins.pop()
        else:
            arrived.append(row)
    nothing: _Row = {}
    return zip_longest([row for rows in waiting.values() for row in rows], arrived, fillvalue=nothing)


def _content(row: _Row) -> frozenset[object]:
    return frozenset((field, _meaning(field, value)) for field, (_, value) in row.items())


def _meaning(field: str, value: str | None) -> str | Decimal | None:
    if value is None:
        return None
    # Only its name tells that a bare 1.10 is a price, and so 1.1, and not a version.
    if _MONEY.search(field) and _BARE_NUMBER.fullmatch(value) and (price := read_price(value)):
        return price.amount
    return gist(value)
