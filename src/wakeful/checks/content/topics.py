"""Topics that a site could have a page about, and whether it has one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, islice, pairwise

from wakeful.checks.blocks import HEADINGS
from wakeful.checks.content.markers import markers_in
from wakeful.checks.profiles import short_digest
from wakeful.checks.search.figures import Figures, Row
from wakeful.checks.search.subjects import Subjects, opening, words_in_address
from wakeful.checks.search.telling import figures_of, first_of, name_of
from wakeful.checks.search.terms import phrases_in
from wakeful.checks.search.words import stems
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped, counted

_LEAST_IMPRESSIONS = 50
_RANKS_WELL = 5
_QUERIES = 2000
_LONGEST = 8
_LEAST_LINKING = 2
_LEAST_NAMING = 3
_SAMPLE = 200
_CHARACTERS = 2000
_WORDS = re.compile(r"[^\W\d_](?:[^\W_]|['\u2019 &,:?-])*")
_FILE = re.compile(r"\.(?!html?$|php$|aspx?$)[a-z]\w{0,4}$", re.IGNORECASE)


@dataclass(frozen=True)
class Topic:
    rule: str
    name: str
    evidence: str
    pages: list[str]
    """Those that name it, or that are shown for it."""


class Coverage:
    """Which pages have which words in their title, H1 or address."""

    def __init__(self, subjects: Mapping[str, list[str]]) -> None:
        self._pages: dict[str, set[str]] = {}
        for url, lines in subjects.items():
            for stem in stems(" ".join(lines)) + words_in_address(url):
                self._pages.setdefault(stem, set()).add(url)

    def has(self, topic: str) -> bool:
        """Whether a page has all its words, or all but one of four or more."""
        sets = sorted(self._sets(topic), key=len)
        needed = len(sets) - (len(sets) > 3)
        return not sets or any(set.intersection(*some) for some in combinations(sets, needed))

    def nearest(self, topic: str) -> list[str]:
        scores: dict[str, float] = {}
        for pages in self._sets(topic):
            for url in pages:
                scores[url] = scores.get(url, 0) + 1 / len(pages)
        return sorted(scores, key=lambda url: (-scores[url], url))

    def _sets(self, topic: str) -> list[set[str]]:
        words = dict.fromkeys(stem for stem in stems(topic) if not stem.isdigit())
        return [self._pages.get(stem, set()) for stem in islice(words, _LONGEST)]


def is_a_file(path: str) -> bool:
    return bool(_FILE.search(path.partition("?")[0]))


def searched_for(figures: Figures, subjects: Subjects, coverage: Coverage) -> Iterator[Topic]:
    """The most shown first. A query that only adds words to another is part of its topic."""
    pairs = figures.only("pairs").now
    page_of = {row.query: row.page for row in reversed(subjects.here(pairs))}
    elsewhere = {row.query for row in pairs} - page_of.keys()
    groups: dict[frozenset[str], list[Row]] = {}
    for row in figures.by_query().now[:_QUERIES]:
        query = row.query or ""
        is_open = row.impressions >= _LEAST_IMPRESSIONS and row.position >= _RANKS_WELL
        if is_open and not (query in elsewhere or coverage.has(query) or subjects.is_own_name(query)):
            words = frozenset(stems(query))
            groups.setdefault(next((known for known in groups if known <= words), words), []).append(row)
    for rows in groups.values():
        evidence = first_of([f"{name_of(row)} ({figures_of(row)})" for row in rows], 5)
        pages = {page for row in rows if (page := page_of.get(row.query))}
        yield Topic("searched-topic", rows[0].query or "", evidence, sorted(pages))


def linked_to(evidence: Evidence[None], coverage: Coverage) -> Iterator[Topic]:
    """What the text of dead links promises."""
    crawl = evidence.crawl
    dead = {url for url in crawl.visits if crawl.owns(url) and crawl.landing(url).state == "missing"}
    linking: dict[str, dict[str, str]] = {}
    for page in evidence.index.pages if dead else ():
        for link in crawl.pages.get(page, ()):
            # A link to a fragment names only a part of the page.
            if (
                link.url in dead
                and link.kind == "link"
                and not (link.fragment or is_a_file(path_of(link.url)))
            ):
                linking.setdefault(link.url, {})[page] = " ".join(link.text.lower().split())
    for url, texts in sorted(linking.items(), key=lambda item: (-len(item[1]), item[0])):
        name = Counter(texts.values()).most_common(1)[0][0]
        if len(texts) >= _LEAST_LINKING and _WORDS.fullmatch(name) and not coverage.has(name):
            said = f"{counted(len(texts), 'page')} link to {path_of(url)}, which is missing."
            yield Topic("named-topic", name, said, list(texts))


def named_in_text(evidence: Evidence[None], subjects: Subjects, coverage: Coverage) -> Iterator[Topic]:
    """Pairs of words that belong together, and that several pages use in sentences of their own."""
    sample = sorted(evidence.index.pages, key=lambda url: short_digest(path_of(url).encode()))[:_SAMPLE]
    page_of: dict[str, str] = {}
    labels = {link.text for url in sample for link in evidence.crawl.pages.get(url, ())}
    for url in sample:
        blocks = evidence.blocks_of(url)
        labels.update(block.text for block in blocks if block.tag in HEADINGS)
        prose = opening((block.prose for block in blocks if block.tag in ("p", "li", "div")), _CHARACTERS)
        page_of |= dict.fromkeys(prose.replace(". ", "\n").splitlines(), url)
    # What is a heading or a link somewhere is explained there.
    explained = " ".join(" ".join(labels).lower().split())
    terms = [(name, said, {page_of[one] for one in said}) for name, said in _terms(page_of)]
    for name, sentences, pages in sorted(terms, key=lambda term: (-len(term[2]), term[0])):
        is_common = len({*map(_in_any_language, pages)}) >= max(_LEAST_NAMING, len(sample) / 20)
        if is_common and not (name in explained or coverage.has(name) or subjects.is_own_name(name)):
            example = f'{counted(len(pages), "page")} name it, as in "{clipped(sentences[0], 200)}"'
            yield Topic("named-topic", name, example, sorted(pages))


def _in_any_language(url: str) -> str:
    """A page and its translations name a topic once."""
    return next((marker.bare for marker in markers_in(url) if len(marker.locale.partition("-")[0]) == 2), url)


def _terms(sentences: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Each pair of words that are found together as often as apart, with its sentences."""
    uses: Counter[str] = Counter()
    places: dict[tuple[str, str], list[str]] = {}
    for sentence in sentences:
        for run in phrases_in(sentence):
            uses.update(run)
            for pair in pairwise(run):
                places.setdefault(pair, []).append(sentence)
    for pair, said in places.items():
        is_bound = len(said) >= _LEAST_NAMING and 2 * len(said) >= max(uses[word] for word in pair)
        if is_bound and "".join(pair).isalpha() and _is_freely_used(" ".join(pair), said):
            yield " ".join(pair), said


def _is_freely_used(name: str, sentences: list[str]) -> bool:
    """A set phrase, such as "last updated on", has the same words around it each time."""
    parts = [sentence.lower().partition(name) for sentence in sentences]
    before = Counter(" ".join(start.split()[-2:]) for start, _, _ in parts)
    after = Counter(word for _, _, end in parts for word in end.split()[:1] if word.isalpha())
    return 3 * max([*before.values(), *after.values()]) <= 2 * len(sentences)
