"""Sends what is due."""

from wakeful.projects.secrets import Vault
from wakeful.store.database import Database


class Notifier:
    def __init__(self, db: Database, vault: Vault, app_url: str) -> None:
        self._db = db

    async def sweep(self) -> None:
        pass
