"""Alembic runs this file for each command."""

from typing import Literal

from alembic import context

from wakeful.store import columns
from wakeful.store.tables import metadata


def _plain_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration must not change when our own column types do."""
    if kind == "type" and isinstance(item, columns.Text):
        return "sa.Text()"
    if kind == "type" and isinstance(item, columns.Time):
        return "sa.DateTime(timezone=True)"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table="wakeful_version",
    render_as_batch=True,
    render_item=_plain_type,
    # DBOS keeps its tables in the same SQLite file.
    include_name=lambda name, kind, _parents: kind != "table" or name in metadata.tables,
)
context.run_migrations()
