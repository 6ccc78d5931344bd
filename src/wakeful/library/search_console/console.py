"""Gives the checks a project's figures."""

from wakeful.checks.search.figures import Figures
from wakeful.projects.secrets import Vault
from wakeful.store.database import Database


class SearchConsole:
    def __init__(self, db: Database, vault: Vault) -> None:
        self._db = db
        self._vault = vault

    async def figures(self, project_id: str) -> Figures | None:
        return None
