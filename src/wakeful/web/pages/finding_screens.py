"""A project's findings, and one of them with all its pages."""

from collections import Counter
from collections.abc import Mapping
from typing import cast, get_args
from urllib.parse import urlencode

from fastapi import Request
from starlette.responses import Response

from wakeful.checks.findings import SEVERITIES
from wakeful.routines.findings.coverage import list_coverage
from wakeful.routines.findings.listing import Filter, State, all_findings, get_finding, pages_of
from wakeful.routines.findings.trends import list_tallies, tally_now
from wakeful.store.paging import Paging, part_of
from wakeful.store.transactions import Reader
from wakeful.web.pages.charts import trend_of
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, draw, in_frame, visit_of

router = ScreenRouter()

_FILTERS = ("state", "severity", "agentId", "check", "text")
_AT_A_TIME = 100


@router.screen("/projects/{id}/findings")
def findings(db: Reader, visit: Visit, id: str) -> Drawing:
    query = {name: value for name in _FILTERS if (value := visit.query.get(name))}
    everything, wanted = all_findings(db, id), _filter_of(query)
    matching = wanted.applied(everything)
    tallies = list_tallies(db, id, ALL).items[::-1]
    return in_frame(
        db,
        visit,
        "findings/list",
        id,
        wanted=wanted,
        query=lambda **changes: "?" + urlencode({k: v for k, v in (query | changes).items() if v}),
        findings=part_of(matching, _paging(visit)),
        matching=Counter(one.severity for one in matching),
        states=Counter(one.state for one in everything),
        by_agent=Counter((one.agent_id, one.severity) for one in everything if one.state == "open"),
        severities=SEVERITIES,
        trend=trend_of([*tallies, tally_now(db, id)]) if tallies else None,
        coverage=list_coverage(db, id),
    )


@router.get("/projects/{id}/findings/{finding_id}")
async def finding(request: Request, id: str, finding_id: str) -> Response:
    def read(db: Reader, visit: Visit, id: str) -> Drawing:
        found, pages = get_finding(db, id, finding_id), pages_of(db, id, finding_id)
        paging = _paging(visit)
        shown = {"pages": part_of(pages, paging), "start": int(paging.cursor or 0), "step": _AT_A_TIME}
        return in_frame(db, visit, "findings/finding", id, finding=found, **shown)

    return await draw(read, visit_of(request), id)


def _paging(visit: Visit) -> Paging:
    return Paging(limit=_AT_A_TIME, cursor=visit.paging.cursor)


def _filter_of(query: Mapping[str, str]) -> Filter:
    return Filter(
        state=cast(State, query["state"]) if query.get("state") in get_args(State) else "open",
        severity=next((one for one in SEVERITIES if one == query.get("severity")), None),
        agent_id=query.get("agentId"),
        check=query.get("check"),
        text=query.get("text", ""),
    )
