"""Routines, their runs, and the events and hooks that wake them."""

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
)

routines = sa.Table(
    "routines",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    owner("agent_id", "agents.id", index=True),
    required("name", Text),
    required("instructions", Text),
    required("checks", Json),
    required("paused", sa.Boolean),
    optional("schedule", Json),
    required("catch_up", sa.Boolean),
    optional("next_due_at", Time, index=True),
    optional("event", Json),
    required("revision", sa.Integer, default=0),
    required("batch_seconds", sa.Float),
    required("limits", Json),
    required("daily_budget", sa.Float),
    required("permissions", Json),
    required("paths", Json, default=list),
    required("state", Text, default=""),
    required("failures", sa.Integer, default=0),
    required("causes_told", Json, default=list),
)

listeners = sa.Table(
    "listeners",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("topic", Text, primary_key=True),
    owner("routine_id", "routines.id", primary_key=True, index=True),
)

runs = sa.Table(
    "runs",
    metadata,
    owner("id", "turns.id", primary_key=True),
    owner("routine_id", "routines.id"),
    required("wake_kind", Text),
    required("woke_at", Time),
    required("wake", Json),
    # What makes a run unique, such as its routine and due time.
    optional("key", Text, unique=True),
    optional("payload", Json),
    required("item_count", sa.Integer),
    required("instructions", Text),
    required("checks", Json),
    optional("outcome", Text),
    optional("report", Text),
    sa.Index(None, "routine_id", "wake_kind", "woke_at"),
)

# What a run's checks found. `snapshot` is the routine's next one, until the run ends.
inspections = sa.Table(
    "inspections",
    metadata,
    owner("run_id", "runs.id", primary_key=True),
    required("found", Json),
    optional("snapshot", Json),
    required("site_url", Text),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    owner("routine_id", "routines.id", primary_key=True),
    required("snapshot", Json),
    required("site_url", Text),
    required("turn_seq", sa.BigInteger),
)

events = sa.Table(
    "events",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    required("id", Text),
    required("kind", Text),
    required("body", Json),
    # The end of a run that the end of another started.
    required("second_hop", sa.Boolean),
    required("received_at", Time),
    sa.UniqueConstraint("project_id", "id"),
    sa.Index(None, "project_id", "seq"),
    sa.Index(None, "project_id", "kind", "seq"),
)

# What each listening routine made of an event. Those with an item and no run yet are its open batch.
traces = sa.Table(
    "traces",
    metadata,
    owner("event_seq", "events.seq", primary_key=True),
    owner("routine_id", "routines.id", primary_key=True),
    required("verdict", Text),
    required("reason", Text),
    required("revision", sa.Integer),
    # The places in the rule of the clauses whose questions are open; then what the judge made of each.
    optional("to_judge", Json),
    optional("heard", Json),
    optional("item", Text),
    optional("run_id", Text),
    sa.Index(None, "routine_id", "run_id", "item"),
)

batches = sa.Table(
    "batches",
    metadata,
    owner("routine_id", "routines.id", primary_key=True),
    required("opened_at", Time),
    required("due_at", Time, index=True),
)

# A batch that has closed, up to an event, and waits for the judge.
hearings = sa.Table(
    "hearings",
    metadata,
    owner("routine_id", "routines.id", primary_key=True),
    required("through_seq", sa.BigInteger),
    required("revision", sa.Integer),
)

# The id is a digest of the project, the model, the question and the text.
answers = sa.Table(
    "answers",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    required("model", Text),
    required("question", Text),
    required("probability", sa.Float),
    # What a person says that the answer is.
    optional("truth", sa.Boolean),
)

refusals = sa.Table(
    "refusals",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    mention("agent_id", "agents.id"),
    mention("routine_id", "routines.id"),
    required("text", Text),
    required("code", Text),
    required("message", Text),
)

# It starts a routine, or it is a source of events.
hooks = sa.Table(
    "hooks",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    optional("routine_id", sa.ForeignKey("routines.id", ondelete="CASCADE"), index=True),
    optional("source", Text),
    required("secret_digest", Text),
    # What the provider signs with.
    optional("sealed_secret", Text),
    required("has_pasted_secret", sa.Boolean, default=False),
    required("per_minute", sa.Integer),
    required("paused", sa.Boolean, default=False),
    required("has_published", sa.Boolean, default=False),
    sa.CheckConstraint("(routine_id IS NULL) <> (source IS NULL)", name="hooks_routine_or_source"),
)

deliveries = sa.Table(
    "deliveries",
    metadata,
    sequence(),
    owner("hook_id", "hooks.id"),
    optional("key", Text),
    required("result", Text),
    optional("reason", Text),
    mention("run_id", "turns.id"),
    required("received_at", Time),
    sa.UniqueConstraint("hook_id", "key"),
    sa.Index(None, "hook_id", "seq"),
    sa.Index(None, "hook_id", "result", "received_at"),
)
