"""What a run's checks found, and the snapshot that the routine's next run is compared with."""

import sqlalchemy as sa

from wakeful.chats.turns import Turn
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.routines.findings.coverage import cover
from wakeful.routines.findings.occurrences import forget_occurrences
from wakeful.store.tables import inspections, snapshots
from wakeful.store.transactions import Reader, Transaction

RECEIPT_PAGES = 200


def load_snapshot(db: Reader, routine_id: str, site_url: str) -> Snapshot | None:
    """A snapshot of the project's former address says nothing about this one."""
    which = sa.and_(snapshots.c.routine_id == routine_id, snapshots.c.site_url == site_url)
    stored = db.scalar(sa.select(snapshots.c.snapshot).where(which))
    return None if stored is None else Snapshot.parse(stored)


def load_difference(db: Reader, run_id: str) -> Difference | None:
    found = db.scalar(sa.select(inspections.c.found).where(inspections.c.run_id == run_id))
    return None if found is None else Difference.parse(found)


def save_inspection(
    tx: Transaction, run_id: str, site_url: str, found: Difference, snapshot: Snapshot
) -> None:
    """What every run would repeat is only named in its receipt. The project's findings have the rest."""
    blank = {"evidence": "", "fix": ""}
    short = {
        "new": [one.shortened(RECEIPT_PAGES) for one in found.new],
        "fixed": [one.shortened(RECEIPT_PAGES) for one in found.fixed],
        "still_open": [one.shortened(0).model_copy(update=blank) for one in found.still_open],
        "unverified": [one.shortened(0) for one in found.unverified],
    }
    receipt = found.model_copy(update=short).to_json()
    row = {"run_id": run_id, "site_url": site_url, "found": receipt, "snapshot": snapshot.to_json()}
    tx.insert_new(inspections, [row])


def move_snapshot_on(tx: Transaction, turn: Turn) -> None:
    """Only a run that completes calls this, so the findings of any other are still new next time."""
    inspection = tx.first(inspections.select().where(inspections.c.run_id == turn.id))
    current = tx.scalar(sa.select(snapshots.c.turn_seq).where(snapshots.c.routine_id == turn.thread_id))
    # Later runs may have completed while this one waited for approval.
    if not inspection or (current or 0) >= turn.seq:
        forget_snapshot(tx, turn.id)
        return
    row = {"routine_id": turn.thread_id, "turn_seq": turn.seq, "site_url": inspection.site_url}
    tx.upsert(snapshots, [{**row, "snapshot": inspection.snapshot}])
    cover(tx, turn, inspection.site_url, Difference.parse(inspection.found))
    _clear_snapshot(tx, turn.id)


def forget_snapshot(tx: Transaction, run_id: str) -> None:
    forget_occurrences(tx, run_id)
    _clear_snapshot(tx, run_id)


def _clear_snapshot(tx: Transaction, run_id: str) -> None:
    tx.execute(inspections.update().where(inspections.c.run_id == run_id).values(snapshot=None))
