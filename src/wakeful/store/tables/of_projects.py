"""Projects, and what they have."""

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
    required("site_poll", Text),
    optional("sealed_site_login", Text),
    optional("sealed_wordpress_login", Text),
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
