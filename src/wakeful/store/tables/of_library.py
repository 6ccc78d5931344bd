"""The built-in agents."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, metadata, owner, required

# Each agent, routine and skill that a project was given. The row stays when the thing is deleted.
built_ins = sa.Table(
    "built_ins",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("key", Text, primary_key=True),
    required("thing_id", Text, unique=True),
    # By field, a digest of what was given. A field that now has another was edited.
    required("given", Json),
)

# A digest of the library that a project was last brought up to.
editions = sa.Table(
    "editions",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("digest", Text),
)
