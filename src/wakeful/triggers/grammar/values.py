"""Which of a watch's values some words call: "Lite price", "the Pro plan", "prices", "headline"."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wakeful.triggers.grammar.names import words_of
from wakeful.triggers.grammar.words import singular, squashed
from wakeful.triggers.inventory import Watched
from wakeful.triggers.keys import ANY, Key, parse_key

_PLANS = frozenset(("plan", "tier", "package", "subscription"))
_ANY_GOODS = frozenset(("item", "offer", "row", "card"))
_GOODS = _PLANS | _ANY_GOODS | {"product"}


class Term(NamedTuple):
    """One way to share the words out. Any part may be empty."""

    row: str
    """As it was typed."""
    noun: str
    """What the rows are: `plan`."""
    field: str


def terms_of(words: Sequence[str]) -> list[Term]:
    """Those with the longest field come first, since "sale price" is no price of a row "Sale"."""
    if len(words) == 1 and (key := parse_key(words[0])).group:
        return [Term(key.row, stem(key.group), stem(key.field))]
    terms = []
    for stop in range(len(words) + 1):
        field = stem("".join(words[stop:]))
        for start in range(max(stop - 2, 0), stop + 1):
            terms.append(Term(" ".join(words[:start]), stem("".join(words[start:stop])), field))
        if stop > 1:  # "Plan Lite".
            terms.append(Term(" ".join(words[1:stop]), stem(words[0]), field))
    return terms


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    spelling = singular(squashed(name))
    return "price" if spelling == "cost" else spelling


@lru_cache(maxsize=4096)
def last_word(field: str) -> str:
    return stem("".join(words_of(field)[-1:]))


@lru_cache(maxsize=1024)
def _shapes(keys: tuple[str, ...]) -> list[Key]:
    return list(dict.fromkeys(parse_key(key).in_row(ANY) for key in keys))


def shapes_for(term: Term, watched: Watched) -> list[Key]:
    """The keys that the term's noun and field fit, in any row. With no field, whole rows."""
    shapes = _shapes(watched.fields or watched.keys)
    if term.row or term.noun:
        shapes = [one for one in shapes if one.group and _is_noun_for(term, stem(one.group))]
    if not term.field:
        return list(dict.fromkeys(one._replace(field=ANY if one.field else "") for one in shapes))
    exact = [one for one in shapes if stem(one.field) == term.field]
    # A monthly price is a price, but "the Lite price" is the one that is called just that.
    alike = [one for one in shapes if one in exact or last_word(one.field) == term.field]
    return (term.row and exact) or alike


def _is_noun_for(term: Term, group: str) -> bool:
    if term.noun in ("", group) or (term.row and term.noun in _GOODS):
        return True
    return {term.noun, group} <= _PLANS or (term.noun in _GOODS and group in _ANY_GOODS)


@lru_cache(maxsize=1024)
def _fitting(terms: tuple[Term, ...], fields: tuple[str, ...]) -> list[tuple[Term, list[Key]]]:
    """Kept, since thousands of watches may share their fields. Terms with no row come first."""
    watched = Watched("", "", (), fields)
    ordered = sorted(terms, key=lambda term: bool(term.row))
    return [(term, shapes) for term in ordered if (shapes := shapes_for(term, watched))]


def seen_keys(terms: tuple[Term, ...], watched: Watched) -> list[Key]:
    """Those of the first term that calls any."""
    for term, shapes in _fitting(terms, watched.fields or watched.keys):
        if not term.row:
            return shapes
        pairs = [
            (shape, one.row)
            for one in _rows(term.row, watched)
            for shape in shapes
            if shape.group == one.group
        ]
        if pairs:
            return [key for shape, row in pairs for key in keys_in_row(shape, row, watched)]
    return []


def keys_in_row(shape: Key, row: str, watched: Watched) -> list[Key]:
    """A pattern cannot escape `*` or `?`, so the fields of a row that has one are listed."""
    if shape.field != ANY or not {"*", "?"} & set(row):
        return [shape.in_row(row)]
    return [one.in_row(row) for one in _shapes(watched.fields or watched.keys) if one.group == shape.group]


def _rows(typed: str, watched: Watched) -> list[Key]:
    # A quick look for one of the words spares reading the keys of thousands of watches.
    word = max(typed.casefold().split() or [""], key=len)
    if word not in "".join(watched.keys).casefold():
        return []
    keys = (parse_key(key)._replace(field="") for key in watched.keys if word in key.casefold())
    rows = [key for key in dict.fromkeys(keys) if _row_spelling(typed) in _row_spellings(key.row)]
    return [key for key in rows if key.row.casefold() == typed.casefold()] or rows


def _row_spellings(row: str) -> Iterator[str]:
    yield _row_spelling(row)
    start, _, last = row.rpartition(" ")
    if start and stem(last) in _GOODS:  # The page says "Lite plan".
        yield _row_spelling(start)


@lru_cache(maxsize=4096)
def _row_spelling(row: str) -> str:
    """`Pro+` is not `Pro`, and `2.5` is not `25`."""
    return squashed(row.replace("+", "plus").replace("#", "sharp").replace(".", "dot")) or row
