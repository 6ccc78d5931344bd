"""Every routine with checks meets an outage. One of them tells it, and later the recovery."""

import sqlalchemy as sa

from wakeful.chats.turns import Turn
from wakeful.checks.findings import OUTAGE, finding_id
from wakeful.checks.orders import Result
from wakeful.store.tables import occurrences, routines, runs, turns
from wakeful.store.transactions import Reader

OUTAGE_ID = finding_id(OUTAGE)
_WATCHMAN = "monitoring"


def told_once(db: Reader, turn: Turn, result: Result) -> Result:
    """An outage that is left to another routine stays out of the snapshot, so it is never fixed here."""
    found, snapshot = result
    outages = [one for one in found.new if one.id == OUTAGE_ID]
    if not outages or not _another_tells(db, turn, snapshot.url):
        return result
    lists = {
        "new": [one for one in found.new if one.id != OUTAGE_ID],
        "still_open": [*outages, *found.still_open],
    }
    kept = [(one, pages) for one, pages in snapshot.open if one.id != OUTAGE_ID]
    return found.model_copy(update=lists), snapshot.model_copy(update={"open": kept})


def _another_tells(db: Reader, turn: Turn, site_url: str) -> bool:
    """Monitoring always does. If the run that was to tell it fails, the next one to meet it does."""
    awake = sa.select(*runs.c["id", "checks"]).join_from(turns, runs)
    awake = awake.where(turns.c.project_id == turn.project_id, turns.c.floor.is_not(None))
    watchmen = [
        row.id for row in db.all(awake.where(turns.c.held_until.is_(None))) if _WATCHMAN in row.checks
    ]
    if watchmen:
        return turn.id not in watchmen
    theirs = sa.select(occurrences.c.finding).join_from(occurrences, routines)
    theirs = theirs.where(routines.c.project_id == turn.project_id, routines.c.id != turn.thread_id)
    told = db.scalars(theirs.where(occurrences.c.finding_id == OUTAGE_ID))
    return any(outage["pages"] == [site_url] for outage in told)
