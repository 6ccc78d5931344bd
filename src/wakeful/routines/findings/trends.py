"""How many findings were open, over time."""

from collections import Counter

import sqlalchemy as sa

from wakeful.checks.findings import SEVERITIES
from wakeful.routines.findings.occurrences import current_occurrences
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import dismissals, occurrences, projects, tallies
from wakeful.store.transactions import Reader, Transaction


class Tally(Shape):
    """It holds until the next one."""

    at: Instant
    error: int
    warning: int
    advice: int


def tally_now(db: Reader, project_id: str) -> Tally:
    dismissed = sa.select(dismissals.c.finding_id).where(dismissals.c.project_id == project_id)
    query = current_occurrences(db, project_id, *occurrences.c["finding_id", "severity"])
    rows = db.all(query.where(occurrences.c.is_verified, occurrences.c.finding_id.not_in(dismissed)))
    counts = Counter({row.finding_id: row.severity for row in rows}.values())
    return Tally(at=db.now, **{severity: counts[severity] for severity in SEVERITIES})


def note_tally(tx: Transaction, project_id: str) -> None:
    """Only a change is stored, so that a routine that runs every minute adds nothing."""
    now, last = tally_now(tx, project_id), list_tallies(tx, project_id, Paging(limit=1)).items
    if not last or last[0].model_copy(update={"at": now.at}) != now:
        tx.insert(tallies, project_id=project_id, **dict(now))


def list_tallies(db: Reader, project_id: str, paging: Paging) -> Page[Tally]:
    db.get(projects, project_id)
    return page_of(db, tallies.select().where(tallies.c.project_id == project_id), paging, Tally.of)
