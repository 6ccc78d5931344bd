"""A change word by word, for a person to look at."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from wakeful.prose import clipped
from wakeful.watcher.reading.alignment import gaps
from wakeful.watcher.reading.comparison import word_share
from wakeful.watcher.reading.edits import Edit, edits
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.spec import Spec

_MOST_ROWS = 500
_LONGEST_PIECE = 2000
_LONGEST_SAME = 400
_MOST_PIECES = 200
_LOOK_AHEAD = 3
_ALIKE = 0.4
_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+|\s")


class Piece(NamedTuple):
    kind: Literal["same", "added", "removed"]
    text: str


Row = list[Piece]


class WordDiff(NamedTuple):
    hunks: list[list[Row]]
    left_out: int
    """How many changed lines come after the last row."""


def word_diff(before: Reading, after: Reading, spec: Spec) -> WordDiff:
    """The same changes as `Change.diff` has. A line that was edited is one row."""
    found = edits(before.text, after.text, ordered=spec.ordered)
    hunks: list[list[Row]] = []
    room, left_out = _MOST_ROWS, sum(len(edit.removed) + len(edit.added) for edit in found)
    for edit in found:
        if not room:
            break
        if edit.apart or not hunks:
            hunks.append([])
        for row, changed_lines in islice(_rows(edit), room):
            hunks[-1].append(row)
            room, left_out = room - 1, left_out - changed_lines
    return WordDiff(hunks, left_out)


def _rows(edit: Edit) -> Iterator[tuple[Row, int]]:
    """Each with the number of changed lines that it shows."""
    yield from (([_same(line)], 0) for line in edit.lead)
    done = 0
    for index, line in enumerate(edit.removed):
        ahead = range(done, min(done + _LOOK_AHEAD, len(edit.added)))
        successor = next((at for at in ahead if word_share(line, edit.added[at]) >= _ALIKE), None)
        if successor is not None:
            yield from (([_changed("added", new)], 1) for new in edit.added[done:successor])
            yield _edited(line, edit.added[successor]), 2
            done = successor + 1
            continue
        yield [_changed("removed", line)], 1
        # Keep the sides level, so that the new text of a long rewrite is seen too.
        if len(edit.added) - done >= len(edit.removed) - index > _LOOK_AHEAD:
            yield [_changed("added", edit.added[done])], 1
            done += 1
    yield from (([_changed("added", line)], 1) for line in edit.added[done:])
    yield from (([_same(line)], 0) for line in edit.trail)


def _edited(before: str, after: str) -> Row:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    row: Row = []
    done = 0
    for gap in gaps(old, new):
        same, removed, added = (
            "".join(part) for part in (new[done : gap.after.start], old[gap.before], new[gap.after])
        )
        if same == " " and row:
            # Neighbouring words read better as one change.
            (_, earlier_removed), (_, earlier_added) = row[-2:]
            row[-2:] = (
                _changed("removed", f"{earlier_removed} {removed}"),
                _changed("added", f"{earlier_added} {added}"),
            )
        else:
            row += [_same(same), _changed("removed", removed), _changed("added", added)]
        done = gap.after.stop
    pieces = [piece for piece in (*row, _same("".join(new[done:]))) if piece.text]
    return pieces if len(pieces) <= _MOST_PIECES else [*pieces[:_MOST_PIECES], Piece("same", " …")]


def _same(text: str) -> Piece:
    half = _LONGEST_SAME // 2
    return Piece("same", text if len(text) <= _LONGEST_SAME else f"{text[:half]} … {text[-half:]}")


def _changed(kind: Literal["added", "removed"], text: str) -> Piece:
    return Piece(kind, clipped(text, _LONGEST_PIECE))
