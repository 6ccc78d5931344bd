"""What opens a project's repository."""

import sqlalchemy as sa

from wakeful.store.columns import Text, metadata, optional, owner

repository_credentials = sa.Table(
    "repository_credentials",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    optional("sealed_login", Text),
    optional("sealed_key", Text),
    optional("public_key", Text),
)
