"""The `content-quality` check: text that was published by mistake, and pages with hardly any."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from wakeful.checks.blocks import Block, blocks_in, content_of
from wakeful.checks.causes import Causes, Rule
from wakeful.checks.content.blemishes import KINDS, MUSTACHE, Wording, has_cue
from wakeful.checks.content.doubled import doubled_words, is_a_slip
from wakeful.checks.content.languages import base_of, written_language
from wakeful.checks.content.own_links import own_links
from wakeful.checks.content.proofreading import changed_text
from wakeful.checks.content.purposes import is_home, is_service
from wakeful.checks.content.sentences import word_count
from wakeful.checks.directives import title_of
from wakeful.checks.pages import Page
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.prose import counted

_CHECK = "content-quality"
_THIN = 50
_FEW_LINKS = 2
_QUOTES = 3
_MOST_FURNITURE = 20
_DESCRIPTIONS = 'meta[name="description" i], meta[property="og:title"], meta[property="og:description"]'
_FILLED_BY_SCRIPT = "[v-cloak], [v-if], [v-for], [v-model], [ng-app], [data-ng-app], [ng-controller], #app"
_MORE_THAN_WORDS = "form, video, audio, iframe, canvas, table, pre, address, img ~ img, figure ~ figure"


def _showing(what: str, fix: str) -> Rule:
    return Rule("warning", f"The page {{page}} shows {what}.", f"{{count}} pages show {what}.", fix)


_RULES = {
    "placeholder-text": _showing("placeholder text", "Write the real text, or take the passage out."),
    "todo-marker": _showing("a note of unfinished work", "Finish the passage, and remove the note."),
    "template-leftover": _showing(
        "what a template failed to fill in",
        "Give the template the value, or correct the name that it asks for.",
    ),
    "unrendered-markup": _showing(
        "markup as text", "Correct the Markdown, shortcode or HTML, or restore the plugin that rendered it."
    ),
    "garbled-text": _showing(
        "garbled characters",
        "Retype them, and see that the text is stored and served as UTF-8 and escaped once.",
    ),
    "doubled-word": _showing("a word twice in a row", "Remove one of the two."),
    "thin-page": Rule(
        "advice",
        "The page {page} has hardly any text.",
        "{count} pages have hardly any text.",
        "Say more, merge the page into another, or mark it noindex.",
    ),
}


class Note(NamedTuple):
    quotes: dict[str, str]
    """By rule."""
    words: int | None
    """Of a page that may be thin."""


def read(page: Page) -> Note | None:
    sentences: dict[str, dict[str, None]] = {}
    for rule, sentence in _faults(page):
        sentences.setdefault(rule, {})[f'"{sentence}"'] = None
    quotes = {rule: " ".join(islice(said, _QUOTES)) for rule, said in sentences.items()}
    words = _few_words(page)
    return Note(quotes, words) if quotes or words is not None else None


def conclude(evidence: Evidence[Note | None]) -> Verdict:
    index, causes = evidence.index, Causes(_CHECK, _RULES)
    for url, note in evidence.notes.items():
        if note is None or index.twin_of(url):
            continue
        for rule, quote in note.quotes.items():
            causes.add(rule, url, quote)
        if note.words is not None and url in index.pages and url != evidence.crawl.home:
            causes.add("thin-page", url, f"has {counted(note.words, 'word')}")
    excerpts, memory = changed_text(evidence)
    return Verdict(findings=causes.findings(), excerpts=excerpts, memory=memory.to_json())


def _faults(page: Page) -> Iterator[tuple[str, str]]:
    tree = page.tree
    head = [
        title_of(page),
        *(" ".join(meta.attrs.sget("content").split()) for meta in tree.css(_DESCRIPTIONS)),
    ]
    wording = Wording([*(Block("title", text, text) for text in head), *page.blocks, *_furniture(page)])
    is_filled_later = "{{" in wording.prose and page.is_scripted and tree.css_first(_FILLED_BY_SCRIPT)
    yield from wording.blemishes([kind for kind in KINDS if not (is_filled_later and kind is MUSTACHE)])
    if doubled := list(doubled_words(wording.prose, bool(wording.code))):
        declared = tree.root.attrs.sget("lang").lower().replace("_", "-") if tree.root else ""
        language = base_of(declared) or written_language(page.blocks)
        yield from (
            ("doubled-word", sentence) for word, sentence in doubled if is_a_slip(word, sentence, language)
        )


def _furniture(page: Page) -> Iterator[Block]:
    """A template's leftovers are as often in its header or footer."""
    for node in page.tree.css("header, footer")[:_MOST_FURNITURE]:
        if has_cue(node.text()):
            yield from blocks_in(node)


def _few_words(page: Page) -> int | None:
    """None for a page with enough of them, or with another job than to be read."""
    words = word_count(page.text[: _THIN * 40])
    content = content_of(page.tree)
    if words >= _THIN or content is None or page.is_shell or content.css_first(_MORE_THAN_WORDS):
        return None
    is_list = any(own_links(page, "li a[href], dt a[href]")) or any(islice(own_links(page), _FEW_LINKS, None))
    return None if is_list or is_home(page.url) or is_service(page.url, title_of(page)) else words


EXAMINER = Examiner(conclude, read)
