"""Other people's text, with nothing in it that a terminal would obey."""

import re

# Control characters but tab and line feed, the marks that reorder a line, and halves of surrogate pairs.
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """As one line."""
    return "".join(char if char.isprintable() else "\ufffd" for char in " ".join(text.split()))


def printable_lines(text: str) -> str:
    return _OBEYED.sub("\ufffd", text.replace("\r", ""))
