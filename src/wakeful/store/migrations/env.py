"""Alembic runs this file for each command."""

from alembic import context

from wakeful.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table="wakeful_version",
    render_as_batch=True,
    # DBOS keeps its tables in the same SQLite file.
    include_name=lambda name, kind, _parents: kind != "table" or name in metadata.tables,
)
context.run_migrations()
