"""Edits of a Markdown file's front matter, which a stray colon is enough to break."""

import json
import re
from typing import Any

from wakeful.changes import edits
from wakeful.changes.edits import Edit
from wakeful.errors import Invalid
from wakeful.sources.git.documents import has_front_matter, read_document, text_of
from wakeful.sources.git.values import Unreadable

_MARKDOWN = (".md", ".mdx", ".markdown")
_HEAD = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??\1[ \t]*$", re.DOTALL | re.MULTILINE)
_USE_OLD = "Call this again with `old` and `new`, and without `field`."


def with_field(name: str, value: str, content: bytes | None) -> bytes:
    """Sets one text field of YAML or TOML front matter. No other line changes."""
    if content is None:
        raise Invalid("There is no such file. Find its path with read_source.")
    if not re.fullmatch(r"[\w-]+", name):
        raise Invalid("`field` is one name, such as description.")
    before = fields_of(content)
    head = _HEAD.match(_flat(content))
    if head is None or before is None:
        raise Invalid(f"This file has no front matter in YAML or TOML. {_USE_OLD}")
    value, is_toml = " ".join(value.split()), head[1] == "+++"
    line = f"{name}{' =' if is_toml else ':'} {json.dumps(value, ensure_ascii=False)}\n"
    lines = head[2] or ""
    # What follows a TOML table's heading belongs to that table.
    table = re.search(r"^\[", lines, re.MULTILINE) if is_toml else None
    own, rest = (lines[: table.start()], lines[table.start() :]) if table else (lines, "")
    own, count = re.subn(rf"^{name} *[:=].*\n(?:[ \t]+\S.*\n)*", lambda _: line, own, flags=re.MULTILINE)
    opening = head[0].partition(head[1])[0] + head[1]
    after = edits.replaced(head[0], f"{opening}\n{own}{'' if count else line}{rest}{head[1]}", content)
    now = fields_of(after)
    if now is None or now.keys() - {name} != before.keys() - {name} or name not in now:
        raise Invalid(f"The front matter of this file is too unusual for `field`. {_USE_OLD}")
    return after


def with_body(text: str, content: bytes) -> bytes:
    """The same front matter, over another text."""
    whole = _flat(content)
    head = _HEAD.match(whole)
    if head is None and has_front_matter(whole):
        raise Invalid("Only front matter in YAML or TOML can be kept. Use propose_change.")
    return edits.replaced(whole, f"{head[0]}\n{text}\n" if head else f"{text}\n", content)


def kept_readable(path: str, edit: Edit) -> Edit:
    """An edit that would fail the site's build is refused."""

    def checked(before: bytes | None) -> bytes | None:
        after = edit(before)
        if after is None or (before is not None and fields_of(before) is None):
            return after
        try:
            text = text_of(after)
            read_document(text)
        except Unreadable as fault:
            raise Invalid(f"This would break the file: {fault}. To set one field, use `field`.") from None
        if before and has_front_matter(text_of(before)) and not has_front_matter(text):
            raise Invalid("This would remove the file's front matter. Keep its first lines.")
        return after

    return checked if path.lower().endswith(_MARKDOWN) else edit


def _flat(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def fields_of(content: bytes) -> dict[str, Any] | None:
    try:
        return read_document(text_of(content))
    except Unreadable:
        return None
