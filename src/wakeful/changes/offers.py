"""The transaction that completes a turn also puts its draft up for review."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from wakeful.changes.changes import HANDED_OVER, need_detail, tell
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
    return f"It proposes a change: {escaped(draft.proposal.title)}" if draft and draft.diff else None


def _offer(tx: Transaction, turn: Turn, draft: Draft, speaker: str | None) -> None:
    revised = tx.first(changes.select().where(changes.c.id == draft.change_id))
    if revised and revised.state != "waiting":
        return
    if not (draft.edits and draft.diff):
        if revised:
            why = "The agent's edits undid all of it" if draft.edits else "The agent made no edit"
            tell(tx, revised, f"{why}, so the change waits as it was.")
        return
    twin = None if revised else _twin(tx, turn, draft)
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


def _twin(db: Reader, turn: Turn, draft: Draft) -> "Row | None":
    """An open change of the same author that makes the same edit, though main may have moved since."""
    query = changes.select().where(
        changes.c.agent_id == turn.agent_id,
        changes.c.routine_id == draft.routine_id,
        changes.c.state.in_(["waiting", "merging", *HANDED_OVER]),
    )
    gist = _gist(draft.proposal, draft.diff)
    return next((row for row in db.all(query) if _gist(Proposal.parse(row.proposal), row.diff) == gist), None)


def _gist(proposal: Proposal, diff: str) -> object:
    if "\nBinary files " in diff:
        return proposal.files
    return [file.path for file in proposal.files], [one for one in diff.split("\n") if one[:1] in ("+", "-")]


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
