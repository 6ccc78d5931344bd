"""A project's open findings."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, metadata, optional, owner, required, sequence

# Each routine's last completed run with checks. That run's occurrences are the ones that count.
coverages = sa.Table(
    "coverages",
    metadata,
    owner("routine_id", "routines.id", primary_key=True),
    required("run_id", Text),
    required("site_url", Text),
    required("checks", Json),
    required("checked_at", Time),
    required("pages", sa.Integer),
    required("capped", sa.Boolean),
    optional("trouble", Text),
)

# A finding as one run left it.
occurrences = sa.Table(
    "occurrences",
    metadata,
    required("run_id", Text, primary_key=True),
    required("finding_id", Text, primary_key=True),
    owner("routine_id", "routines.id", index=True),
    required("severity", Text),
    required("is_verified", sa.Boolean),
    required("since", Time),
    # With its first few pages.
    required("finding", Json),
    required("page_count", sa.Integer),
    # All its pages and their details, compressed. Last, so that SQLite need not read past it.
    required("packed_pages", sa.LargeBinary),
)

dismissals = sa.Table(
    "dismissals",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("finding_id", Text, primary_key=True),
    # As it was then, since it may be gone from every routine by the time someone undoes this.
    required("finding", Json),
)

# How many findings were open from a time on.
tallies = sa.Table(
    "tallies",
    metadata,
    sequence(),
    owner("project_id", "projects.id"),
    required("at", Time),
    required("error", sa.Integer),
    required("warning", sa.Integer),
    required("advice", sa.Integer),
    sa.Index(None, "project_id", "seq"),
)
