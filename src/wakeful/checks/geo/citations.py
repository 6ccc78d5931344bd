"""The `citations` check: whether a page is easy to quote, and to trust."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.content.days import lines_at_the_edges, shows_a_date
from wakeful.checks.content.declared import Declared, declared_by, own_date
from wakeful.checks.content.languages import written_language
from wakeful.checks.content.own_links import outside_links
from wakeful.checks.content.purposes import is_home, is_service
from wakeful.checks.content.sentences import word_count
from wakeful.checks.directives import title_of
from wakeful.checks.findings import Excerpt
from wakeful.checks.geo.quotable import (
    IN_AN_ARTICLE,
    ON_ANY_PAGE,
    Cues,
    leaning_sections,
    slow_opening,
    unsourced_figures,
)
from wakeful.checks.pages import Page
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped

_CHECK = "citations"
_LEAST_WORDS = 80
_QUOTES = 2
_MOST_CITATIONS = 200
_EXCERPTS = 5
_EXCERPT_CHARACTERS = 1500
_FOLDER = re.compile(
    r"/(?:blog|posts?|articles?|guides?|tutorials?|how-?tos?|learn|insights|ratgeber|20\d\d/\d\d)/(?!index\.)[^/?]",
    re.IGNORECASE,
)
_BLOG = re.compile(r"/(?:blog|posts?|articles?|insights|20\d\d/\d\d)/", re.IGNORECASE)
_TITLE = re.compile(r"(?:how (?:to|do|does)|what (?:is|are)|why) |.{0,60}\bguide to\b", re.IGNORECASE)
_AUTHOR = (
    '[rel~="author" i], [itemprop~=author], [class*="author" i]:not(body), [class*="byline" i], '
    "article address"
)
_BYLINE = re.compile(
    r"(?:^|[·|,\d] |(?i:written|posted|published|écrit) )(?i:by|par|von|por|di|door|av|af) [A-ZÀ-Þ]"
    r"|(?i:author|auteur|autor|autore|автор|著者|作者) ?[:\uff1a]"
)
_RULES = {
    "slow-opening": Rule(
        "advice",
        "The page {page} does not open with its answer.",
        "{count} pages do not open with their answer.",
        "Start with a sentence or two that answer the title, using facts that the page already gives.",
    ),
    "unsourced-figure": Rule(
        "advice",
        "The page {page} gives a figure with no source nearby.",
        "{count} pages give figures with no source nearby.",
        "Name or link the source beside the figure, or take the figure out.",
    ),
    "dependent-section": Rule(
        "advice",
        "A section of {page} cannot be read by itself.",
        "{count} pages have sections that cannot be read by themselves.",
        "Name the subject in the section's first sentence.",
    ),
    "no-author": Rule(
        "advice",
        "The article {page} names no author.",
        "{count} articles name no author.",
        "Show who wrote it, and give `author` in its JSON-LD.",
    ),
    "no-date": Rule(
        "advice",
        "The article {page} has no date.",
        "{count} articles have no date.",
        "Show when it was published or last revised, in a <time> element.",
    ),
}

Note = dict[str, str]
"""By rule, the sentences that break it."""


def read(page: Page) -> Note | None:
    declared = declared_by(page)
    if _is_an_article(page, declared):
        return dict([*_missing_credits(page, declared), *_wording(page, IN_AN_ARTICLE)]) or None
    return None if is_service(page.url, title_of(page)) else dict(_wording(page, ON_ANY_PAGE)) or None


def conclude(evidence: Evidence[Note | None]) -> Verdict:
    causes, pages = Causes(_CHECK, _RULES), evidence.index.pages
    excerpts: list[Excerpt] = []
    for url, note in evidence.notes.items():
        if not note or url not in pages:
            continue
        for rule, quotes in note.items():
            causes.add(rule, url, quotes)
        # An author or a date is nothing that a model could supply.
        if any(note.values()) and url in evidence.changed and len(excerpts) < _EXCERPTS:
            text = clipped("\n".join(block.text for block in evidence.blocks_of(url)), _EXCERPT_CHARACTERS)
            excerpts.append(Excerpt(about="The start of a page that is hard to quote", url=url, text=text))
    return Verdict(findings=causes.findings(), excerpts=excerpts)


def _is_an_article(page: Page, declared: Declared) -> bool:
    if declared.is_an_article:
        return bool(page.blocks)
    title = title_of(page)
    if is_home(page.url) or is_service(page.url, title):
        return False
    # Themes mark every page as an article. WordPress says which are not.
    is_marked = len(page.tree.tags("article")) == 1 and not page.tree.css_first("article.type-page")
    has_sections = sum(block.tag == "h2" for block in page.blocks) >= 2
    return bool(
        _FOLDER.search(path_of(page.url))
        or _TITLE.match(title)
        or "article:published_time" in declared.tags
        or (declared.tags.get("og:type") == "article" and has_sections)
        or (is_marked and not page.tree.css_first("article :is(form, button)"))
    )


def _missing_credits(page: Page, declared: Declared) -> Iterator[tuple[str, str]]:
    """A manual's page is not expected to be signed, and neither is a short text that has no credit at all."""
    has_author = _names_an_author(page, declared)
    has_date = bool(own_date(page, declared) or page.tree.tags("time") or shows_a_date(page.blocks))
    is_post = (
        declared.is_an_article or "article:published_time" in declared.tags or _BLOG.search(path_of(page.url))
    )
    if not is_post and any(block.text != block.prose for block in page.blocks):
        return
    words = word_count(" ".join(block.prose for block in page.blocks if block.tag == "p"))
    if is_post or has_author or has_date or words >= _LEAST_WORDS:
        yield from ((rule, "") for rule, has in (("no-author", has_author), ("no-date", has_date)) if not has)


def _wording(page: Page, cues: Cues) -> Iterator[tuple[str, str]]:
    for rule, sentences in (
        ("slow-opening", slow_opening(page.blocks, cues)),
        ("unsourced-figure", unsourced_figures(page.blocks, cues, cache(lambda: _citations(page)))),
        ("dependent-section", leaning_sections(page.blocks, cues)),
    ):
        quotes = " ".join(f'"{sentence}"' for sentence in islice(sentences, _QUOTES))
        if quotes and _is_english(page):
            yield rule, quotes


def _is_english(page: Page) -> bool:
    declared = page.tree.root.attrs.sget("lang") if page.tree.root else ""
    return (written_language(page.blocks) or declared or "en").lower().startswith("en")


def _names_an_author(page: Page, declared: Declared) -> bool:
    return bool(
        any(declared.tags.get(name) for name in ("author", "article:author", "dc.creator"))
        or any("author" in item.fields for item in declared.items)
        or page.tree.css_first(_AUTHOR)
        or any(map(_BYLINE.search, lines_at_the_edges(page.blocks)))
    )


def _citations(page: Page) -> set[str]:
    nodes = [node for _, node in outside_links(page)] + page.tree.css("cite")
    texts = {" ".join(node.text().split()) for node in nodes[:_MOST_CITATIONS]}
    # A footnote's mark is a bare number, so its whole paragraph stands for it.
    notes = page.tree.css("p > sup > a[href], p > a[href] > sup")[:_MOST_CITATIONS]
    paragraphs = {node.parent.parent for node in notes if node.parent and node.parent.parent}
    return (texts | {" ".join(node.text().split())[:40] for node in paragraphs}) - {""}


EXAMINER = Examiner(conclude, read)
