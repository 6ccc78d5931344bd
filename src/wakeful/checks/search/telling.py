"""What the checks that read Search Console say in the same way."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.search.figures import Row
from wakeful.checks.verdicts import Evidence, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped, counted

_NOT_READ = "Search Console could not be read, so its findings stay as they were."
_RULES = {"search-console-unread": Rule("warning", _NOT_READ, _NOT_READ, "See the project's Sources page.")}


def in_trouble(check: str, rules: Iterable[str], evidence: Evidence[Any]) -> Verdict | None:
    """The whole verdict, if Search Console is connected and failed."""
    figures = evidence.site.search
    if not (figures and figures.trouble):
        return None
    causes = Causes(check, _RULES)
    causes.add("search-console-unread", evidence.crawl.home, figures.trouble)
    return Verdict(unverified=causes.findings(), undecided=set(rules), memory=evidence.memory)


def shortlist(ranked: Sequence[str], told: Collection[str], length: int) -> list[str]:
    """The first few. One that was told keeps its place, since it would otherwise pass for fixed."""
    return sorted(ranked, key=lambda one: one not in told)[:length]


def name_of(row: Row) -> str:
    return f'"{clipped(row.query, 100)}"' if row.query else clipped(path_of(row.page or ""), 100)


def figures_of(row: Row) -> str:
    counts = f"{counted(row.clicks, 'click')}, {counted(row.impressions, 'impression')}"
    return f"{counts}, position {row.position:.1f}"


def first_of(lines: Sequence[str], count: int) -> str:
    more = [f"and {len(lines) - count:,} more"] if len(lines) > count else []
    return "; ".join([*lines[:count], *more])
