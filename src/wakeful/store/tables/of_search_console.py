"""Search Console."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, metadata, optional, owner, required

search_keys = sa.Table(
    "search_keys",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("sealed_key", Text),
    required("account", Text),
    required("property", Text),
    optional("site_url", Text),
    optional("figures", Json),
    optional("read_at", Time),
    optional("trouble", Text),
)

search_exports = sa.Table(
    "search_exports",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("kind", Text, primary_key=True),
    required("figures", Json),
    required("uploaded_at", Time),
)
