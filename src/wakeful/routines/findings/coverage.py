"""When each check last ran, and how much of the site it saw."""

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.turns import Turn
from wakeful.checks.findings import OUTAGE
from wakeful.checks.registry import CHECKS
from wakeful.checks.snapshots import Difference
from wakeful.routines.findings.occurrences import forget_fixed, forget_occurrences, of_the_site
from wakeful.routines.findings.outages import OUTAGE_ID
from wakeful.routines.findings.trends import note_tally
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import coverages, routines, runs
from wakeful.store.transactions import Reader, Transaction


class Coverage(Shape):
    check: str
    routine_id: str
    run_id: str | None = Field(None, description="Null until a run has completed.")
    checked_at: Instant | None = None
    pages: int = 0
    capped: bool = False
    trouble: str | None = Field(None, description="Why no page could be checked.")


def cover(tx: Transaction, turn: Turn, site_url: str, found: Difference) -> None:
    """From now on this run's occurrences stand for its routine."""
    if former := tx.scalar(sa.select(coverages.c.run_id).where(coverages.c.routine_id == turn.thread_id)):
        forget_occurrences(tx, former)
    # Any run that saw a page ends an outage, also one that did not tell of it.
    forget_fixed(tx, turn.project_id, [one.id for one in found.fixed] + ([OUTAGE_ID] if found.pages else []))
    outages = (one.message for one in (*found.new, *found.still_open) if one.rule == OUTAGE)
    row = {
        "routine_id": turn.thread_id,
        "run_id": turn.id,
        "site_url": site_url,
        "checks": tx.get(runs, turn.id).checks,
        "checked_at": tx.now,
        "pages": found.pages,
        "capped": found.capped,
        "trouble": found.blocked or next(outages, None),
    }
    tx.upsert(coverages, [row])
    note_tally(tx, turn.project_id)


def list_coverage(db: Reader, project_id: str) -> list[Coverage]:
    """Of each check that a routine has, or last ran with."""
    planned = sa.select(*routines.c["id", "checks"]).where(routines.c.project_id == project_id)
    by_check = {
        check: Coverage.parse({"check": check, "routine_id": row.id})
        for row in db.all(planned.order_by(routines.c.seq.desc()))
        for check in row.checks
    }
    ran = sa.select(coverages).join_from(coverages, routines).where(of_the_site(db, project_id))
    for row in db.all(ran.order_by(coverages.c.checked_at, routines.c.seq)):
        by_check |= {check: Coverage.of(row, check=check) for check in row.checks}
    return [by_check[check] for check in CHECKS if check in by_check]
