"""Text as a reading keeps it: tidy, storable, and without what the spec ignores."""

import re
import unicodedata
from collections.abc import Iterable

from wakeful.fetch.text import BREAK, CELL, STRUCTURE, split_lines, without_marks
from wakeful.watcher.reading.patterns import erase
from wakeful.watcher.reading.spec import Spec

_INVISIBLE = re.compile(
    "[\x00\x06-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufe0e\ufe0f\ufeff]"
)
# Normalising sorts each run of combining marks, which is quadratic in a long one.
_PIECE = re.compile(r".{1,1000}\W{0,30}")


def plain_text(lines: Iterable[str], spec: Spec) -> str:
    """The `text` of a reading that has no structure but its lines."""
    return marked_text(BREAK.join(map(without_marks, lines)), spec)


def plain_value(text: str, spec: Spec) -> str:
    """A value on one line, without what the spec ignores."""
    return plain_text([text], spec)


def tidy(text: str) -> str:
    """One line with single spaces, in one Unicode form, that a database can store."""
    return "".join(_tidy_lines(without_marks(text)))


def marked_text(marked: str, spec: Spec) -> str:
    """The `text` of a reading, from text with the marks of `fetch.text`."""
    lines = _tidy_lines(marked)
    if lines and spec.patterns:
        lines = _without(spec.patterns, lines)
    return "" if STRUCTURE.issuperset(lines) else "\n".join(lines)


def _tidy_lines(marked: str) -> list[str]:
    lines = split_lines(_INVISIBLE.sub("", marked))
    return lines if marked.isascii() else [line if line.isascii() else _composed(line) for line in lines]


def _composed(line: str) -> str:
    pieces = [line] if len(line) <= 1000 else _PIECE.findall(line)
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


def _without(patterns: list[str], lines: list[str]) -> list[str]:
    spaced = [" ".join(line.replace(CELL, " ").split()) if CELL in line else line for line in lines]
    text = "\n".join(spaced)
    for pattern in patterns:
        text = erase(pattern, text)
    kept = (
        line if left == whole or line in STRUCTURE else " ".join(left.split())
        for line, whole, left in zip(lines, spaced, text.split("\n"), strict=True)
    )
    return [line for line in kept if line]
