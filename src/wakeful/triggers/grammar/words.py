"""Splitting a sentence into words, and the spellings under which a name is looked up."""

import re
import unicodedata
from typing import NamedTuple

_PIECE = re.compile(
    r"""
      ["“”„«`](?P<quote>[^"“”«»`]{1,200})["“”»`]
    | (?<!\w)'(?P<single>(?:[^']|(?<=\w)'(?=\w)){1,200})'(?!\w)
    | (?P<pause>[,;()\u2013\u2014]|(?<!\S)--?(?!\S)|[.:!?]+(?![^\s)]))
    | [<>!=]=|[<>=]
    | (?:[^\s,;()"“”`<>=.:!?\u2013\u2014]|(?<=\d),(?=\d)|[.:!?]++(?=[^\s,;()=]))++
    | \S
    """,
    re.X,
)
_PLAIN = re.compile(r"[^\W_]+(?:[-_'][^\W_]+)*")
_NOT_A_LETTER = re.compile(r"'s\b|[\W_]")
_APOSTROPHES = str.maketrans("\u2018\u2019", "''")
_SHORTHAND = tuple(
    (re.compile(short, re.I), full)
    for short, full in {
        r"(.+)'s|(.+s)'": r"\1\2 's",
        r"can'?t|cannot": "can not",
        r"won'?t": "will not",
        r"(is|are|was|were|does|do|did|has|have|could)n'?t": r"\1 not",
        r"(\w+)'ve": r"\1 have",
        r"(i|we)'d": r"\1 would",
        r"(\w+)'re": r"\1 are",
        r"non-(\w+)": r"non \1",
        r"and/or": "or",
        r"&": "and",
        r"w/": "with",
        r"([a-z]{3,}ed)/([a-z]{3,}ed)": r"\1 or \2",
        r"([a-z]{3,}ed)/([a-z]{3,}ed)/([a-z]{3,}ed)": r"\1 or \2 or \3",
        r"(\d+)x": r"\1 times",
        r"(\d+)x?/day": r"\1 times per day",
        r"(runs|times|once|twice)/day": r"\1 per day",
        r"(\W?\d[\d,.]*k?)\+": r"\1 or more",
        r"(\W?\d[\d,.]*)/(mo|month)": r"\1 per month",
    }.items()
)
_IRREGULAR = {"person": "people", "child": "children", "quiz": "quizzes", "shelf": "shelves"}
_NEVER_PLURAL = ("ss", "us", "is", "news", "series")
_ENDS_IN_IE = ("movies", "cookies", "smoothies", "selfies", "freebies", "pies", "ties", "hoodies")


class Word(NamedTuple):
    text: str
    """As it was typed, without its quotes."""
    key: str
    """What the forms call it. Empty in quotes, where no word is the grammar's own."""
    is_plain: bool = False
    """Letters and digits, perhaps hyphenated: not a path, an address or a sign."""

    @property
    def is_quoted(self) -> bool:
        return not self.key


_PAUSE = Word(",", ",")


def split_words(text: str) -> list[Word]:
    """All punctuation between words becomes one comma, and that at the end is dropped."""
    words: list[Word] = []
    for piece in _PIECE.finditer(unicodedata.normalize("NFC", text).translate(_APOSTROPHES)):
        if quote := piece["quote"] or piece["single"]:
            words.append(Word(quote, ""))
        elif not piece["pause"]:
            words += map(_word, _in_full(piece[0]).split())
        elif words and words[-1] != _PAUSE:
            words.append(_PAUSE)
    return words[:-1] if words[-1:] == [_PAUSE] else words


def _in_full(piece: str) -> str:
    for short, full in _SHORTHAND:
        if found := short.fullmatch(piece):
            return found.expand(full)
    return piece


def _word(text: str) -> Word:
    return Word(text, squashed(text), True) if _PLAIN.fullmatch(text) else Word(text, text.lower())


def squashed(name: str) -> str:
    """One spelling for `blogPost`, `blog_post` and `Blog post`."""
    return _NOT_A_LETTER.sub("", name.translate(_APOSTROPHES).casefold().replace("&", "and"))


def plural(noun: str) -> str:
    for one, many in _IRREGULAR.items():
        if noun.endswith(one):
            return noun.removesuffix(one) + many
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")


def singular(noun: str) -> str:
    for one, many in _IRREGULAR.items():
        if noun.endswith(many):
            return noun.removesuffix(many) + one
    if not noun.endswith("s") or noun.endswith(_NEVER_PLURAL):
        return noun
    if noun.endswith("ies") and noun not in _ENDS_IN_IE:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "ches", "shes")) else noun[:-1]
