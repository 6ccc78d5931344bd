"""The `cannibalization` check: pages that share a query. Without such figures, pages that overlap."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.search.figures import Row
from wakeful.checks.search.overlap import Topic, overlapping
from wakeful.checks.search.subjects import Subjects, opening
from wakeful.checks.search.telling import figures_of, first_of, in_trouble, name_of, shortlist
from wakeful.checks.search.words import stems
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped

_CHECK = "cannibalization"
_LEAST_IMPRESSIONS = 20
_LEAST_SHARE = 0.2
_TOP = 2
_LAST_SEEN = 50
_CHARACTERS = 2000
_FINDINGS = 8
_JOINT = re.compile(r"[-._]")
_NAME = re.compile(r"\b[a-z][a-z\d]*+(?:(?:[-._][a-z\d]++)++|(?=\())")

_CHOOSE = "If they answer the same question, merge them and redirect. Otherwise, give each its own angle."
_RULES = {
    "shared-query": Rule("warning", "", "{count} pages compete for the same queries: {cause}.", _CHOOSE),
    "more-shared-queries": Rule("advice", "", "{count} more pages share queries with others.", _CHOOSE),
    "overlap": Rule("advice", "", "{cause} is one of {count} pages that overlap in topic.", _CHOOSE),
    "more-overlap": Rule("advice", "", "{count} more pages overlap with others in topic.", _CHOOSE),
}

_Groups = dict[str, dict[str, str]]
"""By cause and gravest first, what each page of a group shows."""


def conclude(evidence: Evidence[None]) -> Verdict:
    if verdict := in_trouble(_CHECK, _RULES, evidence):
        return verdict
    subjects, figures = Subjects(evidence), evidence.site.search
    if pairs := subjects.here(figures.only("pairs").now) if figures else []:
        rule, rest, undecided = "shared-query", "more-shared-queries", set[str]()
        groups = _sharing(pairs, subjects)
    else:
        rule, rest, undecided = "overlap", "more-overlap", {"shared-query", "more-shared-queries"}
        groups = _overlapping(evidence, subjects)
    told = shortlist(list(groups), cast("list[str]", evidence.memory or []), _FINDINGS)
    causes = Causes(_CHECK, _RULES)
    for cause, details in groups.items():
        for page, detail in details.items():
            if cause in told:
                causes.add(rule, page, detail, cause=cause)
            else:
                causes.add(rest, page, f"{detail} (see {clipped(cause, 100)})")
    return Verdict(causes.findings(), undecided=undecided, memory=list(told))


def _sharing(pairs: Sequence[Row], subjects: Subjects) -> _Groups:
    """The same pages are one cause, however many queries they share."""
    shared: dict[str, list[list[Row]]] = {}
    for rivals in _rivals(pairs, subjects):
        paths = sorted(path_of(row.page or "") for row in rivals)
        shared.setdefault(", ".join(paths), []).append(rivals)
    groups: _Groups = {}
    for cause in sorted(shared, key=lambda one: -sum(r.impressions for rows in shared[one] for r in rows)):
        lines: dict[str, list[str]] = {}
        for row in (row for rivals in shared[cause] for row in rivals):
            lines.setdefault(row.page or "", []).append(f"{name_of(row)} ({figures_of(row)})")
        groups[cause] = {page: first_of(said, 3) for page, said in lines.items()}
    return groups


def _rivals(pairs: Sequence[Row], subjects: Subjects) -> Iterator[list[Row]]:
    editions = {page: subjects.edition_of(page) for page in {row.page or "" for row in pairs}}
    by_query: dict[tuple[str, str], list[Row]] = {}
    for row in pairs:
        by_query.setdefault((row.query or "", editions[row.page or ""]), []).append(row)
    for (query, _), rows in by_query.items():
        least = max(_LEAST_IMPRESSIONS, _LEAST_SHARE * rows[0].impressions)
        rivals = [row for row in rows if row.impressions >= least and row.position <= _LAST_SEEN]
        # Pages that hold the top places together, as sitelinks do, cost each other nothing.
        if len(rivals) > 1 and max(row.position for row in rivals) > _TOP and not subjects.is_own_name(query):
            yield rivals


def _overlapping(evidence: Evidence[None], subjects: Subjects) -> _Groups:
    profiles = evidence.index.pages
    editions: dict[str, dict[str, Topic]] = {}
    # A copy of a page is a duplicate, which technical-seo reports.
    originals = {(one.title, one.text_digest): url for url, one in reversed(profiles.items())}
    for url in sorted(originals.values()):
        subject = " ".join(subjects.of_pages[url])
        if not _is_an_entry(url, subject):
            editions.setdefault(subjects.edition_of(url), {})[url] = frozenset(stems(subject))

    def text_of(url: str) -> str:
        return opening((block.text for block in evidence.blocks_of(url)), _CHARACTERS)

    groups = [group for topics in editions.values() for group in overlapping(topics, text_of)]
    return {
        path_of(group[0]): {url: f'"{subjects.of_pages[url][0]}"' for url in group}
        for group in sorted(groups, key=len, reverse=True)
    }


def _is_an_entry(url: str, subject: str) -> bool:
    """Of a reference: its title and its address are one name, like `git-merge`, which no other page means."""
    address = _JOINT.sub("/", path_of(url).rstrip("/").removesuffix(".html"))
    return any(address.endswith(f"/{_JOINT.sub('/', name)}") for name in _NAME.findall(subject))


EXAMINER = Examiner[None](conclude)
