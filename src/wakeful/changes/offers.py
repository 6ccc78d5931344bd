"""The transaction that completes a turn also puts its draft up for review."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sqlalchemy as sa

from wakeful.changes.changes import OPEN, need_detail, tell
from wakeful.changes.drafts import Draft, drop_draft, load_draft
from wakeful.changes.fixes import meant_findings
from wakeful.changes.proposals import Proposal
from wakeful.chats.conclusions import Completion, Job, Work
from wakeful.chats.live import LiveTurn
from wakeful.chats.messages import post
from wakeful.chats.needs import raise_need
from wakeful.chats.notifications.outbox import queue
from wakeful.chats.turns import Turn
from wakeful.prose import escaped, listed
from wakeful.store.tables import changes
from wakeful.store.transactions import Reader, Row, Transaction


@dataclass(frozen=True)
class Offering:
    """Work whose turns may propose a change."""

    work: Work

    def job(self, db: Reader, turn: Turn) -> Job:
        job = self.work.job(db, turn)
        return replace(job, perform=partial(self._perform, job.perform)) if job.may_think else job

    async def _perform(
        self, perform: Callable[[LiveTurn], Awaitable[Completion]], live: LiveTurn
    ) -> Completion:
        return partial(self._complete, await perform(live))

    def _complete(self, write: Completion, tx: Transaction, turn: Turn) -> None:
        write(tx, turn)
        if draft := load_draft(tx, turn):
            drop_draft(tx, draft.change_id)
            _offer(tx, turn, draft, self.title(tx, turn))

    def title(self, db: Reader, turn: Turn) -> str | None:
        return self.work.title(db, turn)

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        self.work.failed(tx, turn, cause)

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        self.work.stepped_aside(tx, turn, waiting=waiting)


def what_it_proposes(db: Reader, turn: Turn) -> str | None:
    """As a report, for a run that would otherwise end with none."""
    draft = load_draft(db, turn)
    is_offered = draft and draft.diff and not was_rejected(db, turn, draft)
    return f"It proposes a change: {escaped(draft.proposal.title)}" if draft and is_offered else None


def was_rejected(db: Reader, turn: Turn, draft: Draft) -> bool:
    """In a chat a person may ask for it after all. One with trouble was closed since it could not land."""
    refused = sa.and_(changes.c.state == "rejected", changes.c.trouble.is_(None))
    return turn.kind == "run" and _twin(db, turn, draft, refused) is not None


def _offer(tx: Transaction, turn: Turn, draft: Draft, speaker: str | None) -> None:
    revised = tx.first(changes.select().where(changes.c.id == draft.change_id))
    if revised and revised.state != "waiting":
        return
    if not (draft.edits and draft.diff):
        if revised:
            why = "The agent's edits undid all of it" if draft.edits else "The agent made no edit"
            tell(tx, revised, f"{why}, so the change waits as it was.")
        return
    if was_rejected(tx, turn, draft):
        return
    twin = None if revised else _twin(tx, turn, draft, changes.c.state.in_(OPEN))
    if twin and twin.state != "waiting":
        tell(tx, twin, "It was proposed again. It is approved already, and waits to be merged.")
        return
    need_id = twin.need_id if twin else _store(tx, turn, draft, revised)
    title, files = draft.proposal.title, listed([escaped(file.path) for file in draft.proposal.files])
    text, run_id = f"**{escaped(title)}** changes {files}.", turn.id if turn.kind == "run" else None
    post(tx, turn.agent_id, "change", text, title=speaker, run_id=run_id, need_id=need_id)
    if run_id and not twin:
        heading, text = f"{speaker} proposes a change", f"{text} Review it under Needs you."
        queue(tx, turn.project_id, turn.agent_id, "decisions", heading, text, run_id=run_id)


def _twin(db: Reader, turn: Turn, draft: Draft, among: sa.ColumnElement[bool]) -> "Row | None":
    """A change of the same author that makes the same edit, though main may have moved since."""
    query = sa.select(changes.c.id, changes.c.proposal).where(
        changes.c.agent_id == turn.agent_id, changes.c.routine_id == draft.routine_id, among
    )
    gist, paths = _gist(draft.proposal, draft.diff), draft.proposal.blobs.keys()
    alike = (
        db.get(changes, one.id) for one in db.all(query) if Proposal.parse(one.proposal).blobs.keys() == paths
    )
    return next((row for row in alike if _gist(Proposal.parse(row.proposal), row.diff) == gist), None)


def _gist(proposal: Proposal, diff: str) -> object:
    if "\nBinary files " in diff:
        return proposal.files
    return [line for line in diff.split("\n") if line[:1] in ("+", "-")]


def _store(tx: Transaction, turn: Turn, draft: Draft, earlier: "Row | None") -> str:
    """Returns the id of its item in Needs you."""
    change_id, revision = draft.change_id, earlier.revision + 1 if earlier else 1
    detail = need_detail(change_id, revision, draft.diff)
    need_id = raise_need(tx, turn, "change", f"change/{change_id}", draft.proposal.title, detail)
    values: dict[str, Any] = {
        "revision": revision,
        "proposal": draft.proposal.to_json(),
        "diff": draft.diff,
        "trouble": None,
        "blobs": draft.proposal.blobs,
        "findings": [finding.to_json() for finding in meant_findings(tx, turn.project_id, draft)],
    }
    if earlier:
        tx.update(changes, change_id, **values)
    else:
        whose = {"project_id": turn.project_id, "agent_id": turn.agent_id, "routine_id": draft.routine_id}
        new = {"id": change_id, "created_at": tx.now, "need_id": need_id, "state": "waiting", "commits": []}
        tx.insert(changes, **whose, **new, **values)
    return need_id
