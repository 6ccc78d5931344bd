"""Alembic migrations. They are only ever appended to once a release has used them."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from wakeful.errors import WakefulError


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(connection: sa.Connection) -> None:
    """Bring the tables up to date, inside the caller's transaction."""
    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise WakefulError(
            f"The database was written by a newer Wakeful ({error}). Upgrade Wakeful to open it."
        ) from error
