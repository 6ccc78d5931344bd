"""The `meta-tags` check: titles, descriptions, the H1, language, viewport and social cards."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Excerpt, Finding
from wakeful.checks.indexing import Index
from wakeful.checks.seo.editions import is_continuation, locale_folder
from wakeful.checks.seo.head_tags import DESCRIPTION_WIDTH, TITLE_WIDTH, Tags, tags_of
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped

_EXCERPTS = 5
_OPENING = 900
_TEMPLATE_PAGES = 10
_TEMPLATE_SHARE = 0.2
# These matter to a reader too, and so also on a page that no search engine lists.
_OF_EVERY_PAGE = {"title-missing", "lang-missing", "lang-invalid", "viewport-missing", "viewport-fixed"}

_OWN_TITLE = "Give each page a <title> that says what is on it."
_OWN_DESCRIPTION = 'Give each page a <meta name="description"> that sums it up in a sentence or two.'
_LANGUAGE = 'Name the language by its code, as in <html lang="en"> or <html lang="pt-BR">.'
_VIEWPORT = 'Use <meta name="viewport" content="width=device-width, initial-scale=1">.'
_CARD = "Set og:title, og:description and og:image, which a shared link shows."
_RULES = {
    "title-missing": Rule.having("error", "no title", _OWN_TITLE),
    "title-default": Rule.having("warning", "a tool's default title", _OWN_TITLE),
    "title-several": Rule.having("warning", "more than one title", "Keep one <title>."),
    "title-repeated": Rule("warning", "", "{count} pages share a title with another page.", _OWN_TITLE),
    "title-long": Rule.having(
        "advice",
        "a title that search results may cut short",
        f"Put what matters in the first {TITLE_WIDTH} characters.",
    ),
    "description-missing": Rule.having("warning", "no description", _OWN_DESCRIPTION),
    "description-several": Rule.having("warning", "more than one description", "Keep one."),
    "description-repeated": Rule(
        "warning", "", "{count} pages share a description with another page.", _OWN_DESCRIPTION
    ),
    "description-long": Rule.having(
        "advice",
        "a description that search results may cut short",
        f"Put what matters in the first {DESCRIPTION_WIDTH} characters.",
    ),
    "h1-missing": Rule.having("warning", "no H1", "Make the page's main heading an <h1>."),
    "h1-several": Rule.having("advice", "more than one H1", "Keep <h1> for the main heading."),
    "lang-missing": Rule.having("warning", "no declared language", _LANGUAGE),
    "lang-invalid": Rule.having("warning", "a lang that is not a language code", _LANGUAGE),
    "viewport-missing": Rule.having("warning", "no viewport tag", _VIEWPORT),
    "viewport-fixed": Rule.having("warning", "a viewport that does not follow the screen", _VIEWPORT),
    "card-missing": Rule.having("advice", "no social card", _CARD),
    "card-incomplete": Rule.having("advice", "an incomplete social card", _CARD),
    "card-invalid": Rule.having(
        "warning", "a faulty value in a social card", "Correct it. An address must start with https://."
    ),
}


def conclude(evidence: Evidence[Tags]) -> Verdict:
    index, causes = evidence.index, Causes("meta-tags", _RULES)
    for url, tags in evidence.notes.items():
        if not (index.profiles[url].forwards or index.twin_of(url)):
            for rule, detail in tags.faults:
                if url in index.pages or rule in _OF_EVERY_PAGE:
                    causes.add(rule, url, detail)
    listed = [url for url in index.pages if url in evidence.notes and not is_continuation(url)]
    titles = {url: index.pages[url].title for url in listed}
    _add_repeats(causes, "title-repeated", titles, index)
    _add_repeats(causes, "description-repeated", {u: evidence.notes[u].description for u in listed}, index)
    findings = causes.findings()
    return Verdict(findings, excerpts=list(_excerpts(findings, evidence)))


def _add_repeats(causes: Causes, rule: str, texts: Mapping[str, str], index: Index) -> None:
    """A text that a template puts on much of the site is a cause of its own. All other groups are one."""
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for url, text in texts.items():
        if text:
            groups[index.pages[url].language or locale_folder(url), text.casefold()].append(url)
    for (_, text), urls in groups.items():
        is_template = len(urls) >= max(_TEMPLATE_PAGES, _TEMPLATE_SHARE * len(texts))
        for url in urls if len(urls) > 1 else ():
            quoted = f'"{clipped(texts[url], 120)}"'
            if is_template:
                causes.add(rule, url, quoted, cause=text)
            else:
                causes.add(rule, url, f"{quoted}, as on {path_of(urls[url == urls[0]])}")


def _excerpts(findings: list[Finding], evidence: Evidence[Tags]) -> Iterator[Excerpt]:
    """For the changed pages that need new words: the worst off first, then those nearest the top."""
    wording = [finding for finding in findings if finding.rule.startswith(("title", "description"))]
    urgent = {url for finding in wording if finding.severity != "advice" for url in finding.pages}
    urls = {url for finding in wording for url in finding.pages if url in evidence.changed}
    for url in sorted(urls, key=lambda url: (url not in urgent, url.count("/"), len(url), url))[:_EXCERPTS]:
        blocks = evidence.blocks_of(url)[:30]
        opening = " ".join(block.text for block in blocks if block.prose and block.tag != "h1")
        lines = (
            f"Title: {evidence.index.profiles[url].title or '(none)'}",
            f"Description: {evidence.notes[url].description or '(none)'}",
            f"Opening text: {clipped(opening, _OPENING)}",
        )
        yield Excerpt(about="A page whose title or description needs work", url=url, text="\n".join(lines))


EXAMINER = Examiner(conclude, tags_of)
