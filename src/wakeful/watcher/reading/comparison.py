"""Whether two readings differ, and how."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from wakeful.prose import clipped, counted
from wakeful.watcher.reading.edits import Edit, edits
from wakeful.watcher.reading.readings import Change, Reading
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.reading.values import changed_values
from wakeful.watcher.reading.vanishing import check_really_gone, nothing_found

_LONGEST_DIFF = 20_000
_LONGEST_LINE = 2000
_LONGEST_CONTEXT = 200
_INTACT_FROM = 0.5
_WITH_ENTRIES = ("feed", "sitemap")
# Chinese, Japanese and Thai have no spaces, so each character counts.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def compare(before: Reading, after: Reading, spec: Spec) -> Change | None:
    """`None` if they differ only by noise. Raises `Missing` if a redesign took a price or every value."""
    if before.form in _WITH_ENTRIES and after.form in _WITH_ENTRIES:
        from wakeful.watcher.reading.documents.entries import compare_entries

        return compare_entries(before, after)
    if before.values and not after.values and resemblance(before, after) < _INTACT_FROM:
        raise nothing_found(spec)
    check_really_gone(before, after, spec)
    found = edits(before.text, after.text, ordered=spec.ordered)
    values = changed_values(before.values, after.values)
    if not found and before.form != after.form:
        found = [Edit([f"(read as {before.form})"], [f"(read as {after.form})"], [], [], apart=False)]
    if not found and not values:
        return None
    return Change(
        values=values,
        added=sum(len(edit.added) for edit in found),
        removed=sum(len(edit.removed) for edit in found),
        diff=_diff(found),
    )


def resemblance(before: Reading, after: Reading) -> float:
    """The share of their words that two readings have in common, from 0 to 1."""
    return word_share(before.text, after.text)


def word_share(before: str, after: str) -> float:
    old, new = (Counter(_WORD.findall(text.lower())) for text in (before, after))
    total = old.total() + new.total()
    return 2 * (old & new).total() / total if total else 1.0


def _diff(found: list[Edit]) -> str:
    lines: list[str] = []
    room, left = _LONGEST_DIFF, sum(len(edit.removed) + len(edit.added) for edit in found)
    for line in (line for index, edit in enumerate(found) for line in _diff_lines(edit, first=not index)):
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
        left -= not line.startswith(" ")
    if left:
        lines.append(f"  … and {counted(left, 'more changed line')}")
    return "\n".join(lines)


def _diff_lines(edit: Edit, *, first: bool) -> Iterator[str]:
    if edit.apart and not first:
        yield "  …"
    yield from (f"  {clipped(line, _LONGEST_CONTEXT)}" for line in edit.lead)
    # A rewritten page would otherwise fill the diff with its old text alone.
    share = _LONGEST_DIFF // 2 if edit.added else _LONGEST_DIFF
    yield from _within(share, _marked("- ", edit.removed, edit.added))
    yield from _marked("+ ", edit.added, edit.removed)
    yield from (f"  {clipped(line, _LONGEST_CONTEXT)}" for line in edit.trail)


def _marked(mark: str, lines: list[str], others: list[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        if len(line) > _LONGEST_LINE and index < len(others):
            # A long line is shown from a little before its first difference.
            same = next(
                (at for at, (a, b) in enumerate(zip(line, others[index], strict=False)) if a != b), None
            )
            start = (min(len(line), len(others[index])) if same is None else same) - _LONGEST_CONTEXT
            line = f"…{line[start:]}" if start > 0 else line
        yield mark + clipped(line, _LONGEST_LINE)


def _within(room: int, lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            return
        yield line
