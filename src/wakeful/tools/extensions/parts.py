"""What the extensions keep while the app runs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wakeful.projects.secrets import Vault
from wakeful.settings import Settings
from wakeful.store.database import Database


class Extensions:
    pass


@asynccontextmanager
async def extending(settings: Settings, db: Database, vault: Vault) -> AsyncIterator[Extensions]:
    yield Extensions()
