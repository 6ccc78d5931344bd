"""Pages whose titles name one topic, and whose texts bear that out."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import combinations
from math import hypot
from typing import NamedTuple

from wakeful.checks.search.subjects import words_in_address
from wakeful.checks.search.words import stems

Topic = frozenset[str]

_KEY_WORDS = 4
_COMPARED = 8
_SAME_TITLE = 0.5
_SAME_TEXT = 0.5
_SAME_TEXT_FOR_ONE_WORD = 0.7
_LEAST_WORDS = 10


class _Text(NamedTuple):
    topic: Topic
    marks: Topic
    """The words of its title and its address."""
    words: Counter[str]


def overlapping(topics: Mapping[str, Topic], text_of: Callable[[str], str]) -> list[list[str]]:
    """Groups of pages. Each page is set against the first pages of a few groups, so the cost is linear."""
    uses = Counter(stem for topic in topics.values() for stem in topic)

    @lru_cache(maxsize=512)
    def read(url: str) -> _Text:
        return _Text(topics[url], topics[url].union(words_in_address(url)), Counter(stems(text_of(url))))

    firsts: dict[tuple[str, ...], list[str]] = {}
    groups: dict[str, list[str]] = {}
    for url, topic in topics.items():
        shared = sorted((stem for stem in topic if uses[stem] > 1), key=lambda stem: (uses[stem], stem))
        keys = [tuple(shared)] if len(topic) == len(shared) == 1 else [*combinations(shared[:_KEY_WORDS], 2)]
        near = dict.fromkeys(first for key in keys for first in firsts.get(key, ())[-_COMPARED:])
        for first in [one for one in near if likeness(topic, topics[one]) >= _SAME_TITLE][:_COMPARED]:
            if _texts_agree(read(url), read(first)):
                groups.setdefault(first, [first]).append(url)
                break
        else:
            for key in keys:
                firsts.setdefault(key, []).append(url)
    return list(groups.values())


def likeness(one: Topic, other: Topic) -> float:
    """0 for two parts, versions or pages of a list, which numbers tell apart."""
    numbers = [stem for stem in one ^ other if any(map(str.isdigit, stem))]
    is_dated = len(numbers) == 1 and len(numbers[0]) == 4 and numbers[0].startswith("20")
    return len(one & other) / len(one | other) if one and (is_dated or not numbers) else 0


def _texts_agree(one: _Text, other: _Text) -> bool:
    words, others = one.words, other.words
    if min(len(words), len(others)) < _LEAST_WORDS or _is_set_apart(one, other) or _is_set_apart(other, one):
        return False
    # Once is the heading, and twice is the text.
    if (
        len(one.topic) > 1
        and one.topic == other.topic
        and all(min(words[s], others[s]) > 1 for s in one.topic)
    ):
        return True
    product = sum(words[stem] * others[stem] for stem in words.keys() & others.keys())
    cosine = product / hypot(*words.values()) / hypot(*others.values())
    return cosine >= (_SAME_TEXT if len(one.topic) > 1 else _SAME_TEXT_FOR_ONE_WORD)


def _is_set_apart(one: _Text, other: _Text) -> bool:
    """Red shoes and blue shoes are two topics, if only the first page dwells on red."""
    return any(one.words[stem] >= 2 * other.words[stem] + 2 for stem in one.marks - other.marks)
