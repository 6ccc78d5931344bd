"""Chats, their turns, and what needs a person."""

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

agents = sa.Table(
    "agents",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    required("name", Text),
    required("prompt", Text),
    required("permissions", Json),
    required("kept", sa.Boolean),
    optional("model", Text),
    required("open_web", sa.Boolean),
    required("hosts", Json),
    # One for the whole chat, so that a provider can cache its past.
    required("fence", Text),
    # Once true it stays so, since a reply may repeat what a tool read.
    required("has_read_outside_text", sa.Boolean, default=False),
    # What was said up to a message, in short.
    required("summary", Text, default=""),
    required("summary_through", sa.BigInteger, default=0),
)

turns = sa.Table(
    "turns",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("agent_id", "agents.id"),
    required("thread_id", Text),
    required("kind", Text),
    required("state", Text),
    # The id of the thread while this turn is its live or next one.
    optional("floor", Text, unique=True),
    required("segment", sa.Integer, default=0),
    required("cancelling", sa.Boolean, default=False),
    optional("held_until", Time),
    # Queued, but passed over until its routine is turned on again.
    required("parked", sa.Boolean, default=False),
    optional("note", Text),
    optional("error", Text),
    required("fence", Text),
    required("worked_seconds", sa.Float, default=0.0),
    required("model_calls", sa.Integer, default=0),
    # Calls with a provider's web search. They are apart, because a turn resumes by the count of its own.
    required("searches", sa.Integer, default=0),
    required("input_tokens", sa.Integer, default=0),
    required("output_tokens", sa.Integer, default=0),
    required("cost", sa.Float, default=0.0),
    optional("started_at", Time),
    optional("ended_at", Time),
    sa.CheckConstraint(
        "state IN ('queued', 'active', 'waiting', 'completed', 'missed', 'failed', 'cancelled')",
        name="turns_state",
    ),
    sa.CheckConstraint("state <> 'active' OR floor IS NOT NULL", name="turns_one_live_in_a_thread"),
    sa.Index(None, "thread_id", "seq"),
    sa.Index(None, "thread_id", "state", "parked", "seq"),
    sa.Index(None, "project_id", "seq"),
    sa.Index(None, "project_id", "state", "kind"),
    sa.Index(None, "project_id", "floor", **where("floor IS NOT NULL")),
    sa.Index(None, "held_until", **where("held_until IS NOT NULL")),
)

# The conversation with the model so far, kept while a turn waits or is held.
transcripts = sa.Table(
    "transcripts",
    metadata,
    owner("turn_id", "turns.id", primary_key=True),
    required("messages", Text),
    # By tool call: true, false, or null while nobody has answered.
    required("approvals", Json),
)

steps = sa.Table(
    "steps",
    metadata,
    sequence(),
    owner("turn_id", "turns.id"),
    required("key", Text),
    required("kind", Text),
    required("name", Text),
    optional("input", Text),
    optional("output", Text),
    required("input_tokens", sa.Integer),
    required("output_tokens", sa.Integer),
    required("cost", sa.Float),
    required("started_at", Time),
    required("ended_at", Time),
    sa.UniqueConstraint("turn_id", "key"),
)

needs = sa.Table(
    "needs",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("agent_id", "agents.id"),
    mention("turn_id", "turns.id"),
    required("kind", Text),
    required("key", Text),
    required("title", Text),
    required("detail", Json),
    optional("answer", Text),
    optional("closed_at", Time),
    sa.Index(None, "project_id", "key", unique=True, **where("closed_at IS NULL")),
)

messages = sa.Table(
    "messages",
    metadata,
    *identity(),
    owner("agent_id", "agents.id"),
    required("kind", Text),
    optional("title", Text),
    required("text", Text),
    required("run_count", sa.Integer),
    mention("run_id", "turns.id"),
    mention("need_id", "needs.id"),
    # The chat's own turn that wrote it, or that is to answer it.
    optional("turn_id", Text),
    optional("card", Json),
    optional("key", Text, unique=True),
    required("updated_at", Time),
    sa.Index(None, "agent_id", "seq"),
    sa.Index(None, "agent_id", "kind", "seq"),
)
