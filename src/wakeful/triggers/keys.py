"""The keys of a watch's values: `headline`, or `plans[Lite].price` for a field of a row."""

import re
from typing import NamedTuple

ANY = "**"
"""In a pattern, any row or any field. A single `*` would miss a row with a slash in its name."""

_OF_A_ROW = re.compile(r"([^\[]+)\[(.*)\](?:\.(.+))?", re.S)


class Key(NamedTuple):
    group: str
    """Empty, like the row, for a value that stands alone."""
    row: str
    field: str

    def __str__(self) -> str:
        if not self.group:
            return self.field
        return f"{self.group}[{self.row}]" + (f".{self.field}" if self.field else "")

    @property
    def is_pattern(self) -> bool:
        return self.row == ANY or self.field.startswith(ANY)

    @property
    def has_row(self) -> bool:
        return self.row not in ("", ANY)

    def in_row(self, row: str) -> "Key":
        return self._replace(row=row) if self.group else self


def parse_key(text: str) -> Key:
    found = _OF_A_ROW.fullmatch(text)
    return Key(found[1], found[2], found[3] or "") if found else Key("", "", text)
