"""A diff as a person reviews it."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^\t\n -~]")
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})
# Letters and marks that are drawn as nothing: fillers, joiners and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_HEADER = re.compile(r"^diff --git .*\n(?:(?!@@|Binary files |diff --git ).*\n)*", re.M)


def visible(text: str) -> str:
    """Characters that are not drawn, or that reorder a line, are spelled out."""
    return _UNUSUAL.sub(lambda found: _spelled(found[0]), text)


def _spelled(char: str) -> str:
    is_unseen = unicodedata.category(char) in _UNSEEN_CATEGORIES or _BLANK.match(char)
    return f"⟨U+{ord(char):04X}⟩" if is_unseen else char


def readable(patch: bytes) -> str:
    return visible(patch.replace(b"\r\n", b"\n").decode(errors="backslashreplace"))


def hunks_by_file(diff: str) -> list[str]:
    """Without git's headers, in the order of the files."""
    return [hunks.removesuffix("\n") for hunks in _HEADER.split(diff)[1:]]


def signed_lines(diff: str, sign: str) -> list[str]:
    """Those that were added, for `+`, or removed, for `-`."""
    return [line[1:] for hunks in hunks_by_file(diff) for line in hunks.split("\n") if line.startswith(sign)]
