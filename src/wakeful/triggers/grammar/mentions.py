"""The tokens for watches and their values."""

from collections.abc import Iterator, Sequence
from itertools import islice, product, takewhile

from wakeful.triggers.grammar.parser import Found, Part
from wakeful.triggers.grammar.sites import WatchNames
from wakeful.triggers.grammar.words import Word

_LONGEST_TERM = 7
_CHANGES = ("changes", "changed", "updates", "updated", "edits", "edited", "revises")
_NEVER_FIRST = (",", "'s", "a", "an", "the", "any", "its", "their", "our", "my", "when", "of")
_NEVER_INSIDE = ("or", "when", "is", "are", "was", "has", "gets", "goes", "changes", "fails", "drops")


def watch_tokens(
    words: Sequence[Word], mended: Sequence[Sequence[str]], names: WatchNames
) -> Iterator[Found]:
    """Those that start at the first word. `mended` holds what each word may be a slip for."""
    if not names or words[0].key in (",", "'s"):
        return
    for length in range(1, len(words) + 1):
        run = list(zip(words[:length], mended, strict=False))
        if words[length - 1].key not in (",", "'s"):
            if _is_a_sign(words[length - 1]):
                break
            yield from _mentions("WATCH", length, run, names)
        for at in range(1, length - 2):
            if words[at].key in _CHANGES and words[at + 1].key in ("its", "their"):
                yield from _mentions("CHANGES_ITS", length, run[:at] + run[at + 2 :], names)
    if words[0].key not in _NEVER_FIRST and not words[0].key.startswith("/"):
        term = list(takewhile(_may_be_in_a_term, words[:_LONGEST_TERM]))
        texts = tuple(f'"{word.text}"' if word.is_quoted else word.text for word in term)
        yield from (("TERM", length, texts[:length], 0) for length in range(1, len(term) + 1))


def _is_a_sign(word: Word) -> bool:
    """Names are compared without their signs, so one would be passed over."""
    return not any(map(str.isalnum, word.text))


def _may_be_in_a_term(word: Word) -> bool:
    return word.text not in _NEVER_INSIDE and (word.is_quoted or not _is_a_sign(word))


def _mentions(
    token: str, length: int, run: Sequence[tuple[Word, Sequence[str]]], names: WatchNames
) -> Iterator[Found]:
    choices = [[word.text, *others] for word, others in run if word.key not in (",", "'s")]
    for texts in islice(product(*choices), 4):
        if found := names.find(texts, is_quoted=run[0][0].is_quoted):
            items = (" ".join(texts), Part("pages", found.pages), Part("site", found.site))
            yield token, length, (Part("mention", items),), found.doubt
            return
