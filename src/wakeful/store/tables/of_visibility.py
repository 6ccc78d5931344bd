"""Visibility in AI answers."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, identity, metadata, owner, required

visibility_settings = sa.Table(
    "visibility_settings",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("settings", Json),
)

ai_answers = sa.Table(
    "ai_answers",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("run_id", "turns.id"),
    required("prompt", Text),
    required("repeat", sa.Integer),
    required("model", Text),
    required("sources", Json),
    required("text", Text),
    sa.UniqueConstraint("run_id", "prompt", "repeat"),
    sa.Index(None, "project_id", "seq"),
)
