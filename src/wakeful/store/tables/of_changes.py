"""Agents' edits to the site's repository."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, identity, metadata, optional, owner, required

change_settings = sa.Table(
    "change_settings",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    optional("author_name", Text),
    optional("author_email", Text),
    optional("pull_requests", Text),
)

# What a turn has edited so far. It becomes a change, or its next revision, only if the turn completes.
drafts = sa.Table(
    "drafts",
    metadata,
    owner("turn_id", "turns.id", primary_key=True),
    required("change_id", Text, index=True),
    # The key of the message that began it. A failed reply that is tried again takes its messages along.
    required("message_key", Text, index=True),
    optional("routine_id", Text),
    required("proposal", Json),
    required("diff", Text),
    # By path, a digest of the latest edit.
    required("edits", Json),
)

changes = sa.Table(
    "changes",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("agent_id", "agents.id", index=True),
    # No reference, since a commit stays a routine's when the routine is gone.
    optional("routine_id", Text),
    required("need_id", Text),
    required("state", Text),
    required("revision", sa.Integer),
    required("proposal", Json),
    required("diff", Text),
    optional("trouble", Text),
    # Every commit that is known to be this change: its own, its merges, a squash.
    required("commits", Json),
    # By path, the blob that merging it gives.
    required("blobs", Json),
    optional("pull_request", Json),
    optional("merge_commit", Text),
    optional("merged_at", Time),
    required("findings", Json),
    optional("verdict", Text),
    # Places among the project's events: at the merge, at the last look, and of the last publish checked.
    required("merged_seq", sa.BigInteger, default=0),
    required("seen_seq", sa.BigInteger, default=0),
    required("checked_seq", sa.BigInteger, default=0),
    # The kind of event that calls for another look, and when one is due without it.
    optional("awaits", Text, index=True),
    optional("due_at", Time),
    sa.CheckConstraint(
        "state IN ('waiting', 'merging', 'ready', 'pull_request', 'merged', 'rejected')", name="changes_state"
    ),
    sa.Index(None, "project_id", "seq"),
)
