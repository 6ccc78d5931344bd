"""A fetched page: parsed while the checks read it, then kept as the little that the crawl needs."""

from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from wakeful.checks.blocks import Block, blocks_in, content_of
from wakeful.checks.links import anchors_in, base_of
from wakeful.fetch.responses import Response
from wakeful.fetch.text import text_length

_LEAST_TEXT = 200


@dataclass(frozen=True)
class Page:
    """Every check reads the same tree, so none may change it. Each part is worked out once, if asked for."""

    response: Response
    as_sent: Response | None = None
    """The empty shell that the server sent, if `response` is what a browser made of it."""

    @property
    def url(self) -> str:
        return self.response.url

    @cached_property
    def tree(self) -> LexborHTMLParser:
        return LexborHTMLParser(self.response.text)

    @cached_property
    def base(self) -> str:
        """What its references are relative to."""
        return base_of(self.tree, self.url)

    @cached_property
    def blocks(self) -> list[Block]:
        content = content_of(self.tree)
        return blocks_in(content) if content else []

    @cached_property
    def text(self) -> str:
        """Its own words, a line for each block."""
        return "\n".join([block.text for block in self.blocks])

    @cached_property
    def is_scripted(self) -> bool:
        return self.tree.css_first('script:not([type*="json" i])') is not None

    @cached_property
    def is_shell(self) -> bool:
        """Whether the markup is only a frame that a script fills."""
        tree = self.tree
        return self.is_scripted and tree.css_first("a[href]") is None and text_length(tree) < _LEAST_TEXT

    @cached_property
    def forwards(self) -> bool:
        head = self.tree.head
        return head is not None and head.css_matches('meta[http-equiv="refresh" i][content*="url" i]')


@dataclass(frozen=True, slots=True)
class Anchors:
    """Where a fragment can point on one page."""

    names: frozenset[str]
    scripted: bool
    """The page runs scripts, which may add more."""
    hollow: bool
    """The markup is only a shell that a script fills, or that sends the reader on."""


def anchors_of(page: Page) -> Anchors:
    return Anchors(anchors_in(page.tree), page.is_scripted, page.is_shell or page.forwards)
