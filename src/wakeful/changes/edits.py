"""An edit gives a file's new bytes from its old ones. None stands for no file."""

from collections.abc import Callable

from wakeful.errors import Invalid
from wakeful.prose import clipped, nearest

Edit = Callable[[bytes | None], bytes | None]

_BOM = "\ufeff"


def deleted(content: bytes | None) -> None:
    if content is None:
        raise Invalid("There is no such file to delete. Find its path with read_source.")


def created(new: str, content: bytes | None) -> bytes:
    # A model that forgets `old` must not put a sentence in the place of a page.
    if content:
        raise Invalid("This file exists. Call this again with `old`: the exact text that `new` replaces.")
    return _encoded(new)


def replaced(old: str, new: str, content: bytes | None) -> bytes:
    """Every byte outside the old text stays as it is."""
    if content is None:
        raise Invalid(
            "There is no such file. Find its path with read_source, or leave `old` out to create it."
        )
    if b"\0" in content:
        raise Invalid("This file is not UTF-8 text, so it cannot be edited.")
    text = content.decode(errors="surrogateescape")
    if not (old + new).isascii() and text != content.decode(errors="replace"):
        raise Invalid("This file is not UTF-8, so `old` and `new` may hold only ASCII characters.")
    old, new = (one.removeprefix(_BOM).replace("\r\n", "\n") for one in (old, new))
    flat = text.replace("\r\n", "\n")
    at = _only_place(old, flat)
    start, end = (_offset(text, flat, place) for place in (at, at + len(old)))
    line_end = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    before, after = (part.encode(errors="surrogateescape") for part in (text[:start], text[end:]))
    return before + _encoded(new.replace("\n", line_end)) + after


def _only_place(old: str, text: str) -> int:
    at = text.find(old)
    if at < 0:
        near = nearest(old.strip().partition("\n")[0], (line[:500] for line in text.split("\n")), limit=1)
        hint = f" The nearest line is: {clipped(near[0], 300)}" if near else ""
        raise Invalid(f"`old` is not in the file. Read it with read_source, and copy the text exactly.{hint}")
    if text.find(old, at + 1) >= 0:
        raise Invalid("`old` is in the file more than once. Add the words around it, to `old` and to `new`.")
    return at


def _offset(text: str, flat: str, place: int) -> int:
    """Where a place in `flat` is in `text`, which may have a carriage return before each line feed."""
    column = place - flat.rfind("\n", 0, place) - 1
    return len(text) - len(text.split("\n", flat.count("\n", 0, place))[-1]) + column


def _encoded(new: str) -> bytes:
    # git would take the file for binary, and the diff would show nothing of it.
    if "\0" in new:
        raise Invalid("`new` holds a NUL character. Remove it.")
    return new.encode(errors="replace")
