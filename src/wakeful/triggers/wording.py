"""How names and values from events and rules appear in sentences."""

import json
import re
from collections.abc import Collection, Mapping

from wakeful.prose import clipped, listed, nearest

MEDIA = {"image/*": "image", "video/*": "video", "audio/*": "audio file", "application/pdf": "PDF"}
"""What people call a file, by its type."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*")
_WORD_BREAK = re.compile(r"[_-]|(?<=[a-z0-9])(?=[A-Z])")
_VOWEL_SOUND = re.compile(
    r"(?!u[knst][aeiour]|ur[aeiou]|eu|one\b)[aeiou]|hour|hon[eo]|(?-i:[FHLMNRSX][A-Z])", re.I
)
_MOST_LISTED = 20


def one_line(text: str, length: int = 80) -> str:
    """Someone else's text, made safe to print, store and put in a sentence."""
    return clipped(" ".join(_UNPRINTABLE.sub(" ", text[: length * 4]).split()), length)


def quoted(value: object, length: int = 80) -> str:
    """Any JSON value in a few words. Text is in quotes, so that `"5"` and `5` can be told apart."""
    if isinstance(value, str):
        return f"“{clipped(_UNPRINTABLE.sub(_escape, value[: length + 1]), length)}”"
    if isinstance(value, int) and value.bit_length() > 256:
        return "a very large number"
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    return "an object" if isinstance(value, Mapping) else "a list"


def verbatim(value: str | float) -> str:
    """As `quoted`, but whole, and with nothing in it that could hide or end the quotation."""
    if not isinstance(value, str):
        return json.dumps(value)
    shown = (one if one.isprintable() and one != "\\" else ascii(one)[1:-1] for one in value)
    return "“" + "".join(shown).replace("”", "\\”") + "”"


def _escape(character: re.Match[str]) -> str:
    return character[0].encode("unicode_escape").decode()


def suggestion(name: object, known: Collection[str]) -> str:
    """A sentence that offers the names nearest to a wrong one, or else the known ones."""
    if isinstance(name, str) and (close := nearest(one_line(name), known)):
        return f"Did you mean {listed(close, 'or')}?"
    names = list(known)
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED:] = [f"one of {len(names) - _MOST_LISTED:,} more"]
    return f"Use {listed(names, 'or')}."


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.fullmatch(name) is not None


def spoken(name: str) -> str:
    """`blogPost` and `blog_post` as `blog post`. Anything but an identifier stays as it is."""
    if not is_identifier(name):
        return one_line(name, 500)
    return " ".join(word if word.isupper() else word.lower() for word in _WORD_BREAK.split(name))


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun.lstrip('“')) else 'a'} {noun}"


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
