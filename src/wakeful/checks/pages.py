"""A fetched page: parsed while the checks read it, then kept as the little that the crawl needs."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from wakeful.checks.links import anchors_in
from wakeful.fetch.responses import Response
from wakeful.fetch.text import text_length

_LEAST_TEXT = 200


@dataclass(frozen=True)
class Page:
    """Every check reads the same tree, so none may change it."""

    response: Response
    tree: LexborHTMLParser


@dataclass(frozen=True, slots=True)
class Anchors:
    """Where a fragment can point on one page."""

    names: frozenset[str]
    scripted: bool
    """The page runs scripts, which may add more."""
    hollow: bool
    """The markup is only a shell that a script fills, or that sends the reader on."""


def parse(response: Response) -> Page:
    return Page(response, LexborHTMLParser(response.text))


def anchors_of(page: Page) -> Anchors:
    tree = page.tree
    scripted = bool(tree.tags("script"))
    is_shell = scripted and tree.css_first("a[href]") is None and text_length(tree) < _LEAST_TEXT
    forwards = tree.head is not None and tree.head.css_matches(
        'meta[http-equiv="refresh" i][content*="url" i]'
    )
    return Anchors(anchors_in(tree), scripted, is_shell or forwards)
