"""The `re:/…/` patterns of `ignore`. RE2 runs them, so none can take long."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

import re2

from wakeful.errors import Invalid

PREFIX = "re:"
_OPENING = "re:/"
_FLAGS = "gimsu"
"""All but `i` change nothing: a pattern always applies everywhere, to one line at a time, in Unicode."""
_TOKEN = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.|\[:\^?\w+:\]|\[\^?\]?|.", re.DOTALL)
_WORD = r"\pL\pM\pN_"
_IN_A_CLASS = {r"\d": r"\p{Nd}", r"\D": r"\P{Nd}", r"\w": _WORD}
_OUTSIDE = {**_IN_A_CLASS, r"\w": f"[{_WORD}]", r"\W": f"[^{_WORD}]"}


def check_pattern(text: str) -> None:
    _compiled(text)


def erase(pattern: str, text: str) -> str:
    """`text` without the matches. None reaches past the end of a line."""
    left: bytes = _compiled(pattern).sub(b"", text.encode())
    return left.decode(errors="ignore")


@lru_cache(maxsize=256)
def _compiled(text: str) -> Any:
    source, slash, flags = text.removeprefix(_OPENING).rpartition("/")
    if not text.startswith(_OPENING):
        raise _fault("it needs a slash", len(PREFIX))
    if not slash:
        raise _fault("it needs a closing slash", len(text))
    if unknown := flags.lstrip(_FLAGS):
        raise _fault(f"{unknown[0]!r} is not a flag", len(text) - len(unknown))
    options = re2.Options()
    options.log_errors, options.never_nl, options.case_sensitive = False, True, "i" not in flags
    try:
        # First as it was written, so that a fault is told in the writer's own terms.
        re2.compile(source.encode(), options)
        pattern = re2.compile(f"(?m){_for_all_scripts(source)}".encode(), options)
    except re2.error as error:
        reason, _, part = error.args[0].decode(errors="replace").partition(": ")
        raise _fault(reason, len(_OPENING) + _place(source, reason, part)) from None
    if pattern.search(b""):
        raise _fault("it matches even where there is no text", len(_OPENING))
    return pattern


def _fault(reason: str, index: int) -> Invalid:
    return Invalid(
        f"This pattern cannot be used: {reason}, at position {index + 1}. "
        r"Write it like re:/\d+ visitors/i. RE2 has no look-arounds or back-references."
    )


def _place(source: str, reason: str, part: str) -> int:
    """RE2 quotes the faulty part, except for brackets, where it quotes the whole pattern."""
    if reason not in ("missing )", "unexpected )"):
        return max(source.find(part), 0)
    opened = []
    for index, token, in_class in _tokens(source):
        if token == "(" and not in_class:
            opened.append(index)
        elif token == ")" and not in_class:
            if not opened:
                return index
            opened.pop()
    return opened[-1] if opened else 0


def _tokens(source: str) -> list[tuple[int, str, bool]]:
    """Each with its index, and whether it is inside square brackets."""
    tokens, in_class = [], False
    for token in _TOKEN.finditer(source):
        opens = not in_class and token[0].startswith("[")
        in_class = opens or (in_class and token[0] not in ("]", "[]"))
        tokens.append((token.start(), token[0], in_class))
    return tokens


def _for_all_scripts(source: str) -> str:
    r"""RE2's `\d`, `\w` and `\b` know only ASCII. Its `\s` will do, since all spaces are plain by now."""
    source = unicodedata.normalize("NFC", source).replace("\xa0", " ")
    return "".join(
        ""
        if token == r"\b" and not source[max(index - 1, 0) : index + 3].isascii()
        else (_IN_A_CLASS if in_class else _OUTSIDE).get(token, token)
        for index, token, in_class in _tokens(source)
    )
