"""Every table. A change here needs a migration, and a test says so."""

from typing import Any

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, identity, mention, optional, owner, required, sequence

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_N_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_index",
    }
)


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


projects = sa.Table(
    "projects",
    metadata,
    *identity(),
    required("name", Text),
    optional("site_url", Text),
    required("timezone", Text),
    optional("repository", Text),
    required("main_branch", Text),
    required("daily_budget", sa.Float),
    required("parallel_runs", sa.Integer),
    required("crawl", Json),
    optional("sealed_site_login", Text),
    # The host that the operator typed after --site. The API cannot set it.
    optional("allowed_host", Text),
)

# A sign-in link and the session that it becomes.
sign_ins = sa.Table(
    "sign_ins",
    metadata,
    required("digest", Text, primary_key=True),
    required("kind", Text),
    required("expires_at", Time),
)

inventory = sa.Table(
    "inventory",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    required("kind", Text),
    required("name", Text),
    required("field", Text),
    required("declared", sa.Boolean),
    sa.UniqueConstraint("project_id", "kind", "name", "field"),
)

entries = sa.Table(
    "entries",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("key", Text, primary_key=True),
    required("fields", Json),
    required("changed_at", Time),
)

agents = sa.Table(
    "agents",
    metadata,
    *identity(),
    owner("project_id", "projects.id", index=True),
    required("name", Text),
    required("prompt", Text),
    required("permissions", Json),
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
    sa.Index(None, "project_id", "floor", **_where("floor IS NOT NULL")),
    sa.Index(None, "held_until", **_where("held_until IS NOT NULL")),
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
    sa.Index(None, "project_id", "key", unique=True, **_where("closed_at IS NULL")),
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
    optional("key", Text, unique=True),
    required("updated_at", Time),
    sa.Index(None, "agent_id", "seq"),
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

# Each paid call, of a model or a fetch service. Budgets count these, and a deletion gives nothing back.
charges = sa.Table(
    "charges",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    mention("routine_id", "routines.id"),
    required("purpose", Text),
    required("cost", sa.Float),
    required("charged_at", Time),
    sa.Index(None, "project_id", "charged_at"),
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

hooks = sa.Table(
    "hooks",
    metadata,
    *identity(),
    owner("routine_id", "routines.id", index=True),
    required("secret_digest", Text),
    required("per_minute", sa.Integer),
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

# What one look at a watched page saw, compressed. It is kept while a page, a watch or a sighting names it.
readings = sa.Table(
    "readings",
    metadata,
    *identity(),
    required("packed", sa.LargeBinary),
)

# What is fetched, once for all the watches that have the same spec.
pages = sa.Table(
    "pages",
    metadata,
    *identity(),
    # A digest of the spec. A page that nobody may join has none.
    optional("key", Text, unique=True),
    required("host", Text),
    optional("allowed_host", Text),
    optional("due_at", Time, index=True),
    optional("leased_until", Time),
    required("revision", sa.Integer, default=0),
    mention("reading_id", "readings.id"),
    required("validators", Json, default=dict),
    optional("landed_url", Text),
    required("title", Text, default=""),
    required("value_keys", Json, default=list),
    optional("checked_at", Time),
    optional("result", Text),
    optional("reason", Text),
    required("streak", sa.Integer, default=0),
    optional("failing_since", Time),
    optional("fallback_until", Time),
    sa.Index(None, "host", "due_at"),
)

watches = sa.Table(
    "watches",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("page_id", "pages.id", index=True),
    # The routine that was made with it.
    mention("routine_id", "routines.id"),
    optional("name", Text),
    required("url", Text),
    required("spec", Json),
    optional("sealed_spec", Text),
    required("spec_keys", Json),
    required("every_minutes", sa.Integer),
    required("paused", sa.Boolean),
    # Its baseline. That is the page's own, unless the watch has missed checks while paused.
    mention("reading_id", "readings.id"),
    required("sighting_count", sa.Integer, default=0),
    optional("changed_at", Time),
    # The result that its last external.broken was about, until the page is read again.
    optional("broken_by", Text),
    required("fallback_fetches", sa.Integer, default=0),
    required("fallback_cost", sa.Float, default=0.0),
    sa.Index(None, "project_id", "seq"),
)

# A watch's history: each baseline and each change.
sightings = sa.Table(
    "sightings",
    metadata,
    *identity(),
    owner("watch_id", "watches.id"),
    required("number", sa.Integer),
    required("kind", Text),
    required("changes", Json),
    required("added", sa.Integer),
    required("removed", sa.Integer),
    mention("before_id", "readings.id"),
    mention("after_id", "readings.id"),
    sa.UniqueConstraint("watch_id", "number"),
)

# The new entries of a watched feed or sitemap.
posts = sa.Table(
    "posts",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    owner("watch_id", "watches.id"),
    required("title", Text),
    required("link", Text),
    optional("date", Text),
    required("text", Text),
    required("found_at", Time),
    sa.Index(None, "watch_id", "seq"),
    sa.Index(None, "project_id", "found_at"),
)
