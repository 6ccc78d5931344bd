"""How pages write a watch's health, its interval and its values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wakeful.prose import counted
from wakeful.triggers.keys import parse_key
from wakeful.watcher.results import Result


class Wording(NamedTuple):
    health: str
    sentence: str
    is_good: bool = False


RESULTS: Mapping[Result, Wording] = {
    "baseline": Wording("Healthy", "The page was read. Later checks are compared with this.", is_good=True),
    "unchanged": Wording("Healthy", "Nothing has changed.", is_good=True),
    "content": Wording("Healthy", "The text has changed.", is_good=True),
    "values": Wording("Healthy", "Values have changed.", is_good=True),
    "missing": Wording("Part not found", "The watched part was not on the page."),
    "blocked": Wording("Blocked", "The site turned Wakeful away."),
    "gone": Wording("Page gone", "The page is gone."),
    "moved": Wording("Redirected", "The address leads to a different page."),
    "error": Wording("Cannot be read", "The page could not be read."),
    "disallowed": Wording("Not allowed", "The site's robots.txt forbids this page, so it is not fetched."),
}
_UNITS = (("week", 7 * 24 * 60), ("day", 24 * 60), ("hour", 60), ("minute", 1))


def interval(minutes: int) -> str:
    """`Every day`, `Every 6 hours`."""
    unit, size = next((unit, size) for unit, size in _UNITS if minutes % size == 0)
    return f"Every {unit if minutes == size else counted(minutes // size, unit)}"


def bare_address(url: str) -> str:
    return url.partition("://")[2].removesuffix("/")


@dataclass
class Table:
    """Values that stand alone make a table with no name and one nameless row."""

    name: str
    fields: dict[str, None] = field(default_factory=dict)
    rows: dict[str, dict[str, str]] = field(default_factory=dict)


def tables_of(values: Mapping[str, str]) -> list[Table]:
    tables: dict[str, Table] = {}
    for key, value in values.items():
        name, row, column = parse_key(key)
        table = tables.setdefault(name, Table(name))
        table.fields[column] = None
        table.rows.setdefault(row, {})[column] = value
    return list(tables.values())
