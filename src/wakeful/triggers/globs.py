"""The patterns of `matches`: `*` and `?` stay within a path segment, `**` crosses, the rest is literal."""

import re
from functools import lru_cache
from typing import Any

import re2

# `**/` at the start of a segment also stands for no folder at all, as in git: `**/*.md` matches `README.md`.
_TOKEN = re.compile(r"(?P<folders>(?<![^/])\*{2,}/)|(?P<anything>\*{2,})|(?P<segment>\*)|(?P<one>\?)|.", re.S)
_WILDCARDS = {"folders": "(?:.*/)?", "anything": ".*", "segment": "[^/]*", "one": "[^/]"}


@lru_cache(maxsize=2048)
def _compiled(pattern: str) -> Any:
    # RE2 never backtracks, so the time is linear in the text whatever the pattern.
    parts = (
        _WILDCARDS[token.lastgroup] if token.lastgroup else f"\\x{{{ord(token[0]):x}}}"
        for token in _TOKEN.finditer(pattern)
    )
    options = re2.Options()
    options.dot_nl = True
    options.log_errors = False
    return re2.compile("".join(parts).encode(), options)


def glob_matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).fullmatch(text.encode(errors="replace")) is not None
