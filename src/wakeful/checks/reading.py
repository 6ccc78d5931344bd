"""Has every check read a page, once. After a publish, the notes of an unchanged page come off the shelf."""

import logging
import sys
from collections.abc import Callable, Mapping
from typing import Any

from wakeful.checks.blocks import Block
from wakeful.checks.links import Link, links_in
from wakeful.checks.notes import Notes
from wakeful.checks.pages import Anchors, Page, anchors_of
from wakeful.checks.profiles import Profile, profile_of, short_digest
from wakeful.checks.shelf import Shelf
from wakeful.checks.verdicts import Examiner

_HEADERS_READ = ("content-type", "content-language", "x-robots-tag", "link")

log = logging.getLogger(__name__)


class Reading:
    def __init__(self, examiners: Mapping[str, Examiner[Any]], shelf: Shelf, trusts_shelf: bool) -> None:
        self.notes = {name: Notes() for name in examiners}
        self.profiles: dict[str, Profile] = {}
        self.digests: dict[str, str] = {}
        self.faults: dict[str, list[str]] = {}
        """By check, the pages on which it met a fault of its own."""
        self._shelf = shelf
        self._trusts_shelf = trusts_shelf
        # A template's links and anchors are the same on every page, and are held once.
        self._links: dict[Link, Link] = {}
        self._anchors: dict[Anchors, Anchors] = {}
        self._readers: dict[str, Callable[[Page], Any]] = {
            "anchors": anchors_of,
            "links": lambda page: links_in(page.tree, page.base),
            **{name: examiner.read for name, examiner in examiners.items() if examiner.read},
        }
        if any(examiner.needs_index for examiner in examiners.values()):
            self._readers |= {"profile": profile_of, "text": lambda page: list(map(tuple, page.blocks))}

    def read(self, page: Page) -> tuple[Anchors, list[Link]]:
        url = sys.intern(page.url)
        digest = self.digests[url] = _digest(page)
        shelved = self._shelf.names(url, digest) if self._trusts_shelf else ()
        parts = self._read_afresh(page, [name for name in self._readers if name not in shelved])
        self._shelf.put(url, digest, {n: parts[n] for n in parts if self._shelf.lasts or n == "text"})
        parts |= {n: self._shelf.take(url, n) for n in self._readers if n in shelved and n != "text"}
        for name in self.notes.keys() & parts.keys():
            self.notes[name].add(url, parts[name])
        if "profile" in parts:
            self.profiles[url] = parts["profile"]
        return self._shared_anchors(parts["anchors"]), [self._shared_link(link) for link in parts["links"]]

    def blocks_of(self, url: str) -> list[Block]:
        return list(map(Block._make, self._shelf.take(url, "text") or ()))

    def _shared_link(self, link: Link) -> Link:
        if (known := self._links.get(link)) is None:
            known = Link(sys.intern(link.url), *link[1:])
            self._links[known] = known
        return known

    def _shared_anchors(self, anchors: Anchors) -> Anchors:
        return self._anchors.setdefault(anchors, anchors)

    def _read_afresh(self, page: Page, names: list[str]) -> dict[str, Any]:
        parts = {}
        for name in names:
            try:
                parts[name] = self._readers[name](page)
            except Exception:
                if name not in self.notes:
                    raise
                if name not in self.faults:
                    log.exception("The check %s met a fault in Wakeful on %s.", name, page.url)
                self.faults.setdefault(name, []).append(page.url)
        return parts


def _digest(page: Page) -> str:
    headers = [pair for pair in page.response.headers.items() if pair[0].lower() in _HEADERS_READ]
    return short_digest(page.response.body + repr(headers).encode(errors="replace"))
