"""Sentences that name another page of the site and do not link to it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import compress, count, pairwise

from wakeful.checks.blocks import Block
from wakeful.checks.indexing import Index
from wakeful.checks.seo.link_graph import LinkGraph
from wakeful.checks.visits import Crawl

_WORDS = range(2, 13)
_LEAST_CHARACTERS = 14
_LEAST_UNSPACED = 5
_LEAST_CONTEXT = 4
# A phrase that more pages use without a link is the site's everyday vocabulary.
_MOST_MENTIONS = 5

_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_SITE_NAME = re.compile(" [|\u2013\u2014·•»-] ")
_NUMBERING = re.compile(r"^(?:\w+ )?\w{1,3}(?:\.\d+)*\. ")
_SENTENCE_END = re.compile("(?<=[.!?]) |(?<=[。\uff01\uff1f])")
_COMMONPLACE = re.compile(
    "getting started|privacy policy|terms (?:of|and) .*|table of contents|frequently asked questions"
    r"|(?:more|further|general|additional|contact|other) \w+|(?:the|an?|our|your) \w+"
)

Phrase = tuple[str, ...]
Mentions = dict[str, dict[str, Phrase]]
"""By the page that is named, the pages that name it and their words for it."""


def unlinked_mentions(
    crawl: Crawl, index: Index, graph: LinkGraph, blocks_of: Callable[[str], list[Block]]
) -> Mentions:
    owners = _names(index)
    lengths: defaultdict[Phrase, set[int]] = defaultdict(set)
    for _, phrase in owners:
        lengths[phrase[:2]].add(len(phrase))
    mentions: Mentions = defaultdict(dict)
    for url, profile in index.pages.items() if owners else ():
        words = _words(" . ".join(_paragraphs(blocks_of(url))))
        named = {
            owners[key]: key[1]
            for start in compress(count(), map(lengths.__contains__, pairwise(words)))
            for length in sorted(lengths[words[start : start + 2]])
            if (key := (profile.language, words[start : start + length])) in owners
        }
        if not named or (source := graph.number_of(url)) is None:
            continue
        linked = {source, *graph.outbound[source]}
        if named := {page: name for page, name in named.items() if graph.number_of(page) not in linked}:
            # Words in the page's own title, or in a link to somewhere else, are spoken for.
            taken = _line(" . ".join([profile.title, profile.heading, *(a.text for a in crawl.pages[url])]))
            for page, name in named.items():
                if len(mentions[page]) <= _MOST_MENTIONS and " ".join(name) not in taken:
                    mentions[page][url] = name
    return {page: sources for page, sources in mentions.items() if 0 < len(sources) <= _MOST_MENTIONS}


def sentence_with(phrase: Phrase, blocks: list[Block]) -> str:
    """The first that says more than the phrase, if any does."""
    for paragraph in _paragraphs(blocks):
        for sentence in _SENTENCE_END.split(paragraph):
            if " ".join(phrase) in _line(sentence) and len(_words(sentence)) >= len(phrase) + _LEAST_CONTEXT:
                return sentence
    return ""


def _names(index: Index) -> dict[tuple[str, Phrase], str]:
    """The titles and headings that are distinctive, and belong to one page of a language."""
    owners: dict[tuple[str, Phrase], str] = {}
    for url, profile in index.pages.items():
        for name in (_SITE_NAME.split(profile.title)[0], profile.heading):
            phrase = _words(_NUMBERING.sub("", name).rstrip("¶#.?! "))
            text = " ".join(phrase)
            is_long = (
                len(phrase) >= _LEAST_UNSPACED if _UNSPACED.search(text) else len(text) >= _LEAST_CHARACTERS
            )
            if is_long and len(phrase) in _WORDS and not _COMMONPLACE.fullmatch(text):
                key = profile.language, phrase
                owners[key] = url if owners.get(key, url) == url else ""
    return {key: url for key, url in owners.items() if url}


def _paragraphs(blocks: list[Block]) -> Iterator[str]:
    return (block.text for block in blocks if block.tag in ("p", "li", "dd", "div"))


def _words(text: str) -> Phrase:
    """Marks count as words, so that no phrase runs across one."""
    text = text.lower()
    for mark in '.,;:!?()"“”':
        text = text.replace(mark, f" {mark} ")
    return tuple((text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)).split())


def _line(text: str) -> str:
    return " ".join(_words(text))
