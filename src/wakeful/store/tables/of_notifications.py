"""Whom to notify, and what was sent."""

import sqlalchemy as sa

from wakeful.store.columns import (
    Json,
    Text,
    Time,
    identity,
    mention,
    metadata,
    optional,
    owner,
    required,
    sequence,
    where,
)

recipients = sa.Table(
    "recipients",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    required("name", Text),
    required("sealed_url", Text),
    required("label", Text),
    required("is_on_loopback", sa.Boolean),
    required("kinds", Json),
    optional("agent_ids", Json),
    optional("digest_hour", sa.Integer),
    # Of the latest try, which may be a test.
    optional("tried_at", Time),
    optional("error", Text),
    optional("retry_at", Time),
    # Of the latest message from the outbox.
    optional("sent_at", Time),
)

# DBOS has a table named notifications.
outbox = sa.Table(
    "outbox",
    metadata,
    sequence(),
    owner("recipient_id", "recipients.id"),
    mention("run_id", "turns.id"),
    optional("key", Text),
    required("kind", Text),
    required("agent_name", Text),
    required("title", Text),
    # Emptied once it no longer waits, since the chat keeps it.
    required("text", Text),
    optional("link", Text),
    required("state", Text, default="waiting"),
    required("attempts", sa.Integer, default=0),
    optional("error", Text),
    required("created_at", Time),
    optional("sent_at", Time),
    sa.UniqueConstraint("recipient_id", "key"),
    sa.Index(None, "recipient_id", "seq", **where("state = 'waiting'")),
)
