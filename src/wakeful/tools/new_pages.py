"""In a run of `seo-writing`, a new page is checked against the site before it joins the change."""

from collections.abc import Collection

import sqlalchemy as sa

from wakeful.changes.drafts import load_draft
from wakeful.changes.edits import Edit
from wakeful.chats.turns import Turn
from wakeful.checks.content.drafts import Known, faults_of
from wakeful.checks.snapshots import Snapshot
from wakeful.errors import Invalid
from wakeful.store.tables import inspections
from wakeful.store.transactions import Reader


def checked_if_new(db: Reader, turn: Turn, path: str, edit: Edit) -> Edit:
    snapshot = db.scalar(sa.select(inspections.c.snapshot).where(inspections.c.run_id == turn.id))
    if not (snapshot and (memory := Snapshot.parse(snapshot).remembered("seo-writing"))):
        return edit
    draft = load_draft(db, turn)
    created = [file.path for file in draft.proposal.files if file.action == "created"] if draft else []
    return _checked(edit, path, Known.model_validate(memory), created)


def _checked(edit: Edit, path: str, known: Known, created: Collection[str]) -> Edit:
    def checked(before: bytes | None) -> bytes | None:
        after = edit(before)
        is_new = before is None or path in created
        if after and is_new and (faults := faults_of(path, after.decode(errors="replace"), known, created)):
            raise Invalid(" ".join(["The edit is not made.", *faults, "Mend it, and call this again."]))
        return after

    return checked
