"""Pages with the same text, or nearly: sketches name the likely pairs, and the texts themselves decide."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from zlib import crc32

LEAST_LIKENESS = 0.8
"""The share of runs of three words that near duplicates have in common."""

_LEAST_WORDS = 30
_SKETCHED_CHARACTERS = 6000
_LONGEST_USUAL_WORD = 15
_BINS = 32
_BAND = 3
# A sketch's guess is off by about 0.07.
_LEAST_GUESS = 0.6
# These two keep the work linear when thousands of pages are somewhat alike.
_RIVALS_IN_A_BUCKET = 3
_READINGS_OF_A_PAGE = 3


def sketch_of(text: str) -> bytes:
    """One-permutation MinHash: a byte of the least hash in each bin, 0 for none. Empty for a short text."""
    shingles = _shingles(text[:_SKETCHED_CHARACTERS])
    if len(shingles) < _LEAST_WORDS:
        return b""
    least = [0] * _BINS
    empty = _BINS
    for shingle in sorted(shingles):
        if not least[place := shingle % _BINS]:
            least[place] = shingle // _BINS % 255 + 1
            if not (empty := empty - 1):
                break
    return bytes(least)


def near_duplicates(sketches: Mapping[str, bytes], text_of: Callable[[str], str]) -> dict[str, str]:
    """For each page that is nearly the same as an earlier one, the first page of its cluster."""
    shingles_of = lru_cache(maxsize=32)(lambda url: _shingles(text_of(url)))
    readings: Counter[str] = Counter()
    unlike: set[tuple[str, str]] = set()

    def are_alike(url: str, rival: str) -> bool:
        if readings[url] == _READINGS_OF_A_PAGE or (url, rival) in unlike:
            return False
        if _guess(sketches[url], sketches[rival]) < _LEAST_GUESS:
            return False
        readings[url] += 1
        one, other = shingles_of(url), shingles_of(rival)
        if len(one & other) >= LEAST_LIKENESS * len(one | other):
            return True
        unlike.add((url, rival))
        return False

    follows: dict[str, str] = {}
    for start in range(0, _BINS - _BAND + 1, _BAND):
        buckets: dict[bytes, list[str]] = {}
        for url, sketch in sketches.items():
            if url not in follows and any(band := sketch[start : start + _BAND]):
                rivals = buckets.setdefault(band, [])
                if alike := next((rival for rival in rivals if are_alike(url, rival)), None):
                    follows[url] = alike
                else:
                    rivals[:] = [*rivals, url][-_RIVALS_IN_A_BUCKET:]
    firsts: dict[str, str] = {}
    for url in filter(follows.__contains__, sketches):
        firsts[url] = firsts.get(follows[url], follows[url])
    return firsts


def _shingles(text: str) -> set[int]:
    words = text.encode(errors="replace").lower().split()
    # Chinese, Japanese and Thai put no spaces between words.
    if not text.isascii() and len(words) * _LONGEST_USUAL_WORD < len(text):
        words = [character.encode(errors="replace") for character in text]
    return set(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))


def _guess(one: bytes, other: bytes) -> float:
    agreeing = [ours == theirs for ours, theirs in zip(one, other, strict=True) if ours or theirs]
    return sum(agreeing) / len(agreeing)
