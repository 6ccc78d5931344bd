"""The steps of a change from review to main. Each is one transaction, and is safe to take twice."""

from datetime import timedelta

import sqlalchemy as sa

from wakeful.changes.changes import HANDED_OVER, OPEN, PullRequest, latest_event, need_detail, tell
from wakeful.changes.drafts import Draft, is_being_revised, save_draft
from wakeful.changes.proposals import branch_of
from wakeful.chats.messages import post
from wakeful.chats.turns import open_turn
from wakeful.errors import Conflict
from wakeful.prose import escaped, linked
from wakeful.store.tables import agents, changes, events, needs, projects
from wakeful.store.transactions import Reader, Row, Transaction

LOOK_EVERY = timedelta(minutes=5)
"""At a branch that waits to be merged, when no commit on main gives a reason to."""

_NEWS_OF_MAIN = "code.changed"


def approve(tx: Transaction, change_id: str, revision: int) -> None:
    change = tx.get_locked(changes, change_id)
    if change.revision != revision:
        raise Conflict(f"The change is now at revision {change.revision}. Read that one, and approve it.")
    if change.state in ("waiting", "rejected"):
        require_waiting(tx, change)
        place = latest_event(tx, change.project_id)
        seen = {"awaits": _NEWS_OF_MAIN, "due_at": tx.now, "seen_seq": place, "checked_seq": place}
        tx.update(changes, change_id, state="merging", trouble=None, **seen)
        note_commit(tx, change_id, change.proposal["commit"])


def reject(tx: Transaction, change_id: str) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state == "pull_request":
        raise Conflict("The change has a pull request. Close that, and Wakeful will notice.")
    if change.state in ("merging", "merged"):
        raise Conflict("The change has been approved. To undo it, revert its commit.")
    _end(tx, change, "reject", state="rejected", awaits=None)


def ask_for_changes(tx: Transaction, draft: Draft, revision: int, words: str, trouble: str | None) -> None:
    change = tx.get_locked(changes, draft.change_id)
    require_waiting(tx, change)
    if change.revision != revision:
        raise Conflict("The change has just been revised. Read it again.")
    _note_trouble(tx, change, trouble)
    agent = tx.get(agents, change.agent_id)
    # A turn of its own, since a turn has one draft.
    turn_id = open_turn(
        tx, "chat", project_id=agent.project_id, agent_id=agent.id, thread_id=agent.id, fence=agent.fence
    )
    post(tx, agent.id, "person", words, need_id=change.need_id, turn_id=turn_id, key=draft.message_key)
    save_draft(tx, turn_id, draft)


def require_waiting(db: Reader, change: Row) -> None:
    if change.state != "waiting":
        what = "rejected" if change.state == "rejected" else "approved"
        raise Conflict(f"The change has been {what}. Ask the agent for a new one.")
    if is_being_revised(db, change.id):
        raise Conflict("The agent is revising the change. Wait for that, or stop it.")


def note_commit(tx: Transaction, change_id: str, commit: str) -> None:
    """Before it is pushed, since a webhook can tell of it before the push has ended."""
    change = tx.get_locked(changes, change_id)
    tx.update(changes, change_id, commits=list(dict.fromkeys([*change.commits, commit])))


def could_not_land(tx: Transaction, change_id: str, trouble: str) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state == "merging":
        tx.update(changes, change_id, state="waiting", awaits=None, due_at=None)
        _note_trouble(tx, change, trouble)
        tell(tx, change, f"It was not merged. {escaped(trouble)}")


def handed_over(
    tx: Transaction, change_id: str, blobs: dict[str, str | None], pull_request: PullRequest | None
) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state != "merging":
        return
    tx.update(changes, change_id, blobs=blobs, due_at=tx.now + LOOK_EVERY)
    if pull_request:
        _end(tx, change, "approve", state="pull_request", pull_request=pull_request.to_json())
        tell(tx, change, f"It waits as {linked(pull_request.url, f'pull request {pull_request.number}')}.")
    else:
        tx.update(changes, change_id, state="ready")
        command = f"`git merge {branch_of(change_id)}`"
        tell(tx, change, f"You have the main branch checked out, so Wakeful left it alone. Run {command}.")


def merged(tx: Transaction, change_id: str, commit: str) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state in ("merging", *HANDED_OVER):
        awaits = "site.published" if change.findings else None
        merge = {
            "merge_commit": commit,
            "merged_at": tx.now,
            "merged_seq": _place_of(tx, change, commit),
        }
        _end(tx, change, "approve", state="merged", awaits=awaits, due_at=tx.now, **merge)
        then = " Once it is published, the checks will see whether it worked." if awaits else ""
        tell(tx, change, f"It is merged.{then}")


def closed_unmerged(tx: Transaction, change_id: str) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state == "pull_request":
        tx.update(changes, change_id, state="rejected", awaits=None)
        tell(tx, change, "Its pull request was closed without a merge.")


def stranded(tx: Transaction, change_id: str) -> None:
    change = tx.get_locked(changes, change_id)
    if change.state in OPEN:
        trouble = "It was made for a repository that is no longer connected, so it is closed."
        _end(tx, change, "reject", state="rejected", awaits=None, trouble=trouble)
        tell(tx, change, trouble)


def _place_of(db: Reader, change: Row, commit: str) -> int:
    """Among the project's events. A source may have told of the merge, and of its publish, before now."""
    told = sa.select(sa.func.min(events.c.seq)).where(
        events.c.project_id == change.project_id,
        events.c.kind == _NEWS_OF_MAIN,
        events.c.seq > change.checked_seq,
        events.c.body["commit"].as_string() == commit,
        events.c.body["branch"].as_string() == db.get(projects, change.project_id).main_branch,
    )
    return db.scalar(told) or latest_event(db, change.project_id)


def _note_trouble(tx: Transaction, change: Row, trouble: str | None) -> None:
    tx.update(changes, change.id, trouble=trouble)
    tx.update(needs, change.need_id, detail=need_detail(change.id, change.revision, change.diff, trouble))


def _end(tx: Transaction, change: Row, answer: str, **values: object) -> None:
    """Of its time in Needs you."""
    tx.update(changes, change.id, **values)
    still_open = needs.update().where(needs.c.id == change.need_id, needs.c.closed_at.is_(None))
    tx.execute(still_open.values(answer=answer, closed_at=tx.now))
