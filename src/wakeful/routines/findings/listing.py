"""What is open, unverified or dismissed in a project, each finding once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa
from pydantic import Field

from wakeful.checks.findings import SEVERITIES, Finding, Severity
from wakeful.errors import NotFound
from wakeful.routines.findings.occurrences import FIRST_PAGES, current_occurrences, unpacked
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import dismissals, occurrences, routines
from wakeful.store.transactions import Reader, Row

State = Literal["open", "unverified", "dismissed"]


class ProjectFinding(Finding):
    pages: list[str] = Field(description=f"The first {FIRST_PAGES}.")
    page_count: int
    state: State
    since: Instant
    agent_id: str = Field(description="That of the oldest routine that has it.")
    routine_ids: list[str]


class FindingPage(Shape):
    url: str
    detail: str


class Filter(NamedTuple):
    state: State = "open"
    severity: Severity | None = None
    agent_id: str | None = None
    check: str | None = None
    text: str = ""

    def applied(self, findings: Sequence[ProjectFinding]) -> list[ProjectFinding]:
        text = self.text.strip().casefold()
        return [
            one
            for one in findings
            if one.state == self.state
            and self.severity in (None, one.severity)
            and self.agent_id in (None, one.agent_id)
            and self.check in (None, one.check)
            and text in "\n".join([one.message, one.evidence, one.rule, one.target or ""]).casefold()
        ]


def all_findings(db: Reader, project_id: str, only: str | None = None) -> list[ProjectFinding]:
    """The gravest first, and among equals the most widespread."""
    query = current_occurrences(
        db,
        project_id,
        *occurrences.c["finding_id", "finding", "page_count", "is_verified", "since", "routine_id"],
        *routines.c["agent_id", "seq"],
    )
    dismissed = sa.select(dismissals.c.finding).where(dismissals.c.project_id == project_id)
    if only is not None:
        query = query.where(occurrences.c.finding_id == only)
        dismissed = dismissed.where(dismissals.c.finding_id == only)
    seen: dict[str, list[Row]] = defaultdict(list)
    for row in db.all(query):
        seen[row.finding_id].append(row)
    findings = {id: _merged(rows) for id, rows in seen.items()}
    for old in map(ProjectFinding.parse, db.scalars(dismissed)):
        findings[old.id] = findings.get(old.id, old).model_copy(update={"state": "dismissed"})
    return sorted(
        findings.values(), key=lambda f: (SEVERITIES.index(f.severity), -f.page_count, f.message, f.id)
    )


def _merged(rows: Sequence[Row]) -> ProjectFinding:
    latest, by_age = rows[-1], sorted(rows, key=lambda row: row.seq)
    return ProjectFinding(
        **latest.finding,
        page_count=latest.page_count,
        state="open" if latest.is_verified else "unverified",
        since=min(row.since for row in rows),
        agent_id=by_age[0].agent_id,
        routine_ids=[row.routine_id for row in by_age],
    )


def get_finding(db: Reader, project_id: str, finding_id: str) -> ProjectFinding:
    for finding in all_findings(db, project_id, only=finding_id):
        return finding
    raise NotFound(f"The project has no finding with the id {finding_id[:80]!r}. It may have been fixed.")


def pages_of(db: Reader, project_id: str, finding_id: str) -> list[list[str]]:
    """Each page's address and detail. One that is dismissed and gone has only its first few."""
    query = current_occurrences(db, project_id, occurrences.c.packed_pages)
    if packed := db.scalars(query.where(occurrences.c.finding_id == finding_id)):
        return unpacked(packed[-1])
    finding = get_finding(db, project_id, finding_id)
    return [[page, finding.details.get(page, "")] for page in finding.pages]
