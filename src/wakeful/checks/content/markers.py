"""The part of an address that names a language: `/fr/a`, `/a.fr.html`, `/a-fr` or `/a?lang=fr`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wakeful.fetch.urls import origin_of, path_of

_CODE = r"(?P<code>[a-z]{2,3}(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|419))?)"
_STYLES = {
    "folder": re.compile(rf"/{_CODE}(?=[/?]|$)", re.IGNORECASE),
    "query": re.compile(rf"[?&](?:lang|language|locale|lng|hl|l)={_CODE}(?=&|$)", re.IGNORECASE),
    "suffix": re.compile(rf"(?=([._-]{_CODE})(?:\.[a-z]{{2,5}})?/?(?:\?|$))", re.IGNORECASE),
}
_ENDING = re.compile(r"(?:\.[a-z]{2,5}|/)?(?=\?|$)", re.IGNORECASE)
_INDEX = re.compile(r"(?:/index(?:\.[a-z]{3,4})?|/)(?=\?|$)")


class Marker(NamedTuple):
    style: str
    locale: str
    before: str
    written: str
    """With what sets it off, such as `/fr` or `?lang=fr`."""
    after: str

    @property
    def bare(self) -> str:
        """The address without it."""
        if self.written.startswith("?") and self.after:
            return f"{self.before}?{self.after[1:]}"
        return self.before + self.after

    def put_into(self, bare: str) -> str:
        """Another address, marked in the same way."""
        if self.style == "query":
            return f"{bare}{'&' if '?' in bare else '?'}{self.written[1:]}"
        if self.style == "folder":
            head = self.before if bare.startswith(f"{self.before}/") else origin_of(bare)
            return head + self.written + bare.removeprefix(head)
        origin, path = origin_of(bare), path_of(bare)
        if path == "/":
            return f"{bare}index{self.written}{self.after}"
        ending = _ENDING.search(path)
        place = ending.start() if ending and self.after else len(path)
        return origin + path[:place] + self.written + path[place:]


def markers_in(url: str) -> Iterator[Marker]:
    """All that look like one. `/it/` may as well be a department, so the caller must judge."""
    start = len(origin_of(url))
    for style, pattern in _STYLES.items():
        for found in pattern.finditer(url, start):
            begin, end = found.span(1 if style == "suffix" else 0)
            locale = found["code"].lower().replace("_", "-")
            yield Marker(style, locale, url[:begin], url[begin:end], url[end:])


def plain(url: str) -> str:
    """The same for `/a`, `/a/` and `/a/index.html`."""
    return _INDEX.sub("", url)
