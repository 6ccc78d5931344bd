"""The sources of a project's events."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, metadata, optional, owner, required, sequence

# What a polled source saw last. `subject` is a digest of what it looked at.
polls = sa.Table(
    "polls",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("source", Text, primary_key=True),
    required("subject", Text),
    optional("state", Json),
    required("notes", Json),
    optional("trouble", Text),
    required("failures", sa.Integer),
    optional("polled_at", Time),
    required("due_at", Time),
)

# A recent change, and the sources that have told of it.
tellings = sa.Table(
    "tellings",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    required("signature", Text),
    optional("commit", Text),
    required("sources", Json),
    required("seen_at", Time),
    sa.Index(None, "project_id", "signature"),
    sa.Index(None, "project_id", "seen_at"),
)
