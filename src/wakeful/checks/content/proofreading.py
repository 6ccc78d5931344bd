"""The blocks of text that changed since the last run, for a model to proofread."""

from base64 import b64encode
from typing import Any
from zlib import crc32

from wakeful.checks.blocks import Block
from wakeful.checks.content.coverage import is_unseen
from wakeful.checks.findings import Excerpt
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped
from wakeful.shapes import Shape

_PAGES = 5
_LONGEST = 4000
_LEAST_BLOCK = 12
_MARK = 4


class Memory(Shape):
    pages: dict[str, tuple[str, str]] = {}
    """By path: the digest of the text, and a few characters for each block."""
    complete: bool = False


def changed_text(evidence: Evidence[Any]) -> tuple[list[Excerpt], Memory]:
    before = Memory.model_validate(evidence.memory or {})
    pages = {path: known for path, known in before.pages.items() if is_unseen(path, evidence.crawl)}
    excerpts: list[Excerpt] = []
    told: set[str] = set()
    for url, profile in evidence.index.pages.items():
        path = path_of(url)
        digest, marks = before.pages.get(path, ("", ""))
        if digest != profile.text_digest:
            blocks = {_mark(b): b.text for b in evidence.blocks_of(url) if len(b.prose) >= _LEAST_BLOCK}
            # On a first run and after a capped crawl, a page may be new only to Wakeful.
            if (digest or before.complete) and len(excerpts) < _PAGES:
                old = {marks[start : start + _MARK] for start in range(0, len(marks), _MARK)}
                if new := {
                    mark: text for mark, text in blocks.items() if mark not in old and mark not in told
                }:
                    told.update(new)
                    text = clipped("\n".join(new.values()), _LONGEST)
                    excerpts.append(
                        Excerpt(about="The changed text of a page", url=url, text=text, is_news=True)
                    )
            marks = "".join(blocks)
        pages[path] = profile.text_digest, marks
    return excerpts, Memory(pages=pages, complete=not evidence.crawl.capped)


def _mark(block: Block) -> str:
    return b64encode(crc32(block.prose.encode(errors="replace")).to_bytes(4)[:3]).decode()
