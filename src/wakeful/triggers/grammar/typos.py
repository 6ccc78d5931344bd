"""Mending a slip of the finger, without turning one real word into another."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from wakeful.triggers.grammar.lexicon import DESCRIPTIONS, FUNCTION_WORDS, MISSPELLINGS, NEVER_SLIPS

_VOWELS = "aeiou"
_NEIGHBOURS = {frozenset(keys) for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm") for keys in pairwise(row)}
_REAL_WORDS = FUNCTION_WORDS | DESCRIPTIONS | NEVER_SLIPS


def corrections(typed: str, *vocabularies: Sequence[str]) -> list[str]:
    """Every word that may have been meant.

    Once one is likely, all that are as near are given, so that `upublished` has two readings and no rule.
    """
    from rapidfuzz import distance, process

    if typed in MISSPELLINGS:
        return [MISSPELLINGS[typed]]
    if typed in _REAL_WORDS or len(typed) < 4 or not typed.isalpha():
        return []
    near = [
        word
        for known in vocabularies
        for word, _, _ in process.extract(
            typed, known, scorer=distance.OSA.distance, score_cutoff=1, limit=None
        )
    ]
    return near if typed not in near and any(_is_slip(typed, word) for word in near) else []


def _is_slip(typed: str, word: str) -> bool:
    """Whether the one edit is of a sort that seldom makes another word, as `store` is for `story`."""
    at = next(index for index, (one, other) in enumerate(zip_longest(typed, word)) if one != other)
    if len(typed) < len(word):
        is_risky = at == len(typed) or (at == 1 and word[1] not in _VOWELS)  # plan(t), b(r)and.
        return at > 0 and len(word) >= (7 if is_risky else 5)
    if len(typed) > len(word):
        beside = typed[max(at - 1, 0) : at] + typed[at + 1 : at + 2]
        stray = typed[at] in _VOWELS or any(frozenset((typed[at], key)) in _NEIGHBOURS for key in beside)
        return typed[at] in beside or (0 < at < len(word) and len(word) >= (6 if stray else 8))
    if sorted(typed) == sorted(word):
        return at > 0 or len(word) >= 6
    keys = frozenset((typed[at], word[at]))
    close = keys in _NEIGHBOURS or keys <= set(_VOWELS)
    return 0 < at < len(word) - 1 and len(word) >= (6 if close else 9)
