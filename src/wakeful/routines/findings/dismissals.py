"""Findings that a person does not want to hear of again.

They stay in the snapshots, so that undoing shows them at once and does not make them new.
"""

from collections.abc import Set

import sqlalchemy as sa

from wakeful.checks.findings import OUTAGE
from wakeful.checks.snapshots import Difference
from wakeful.errors import Conflict
from wakeful.routines.findings.listing import ProjectFinding, get_finding
from wakeful.routines.findings.trends import note_tally
from wakeful.store.tables import dismissals
from wakeful.store.transactions import Reader, Transaction

_LISTS = ("new", "fixed", "still_open", "unverified")


def dismiss(tx: Transaction, project_id: str, finding_id: str) -> ProjectFinding:
    tx.lock_project(project_id)
    finding = get_finding(tx, project_id, finding_id)
    if finding.rule == OUTAGE:
        raise Conflict("An outage cannot be dismissed, or no later one would be told. Pause the routine.")
    row = {"project_id": project_id, "finding_id": finding_id, "finding": finding.to_json()}
    tx.insert_new(dismissals, [row])
    note_tally(tx, project_id)
    return get_finding(tx, project_id, finding_id)


def undo_dismissal(tx: Transaction, project_id: str, finding_id: str) -> None:
    tx.lock_project(project_id)
    get_finding(tx, project_id, finding_id)
    which = (dismissals.c.project_id == project_id, dismissals.c.finding_id == finding_id)
    tx.execute(dismissals.delete().where(*which))
    note_tally(tx, project_id)


def dismissed_ids(db: Reader, project_id: str) -> set[str]:
    return set(db.scalars(sa.select(dismissals.c.finding_id).where(dismissals.c.project_id == project_id)))


def without(found: Difference, dismissed: Set[str]) -> Difference:
    """An excerpt goes too, if its page has only dismissed findings."""
    if not dismissed:
        return found
    kept = {name: [one for one in getattr(found, name) if one.id not in dismissed] for name in _LISTS}
    at_fault = [*found.new, *found.still_open]
    settled = {page for one in at_fault if one.id in dismissed for page in one.pages}
    settled.difference_update(*(one.pages for one in at_fault if one.id not in dismissed))
    wanted = {(one.rule, page) for one in at_fault if one.id not in dismissed for page in one.pages}
    excerpts = [
        one
        for one in found.excerpts
        if (one.mends in wanted if one.mends else one.is_news or one.url not in settled)
    ]
    return found.model_copy(update={**kept, "excerpts": excerpts})
