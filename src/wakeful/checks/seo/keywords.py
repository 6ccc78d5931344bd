"""The `keywords` check: queries that win, lose or are within reach. Every figure is Search Console's."""

from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple, cast

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Excerpt, Finding, Severity, finding_id
from wakeful.checks.search.figures import Figures, Row
from wakeful.checks.search.subjects import Subjects
from wakeful.checks.search.telling import figures_of, first_of, in_trouble, name_of
from wakeful.checks.search.terms import target_terms
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.prose import counted

_CHECK = "keywords"
_LEAST_IMPRESSIONS = 50
_LEAST_CHANGE = 10
_LEAST_SHARE = 0.2
_FULL_LIST = 1000
_LISTED = 10
# By position. They are on the low side, since answers and adverts above the results take clicks.
_USUAL_CLICK_RATES = (0.2, 0.1, 0.07, 0.05, 0.04, 0.03, 0.025, 0.02, 0.015, 0.015)

_NO_DATA = "There are no figures from Search Console. "
_TERMS = Rule(
    "advice",
    _NO_DATA + "These are the terms that {page} appears to target.",
    _NO_DATA + "These are the terms that {count} pages appear to target.",
    "Connect Search Console or upload its export on the project's Sources page, or pass --search-console.",
)
_RULES: dict[str, tuple[Severity, str, str]] = {
    "winner": ("advice", "Clicks rose for {}.", ""),
    "loser": ("warning", "Clicks fell for {}.", "See whether the page, its position or demand has changed."),
    "within-reach": (
        "advice",
        "The site is at positions 5 to 20 for {}.",
        "Check that the page answers the query in its title and opening, and link to it from related pages.",
    ),
    "low-click-rate": (
        "advice",
        "The click rate is low for the position for {}.",
        "Look at the result in Google, and check that its title and description answer the query.",
    ),
}


class _Line(NamedTuple):
    row: Row
    words: str


def conclude(evidence: Evidence[None]) -> Verdict:
    if verdict := in_trouble(_CHECK, [*_RULES, "target-terms"], evidence):
        return verdict
    subjects, figures = Subjects(evidence), evidence.site.search
    if figures is None:
        return Verdict(_apparent_terms(evidence, subjects), undecided=set(_RULES), memory=evidence.memory)
    totals = figures.by_query()
    if not totals.now:
        pages = figures.by_page()
        totals = Figures(subjects.here(pages.now), subjects.here(pages.before))
    page_of = {row.query: row.page for row in reversed(subjects.here(figures.only("pairs").now))}
    told = cast("dict[str, int]", evidence.memory or {})
    lines: dict[str, list[_Line]] = {rule: [] for rule in _RULES}
    memory: dict[str, int] = {}
    for row, before in _moves(totals):
        rule = "winner" if row.clicks > before else "loser"
        key = f"{rule} {row.query or row.page}"
        # From week to week the periods overlap, and the same move would be told four times.
        memory[key] = told.get(key, row.clicks)
        if key not in told or is_beyond_noise(told[key], row.clicks):
            memory[key] = row.clicks
            now = f"{row.clicks:,}" if row.impressions else "too few to be listed"
            lines[rule].append(_Line(row, f"{name_of(row)} from {counted(before, 'click')} to {now}"))
    for row in totals.now:
        for rule in _openings(row):
            if not subjects.is_own_name(row.query or ""):
                lines[rule].append(_Line(row, f"{name_of(row)} ({figures_of(row)})"))
    found = {rule: _finding(rule, some, page_of, evidence.crawl.home) for rule, some in lines.items() if some}
    return Verdict(
        findings=[found[rule] for rule in found if rule not in ("winner", "loser")],
        notices=[found[rule] for rule in found if rule in ("winner", "loser")],
        excerpts=list(_snippets(lines["low-click-rate"], page_of, evidence)),
        memory=dict(memory),
    )


def is_beyond_noise(before: float, now: float) -> bool:
    """Clicks come at random, so two counts of the same demand differ by about the root of their sum."""
    return abs(now - before) >= max(_LEAST_CHANGE, 3 * sqrt(now + before), _LEAST_SHARE * max(now, before))


def _moves(totals: Figures) -> list[tuple[Row, int]]:
    """Each row whose clicks changed, with those that it had. The largest change is first."""
    if not totals.before:
        return []
    now, before = ({(row.query, row.page): row for row in rows} for rows in (totals.now, totals.before))
    unlisted_now, unlisted_before = _most_unlisted(totals.now), _most_unlisted(totals.before)
    moves = []
    for key in now | before:
        row = now.get(key) or Row(*key, min(unlisted_now, before[key].clicks), 0, 0)
        had = before[key].clicks if key in before else min(unlisted_before, row.clicks)
        if is_beyond_noise(had, row.clicks):
            moves.append((row, had))
    return sorted(moves, key=lambda move: -abs(move[0].clicks - move[1]))


def _most_unlisted(rows: Sequence[Row]) -> int:
    """An export stops at 1,000 rows, and what it left out may have as many clicks as its last."""
    return min(row.clicks for row in rows) if len(rows) >= _FULL_LIST else 0


def _openings(row: Row) -> Iterator[str]:
    if row.impressions >= _LEAST_IMPRESSIONS and 5 <= row.position <= 20:
        yield "within-reach"
    if 1 <= (place := round(row.position)) <= len(_USUAL_CLICK_RATES):
        usual = _USUAL_CLICK_RATES[place - 1] * row.impressions
        if row.clicks < usual / 2 and is_beyond_noise(usual, row.clicks):
            yield "low-click-rate"


def _finding(
    rule: str, lines: Sequence[_Line], page_of: Mapping[str | None, str | None], home: str
) -> Finding:
    severity, message, fix = _RULES[rule]
    by_page: dict[str, list[str]] = {}
    for row, words in lines:
        if page := row.page or page_of.get(row.query):
            by_page.setdefault(page, []).append(words)
    evidence = first_of([line.words for line in lines], _LISTED)
    nouns = ("query", "queries") if lines[0].row.query else ("page", "pages")
    return Finding(
        id=finding_id(_CHECK, rule, evidence if rule in ("winner", "loser") else ""),
        check=_CHECK,
        rule=rule,
        severity=severity,
        message=message.format(name_of(lines[0].row) if len(lines) == 1 else counted(len(lines), *nouns)),
        fix=fix,
        evidence=evidence,
        pages=sorted(by_page) or [home],
        details={page: first_of(words, 3) for page, words in by_page.items()},
    )


def _snippets(
    lines: Sequence[_Line], page_of: Mapping[str | None, str | None], evidence: Evidence[None]
) -> Iterator[Excerpt]:
    for row, words in lines[:5]:
        if profile := evidence.index.profiles.get(page := row.page or page_of.get(row.query) or ""):
            yield Excerpt(about="A title that gets few clicks", url=page, text=f"{profile.title}\n{words}")


def _apparent_terms(evidence: Evidence[None], subjects: Subjects) -> list[Finding]:
    causes = Causes(_CHECK, {"target-terms": _TERMS})
    for url, subject in subjects.of_pages.items():
        terms = target_terms(subject, evidence.blocks_of(url))
        causes.add("target-terms", url, ", ".join(f'"{term}"' for term in terms))
    return causes.findings()


EXAMINER = Examiner[None](conclude)
