"""A project's open findings."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends, Query, Response

from wakeful.checks.findings import Severity
from wakeful.checks.registry import known_checks
from wakeful.errors import faults_under
from wakeful.routines.findings import coverage, dismissals, listing, trends
from wakeful.routines.findings.coverage import Coverage
from wakeful.routines.findings.listing import Filter, FindingPage, ProjectFinding, State
from wakeful.routines.findings.trends import Tally
from wakeful.store.paging import Page, part_of
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db
from wakeful.web.sheets import sheet

router = api_router("Findings")

_CSV: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"text/csv": {}}}}}


async def _filtered(
    db: Db,
    project_id: str,
    state: State = "open",
    severity: Severity | None = None,
    agent_id: Annotated[str | None, Query(alias="agentId")] = None,
    check: str | None = None,
    text: Annotated[str, Query(description="In the message, evidence, rule or target.")] = "",
) -> list[ProjectFinding]:
    with faults_under("check"):
        known_checks([check] if check else [])
    wanted = Filter(state, severity, agent_id, check, text)
    return await db.read(lambda reader: wanted.applied(listing.all_findings(reader, project_id)))


Filtered = Annotated[list[ProjectFinding], Depends(_filtered)]


@router.get("/projects/{project_id}/findings")
async def list_findings(findings: Filtered, paging: Paged) -> Page[ProjectFinding]:
    """The gravest first, and among equals the most widespread."""
    return part_of(findings, paging)


@router.get("/projects/{project_id}/findings.csv", **_CSV)
async def export_findings(findings: Filtered) -> Response:
    heads = ("Severity", "Check", "Rule", "Finding", "Evidence", "Fix", "Target", "Pages", "First pages")
    rows = (
        (
            *(one.severity, one.check, one.rule, one.message, one.evidence, one.fix, one.target or ""),
            *(one.page_count, " ".join(one.pages), f"{one.since:%Y-%m-%d %H:%M}", one.state),
            # Excel would round an id that looks like a number.
            f"#{one.id}",
        )
        for one in findings
    )
    return await asyncio.to_thread(sheet, "findings", (*heads, "Since (UTC)", "State", "Id"), rows)


@router.get("/projects/{project_id}/findings/{finding_id}")
async def get_finding(db: Db, project_id: str, finding_id: str) -> ProjectFinding:
    return await db.read(listing.get_finding, project_id, finding_id)


@router.get("/projects/{project_id}/findings/{finding_id}/pages")
async def list_finding_pages(db: Db, project_id: str, finding_id: str, paging: Paged) -> Page[FindingPage]:
    part = part_of(await db.read(listing.pages_of, project_id, finding_id), paging)
    return Page(items=[FindingPage(url=url, detail=detail) for url, detail in part.items], next=part.next)


@router.get("/projects/{project_id}/findings/{finding_id}/pages.csv", **_CSV)
async def export_finding_pages(db: Db, project_id: str, finding_id: str) -> Response:
    pages = await db.read(listing.pages_of, project_id, finding_id)
    return await asyncio.to_thread(sheet, "pages", ("Page", "Detail"), pages)


@router.put("/projects/{project_id}/findings/{finding_id}/dismissal")
async def dismiss_finding(db: Db, project_id: str, finding_id: str) -> ProjectFinding:
    """For good, and in every routine of the project."""
    return await db.write(dismissals.dismiss, project_id, finding_id)


@router.delete("/projects/{project_id}/findings/{finding_id}/dismissal", status_code=204)
async def undo_dismissal(db: Db, project_id: str, finding_id: str) -> None:
    await db.write(dismissals.undo_dismissal, project_id, finding_id)


@router.get("/projects/{project_id}/findings-trend")
async def list_findings_trend(db: Db, project_id: str, paging: Paged) -> Page[Tally]:
    """How many were open after each run or dismissal that changed the numbers."""
    return await db.read(trends.list_tallies, project_id, paging)


@router.get("/projects/{project_id}/coverage")
async def list_coverage(db: Db, project_id: str, paging: Paged) -> Page[Coverage]:
    """When each check last ran, and how much of the site it saw."""
    return part_of(await db.read(coverage.list_coverage, project_id), paging)
