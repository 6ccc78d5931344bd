"""What differs between two fetches made moments apart is noise, and is ignored as narrowly as can be."""

import re
from collections.abc import Iterator
from itertools import islice

from wakeful.errors import Invalid
from wakeful.fetch.responses import Response
from wakeful.watcher.proposing.counters import counter_patterns
from wakeful.watcher.proposing.proposals import revised, tried
from wakeful.watcher.proposing.structure.amounts import has_price, is_price
from wakeful.watcher.proposing.structure.data_outline import data_of, leaves
from wakeful.watcher.proposing.structure.elements import Element, squashed
from wakeful.watcher.proposing.structure.hooks import hook_words
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import selector_for
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.edits import edits
from wakeful.watcher.reading.patterns import erase
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.spec import Spec

_MOST_LINES = 100
_MOST_IGNORES = 10
_BESIDE_DIGITS = 20
_MONEY = re.compile(r"price|cost|amount|fee|total", re.IGNORECASE)
_ROTATING = frozenset(
    {"quote", "blockquote", "testimonial", "carousel", "slider", "rotator", "advert", "sponsor"}
)


def learn_noise(first: Response, second: Response, spec: Spec) -> Spec:
    """`spec` with more to ignore. No price, no extracted value and at most half of the text is lost by it."""
    before, after = tried(first, spec), tried(second, spec)
    if (
        not before
        or not after
        or before.form != after.form
        or before.seen
        or not compare(before, after, spec)
    ):
        return spec
    if before.form == "json":
        entries = list(_restless_paths(first, second))
    else:
        entries, left = _patterns(before, after, spec)
        if before.form == "html" and any(left):
            entries += _restless_elements([Outline(first, spec), Outline(second, spec)], left)
    entries = [entry for entry in dict.fromkeys(entries) if entry not in spec.ignore][:_MOST_IGNORES]

    def harmless(more: list[str]) -> Spec | None:
        try:
            quieter = revised(spec, ignore=[*spec.ignore, *more])
        except Invalid:
            return None
        kept = _is_kept(before, tried(first, quieter)) and _is_kept(after, tried(second, quieter))
        return quieter if kept else None

    if not entries:
        return spec
    if learned := harmless(entries):
        return learned
    sound = [entry for entry in entries if harmless([entry])]
    return (harmless(sound) if sound else None) or spec


def _is_kept(full: Reading, rest: Reading | None) -> bool:
    return rest is not None and rest.values == full.values and 2 * len(rest.text) >= len(full.text)


def _patterns(before: Reading, after: Reading, spec: Spec) -> tuple[list[str], list[list[str]]]:
    """Those for lines in which only numbers differ, and each side's lines that they do not explain."""
    found = edits(before.text, after.text, ordered=spec.ordered)
    if sum(len(edit.removed) + len(edit.added) for edit in found) > _MOST_LINES:
        return [], [[], []]
    steady = "\n".join(set(before.lines) & set(after.lines))
    patterns: list[str] = []
    left: list[list[str]] = [[], []]
    for edit in found:
        explained: set[str] = set()
        for pair in zip(edit.removed, edit.added, strict=False):
            options = (one for one in counter_patterns(*pair) if _is_narrow(one, pair, steady))
            if own := next(options, None):
                patterns += own
                explained.update(pair)
        for side, lines in zip(left, (edit.removed, edit.added), strict=True):
            side += [line for line in lines if line not in explained and not has_price(line)]
    return patterns, left


def _is_narrow(patterns: list[str], pair: tuple[str, str], steady: str) -> bool:
    rests = list(pair)
    for pattern in patterns:
        rests = [erase(pattern, rest) for rest in rests]
    return rests[0] == rests[1] and all(erase(one, steady) == steady for one in patterns)


def _restless_elements(pages: list[Outline], lines: list[list[str]]) -> Iterator[str]:
    sides = [_holders(page, own, others) for page, own, others in zip(pages, lines, lines[::-1], strict=True)]
    for page, elements in zip(pages, sides, strict=True):
        for element in islice((one for one in elements if not _is_priced(one)), _MOST_IGNORES):
            selector = selector_for(page, [element])
            # On the other fetch it must find the like of it, or nothing.
            if selector and all(
                _only(other.find(selector), wanted) for other, wanted in zip(pages, sides, strict=True)
            ):
                yield selector


def _only(found: list[Element], restless: list[Element]) -> bool:
    return all(not one.size or (one in restless and not _is_priced(one)) for one in found)


def _is_priced(element: Element) -> bool:
    """A price's digits are often in an element of their own, away from its sign."""
    near = [one for one in islice(element.lineage(), 3) if one.size <= element.size + _BESIDE_DIGITS]
    return has_price(element.text) or any(is_price(one.text) or "price" in hook_words(one) for one in near)


def _holders(page: Outline, lines: list[str], others: list[str]) -> list[Element]:
    """The outermost elements in which nothing but these lines, or a quote's trimmings, is said."""
    found = list(dict.fromkeys(filter(None, (_holder(page, line, others) for line in lines))))

    def is_restless(outer: Element) -> bool:
        changed = sum(one.size for one in found if outer.holds(one))
        rotates = outer.tag == "figure" or bool(hook_words(outer) & _ROTATING)
        return changed >= outer.size or (rotates and 2 * changed >= outer.size)

    widened = [[one, *filter(is_restless, islice(one.lineage(), 1, 4))][-1] for one in found]
    return [
        one
        for one in dict.fromkeys(widened)
        if not any(other is not one and other.holds(one) for other in widened)
    ]


def _holder(page: Outline, line: str, others: list[str]) -> Element | None:
    text = squashed(line)
    same = page.saying(line)
    start = same[0].start if len(same) == 1 else page.squashed.find(text)
    if start < 0 or (len(same) != 1 and page.squashed.count(text) > 1):
        return None
    whole = page.spanning(start, start + len(text))
    # In `Tip of the day: <em>…</em>`, only the tip rotates.
    for inner in page.inside(whole)[:20]:
        head, tail = page.squashed[start : inner.start], page.squashed[inner.end : start + len(text)]
        if (
            inner.size
            and (head or tail)
            and any(squashed(one).startswith(head) and squashed(one).endswith(tail) for one in others)
        ):
            return inner
    return whole if whole.size <= 2 * len(text) else None


def _restless_paths(first: Response, second: Response) -> Iterator[str]:
    old, new = (dict(leaves(data_of(response))) for response in (first, second))
    for path in old:
        if path in new and old[path] != new[path] and not _MONEY.search(path) and not has_price(old[path]):
            yield re.sub(r"\[\d+\]", "[*]", path)
