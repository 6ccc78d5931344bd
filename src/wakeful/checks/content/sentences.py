"""Quoting a page's sentences, and counting its words."""

import re

from wakeful.checks.blocks import CODE

_REACH = 90
_END = re.compile(r"[.!?](?= )|[\u3002\uff01\uff1f\n]")
_DENSE = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")


def sentence_at(text: str, start: int, end: int) -> str:
    """The sentence around a span of `text`, cut to a length that can be quoted."""
    left, right = max(start - _REACH, 0), end + _REACH
    begins = max(
        (found.end() for found in _END.finditer(text, left, start + 1) if found.end() <= start), default=0
    )
    stop = _END.search(text, end, right)
    head = "…" if left and not begins else ""
    tail = "…" if not stop and right < len(text) else ""
    return head + text[begins or left : stop.end() if stop else right].strip().replace(CODE, "…") + tail


def word_count(text: str) -> int:
    """In a script with no spaces, two characters count as a word."""
    rest, dense = (text, 0) if text.isascii() else _DENSE.subn(" ", text)
    return len(rest.split()) + dense // 2
