"""Writes a migration for what changed in `tables.py`: `python -m wakeful.store.migrations "Add x."`."""

import sys

import sqlalchemy as sa
from alembic import command
from alembic.script import ScriptDirectory

from wakeful.store.migrations import alembic_config, migrate

with sa.create_engine("sqlite://").begin() as connection:
    migrate(connection)
    config = alembic_config(connection)
    number = len(list(ScriptDirectory.from_config(config).walk_revisions())) + 1
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
