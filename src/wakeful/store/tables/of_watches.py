"""Watches, and what they have seen."""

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
