"""What agents remember."""

import sqlalchemy as sa

from wakeful.store.columns import Text, identity, metadata, optional, owner, required

memories = sa.Table(
    "memories",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    # Null if all of the project's agents have it.
    optional("agent_id", Text, index=True),
    required("kind", Text),
    required("text", Text),
    # A digest of its scope and its text.
    required("key", Text),
    required("author", Text),
    # A model wrote it after reading outside text, and no person has vouched for it.
    required("is_outside", sa.Boolean),
    sa.ForeignKeyConstraint(["agent_id"], ["agents.id"], ondelete="CASCADE"),
    sa.UniqueConstraint("project_id", "key"),
    sa.Index(None, "project_id", "kind", "agent_id"),
)
