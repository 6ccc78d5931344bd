"""A file's text, and a Markdown file's front matter."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import Any

from w3lib.encoding import read_bom

from wakeful.sources.git.values import Unreadable, read_fields

MOST_BYTES = 1_000_000

_OPENING = re.compile(
    r"\s*(?:(?P<fence>---|\+\+\+)[ \t]*(?P<form>yaml|yml|toml|json)?[ \t]*\n|(?=\{\s*[\"}]))"
)
_CLOSING = {"---": re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M), "+++": re.compile(r"^\+\+\+[ \t]*$", re.M)}


def text_of(data: bytes | None) -> str:
    """The same however it was saved. None stands for a file that is too large to be read."""
    if data is None:
        raise Unreadable(f"it is larger than {MOST_BYTES // 10**6} MB")
    encoding, mark = read_bom(data)
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise Unreadable("it is not saved as UTF-8") from None
    if "\0" in text:
        raise Unreadable("it is not saved as UTF-8")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def has_front_matter(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_document(text: str) -> dict[str, Any]:
    """Its front matter's fields, and its text as `body`."""
    opening = _OPENING.match(text)
    if opening is None:
        return {"body": text.strip()}
    start, fence = opening.end(), opening["fence"]
    if fence is None:
        form, end = "json", len(text)
        # What is wrong with it is said below.
        with suppress(ValueError, RecursionError):
            end = json.JSONDecoder().raw_decode(text, start)[1]
        rest = end
    elif closing := _CLOSING[fence].search(text, start):
        form, (end, rest) = opening["form"] or ("toml" if fence == "+++" else "yaml"), closing.span()
    else:
        raise Unreadable(f"its front matter has no closing {fence}")
    fields = read_fields(text[start:end], form, first_line=text.count("\n", 0, start) + 1)
    return fields | {"body": text[rest:].strip()}
