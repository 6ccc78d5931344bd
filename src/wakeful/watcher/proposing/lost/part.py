"""Finds the part of a redesigned page that has a snapshot's text, and what was ignored in it."""

import re
from collections.abc import Sequence
from heapq import nlargest
from itertools import accumulate, islice

from wakeful.watcher.proposing.lost.likeness import numbers_alike, text_likeness
from wakeful.watcher.proposing.structure.elements import Element, around, squashed
from wakeful.watcher.proposing.structure.hooks import hook_words, lasting_hooks, words_in
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import lasting_selector, selector_for
from wakeful.watcher.reading.readings import Reading

_SHORTLIST = 12
_MOST_LINES = 200
_WORD = re.compile(r"\w+")


def likeliest_parts(page: Outline, baseline: Reading) -> list[Element]:
    """Best first, and none inside another."""
    old = _WORD.findall(numbers_alike(baseline.text.lower()))
    known = set(old)
    words = [_WORD.findall(numbers_alike(piece.lower())) for piece in page.pieces]
    totals = [0, *accumulate(map(len, words))]
    hits = [0, *accumulate(sum(word in known for word in piece) for piece in words)]

    def estimate(one: Element) -> float:
        shared = min(hits[one.end_piece] - hits[one.first_piece], len(old))
        return shared / (totals[one.end_piece] - totals[one.first_piece] + len(old) + 1)

    innermost = (
        one for one in page.elements if one.size and all(child.size < one.size for child in one.children)
    )
    shortlist = nlargest(_SHORTLIST, innermost, key=estimate)
    parts: list[Element] = []
    for part in sorted(shortlist, key=lambda one: -text_likeness(baseline.text, one.text)):
        if not any(part.holds(other) or other.holds(part) for other in parts):
            parts.append(part)
    return list(dict.fromkeys(_with_its_like(page, part, baseline) for part in parts[:3]))


def _with_its_like(page: Outline, part: Element, baseline: Reading) -> Element:
    """When cards gain text, one alone reads more like the baseline than all of them do."""
    own = page.squashed[part.start : part.end]
    lost = [line for line in baseline.lines[:_MOST_LINES] if squashed(line) not in own]
    holders = {outer for line in lost for one in page.saying(line)[:_SHORTLIST] for outer in one.lineage()}
    for card in islice(part.lineage(), 3):
        siblings = (one for one in holders if one.parent is card.parent and one is not card)
        if card.parent and any(
            (one.tag, one.classes[:1]) == (card.tag, card.classes[:1]) for one in siblings
        ):
            return card.parent
    return part


def part_around(elements: Sequence[Element], baseline: Reading) -> Element:
    """Of the elements that hold all of these, the one that reads most like the baseline."""
    inner = around(elements)
    by_size = {
        one.size: one
        for one in reversed([*inner.lineage()])
        if one.size <= inner.size + 2 * len(baseline.text)
    }
    return max(
        islice(reversed(by_size.values()), _SHORTLIST), key=lambda one: text_likeness(baseline.text, one.text)
    )


def part_selector(page: Outline, part: Element) -> tuple[Element, str] | None:
    """For the part, or for a wrapper of it that adds no text and has a better name."""
    for one in islice((one for one in part.lineage() if one.size == part.size), 8):
        if selector := lasting_selector(page, one):
            return one, selector
    selector = selector_for(page, [part]) if part.parent else "body"
    return (part, selector) if selector else None


def renamed_ignore(page: Outline, former: str, part: Element, baseline: Reading) -> str | None:
    """An ignored element is in no snapshot, so it is known by a like name and by text that is not there."""
    words, watched = words_in(former), squashed(baseline.text)
    named = (one for one in page.inside(part) if one.size and hook_words(one) & words)
    for hook in islice((hook for one in named for hook in lasting_hooks(one) if words_in(hook) & words), 10):
        found = page.find(hook, part)[:20]
        is_minor = 2 * sum(one.size for one in found) < part.size
        if is_minor and all(squashed(one.text)[:40] not in watched for one in found):
            return hook
    return None
