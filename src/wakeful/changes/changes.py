"""A change, as people see it."""

from collections.abc import Sequence
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.changes.drafts import is_being_revised
from wakeful.changes.proposals import File, Proposal, branch_of
from wakeful.chats.messages import post
from wakeful.checks.findings import Finding
from wakeful.prose import clipped
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import changes, events, projects
from wakeful.store.transactions import Reader, Row, Transaction

State = Literal["waiting", "revising", "merging", "ready", "pull_request", "merged", "rejected"]
Verdict = Literal["fixed", "not_fixed"]
HANDED_OVER = ("ready", "pull_request")
"""Approved and pushed as a branch, for a person to merge."""
OPEN = ("waiting", "merging", *HANDED_OVER)

_DIFF_IN_A_NEED = 6000


class PullRequest(Shape):
    number: int
    url: str


class Change(Shape):
    id: str
    project_id: str
    agent_id: str
    routine_id: str | None = Field(description="Null if it was made in a chat.")
    title: str
    state: State = Field(description="`ready` is a branch that waits for the person's own `git merge`.")
    revision: int
    branch: str
    commit: str
    files: list[File]
    diff: str = Field(description="To read, not to apply: characters that cannot be seen are spelled out.")
    trouble: str | None = Field(
        description="Why the last approval did not go through, or there is no verdict."
    )
    pull_request: PullRequest | None
    merge_commit: str | None
    findings: list[Finding] = Field(description="Those that it is meant to fix.")
    verdict: Verdict | None = Field(description="What the checks found once it was published.")
    created_at: Instant
    merged_at: Instant | None


def get_change(db: Reader, change_id: str) -> Change:
    return _change(db, db.get(changes, change_id))


def list_changes(db: Reader, project_id: str, paging: Paging) -> Page[Change]:
    db.get(projects, project_id)
    query = changes.select().where(changes.c.project_id == project_id)
    return page_of(db, query, paging, lambda row: _change(db, row))


def _change(db: Reader, row: Row) -> Change:
    proposal = Proposal.parse(row.proposal)
    return Change.of(
        row,
        state="revising" if row.state == "waiting" and is_being_revised(db, row.id) else row.state,
        title=proposal.title,
        branch=branch_of(row.id),
        commit=proposal.commit,
        files=proposal.files,
    )


def open_changes(db: Reader, project_id: str) -> Sequence[Row]:
    return db.all(changes.select().where(changes.c.project_id == project_id, changes.c.state.in_(OPEN)))


def waits_for_a_merge(db: Reader, project_id: str) -> bool:
    """Whether a person may have merged a change that no source has told of yet."""
    query = sa.select(changes.c.id).where(
        changes.c.project_id == project_id, changes.c.state.in_(HANDED_OVER)
    )
    return db.first(query.limit(1)) is not None


def need_detail(change_id: str, revision: int, diff: str, trouble: str | None = None) -> dict[str, Any]:
    start = clipped(diff, _DIFF_IN_A_NEED)
    return {"changeId": change_id, "revision": revision, "diff": start, "trouble": trouble}


def tell(tx: Transaction, change: Row, text: str, kind: Literal["notice", "failure"] = "notice") -> None:
    """In the chat that it came from."""
    text = f"{text} [See the change](/changes/{change.id})."
    post(tx, change.agent_id, kind, text, title=change.proposal["title"])


def latest_event(db: Reader, project_id: str) -> int:
    return db.scalar(sa.select(sa.func.max(events.c.seq)).where(events.c.project_id == project_id)) or 0
