"""Gives the checks a project's figures."""

import asyncio
from collections.abc import Collection
from datetime import timedelta

from wakeful.checks.search.figures import Figures
from wakeful.errors import Invalid, WakefulError
from wakeful.fetch.urls import site_url
from wakeful.library.search_console import stored
from wakeful.library.search_console.google import Key, fetch_figures
from wakeful.projects.secrets import Vault
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader, Transaction

_FRESH = timedelta(days=1)


class SearchConsole:
    def __init__(self, db: Database, vault: Vault, allow_private: Collection[str]) -> None:
        self._db = db
        self._vault = vault
        self._allow_private = allow_private

    async def figures(self, project_id: str, checks: Collection[str]) -> Figures | None:
        """From the API if there is a key, and else from the exports. With neither, `keywords` asks."""
        row = await self._db.read(stored.load_key, project_id)
        if row is None:
            exported = await self._db.read(stored.load_exported, project_id)
            if not exported and stored.CHECK in checks:
                await self._db.write(stored.ask_for_figures, project_id)
            return exported
        url, now = await self._site_url(project_id), self._db.clock()
        if row.site_url == url and now - row.read_at < _FRESH and not row.trouble:
            return await asyncio.to_thread(stored.FIGURES.validate_python, row.figures)
        try:
            key = Key.read(self._vault.unseal(row.sealed_key))
            name, figures = await fetch_figures(key, url, now, self._allow_private)
        except WakefulError as error:
            await self._db.write(stored.save_trouble, project_id, str(error))
            return Figures((), trouble=str(error))
        await self._db.write(stored.save_reading, project_id, url, name, figures)
        return figures

    async def connect(self, project_id: str, key: Key) -> None:
        """The key is kept only if the site's figures can be read with it."""
        url = await self._site_url(project_id)
        try:
            name, figures = await fetch_figures(key, url, self._db.clock(), self._allow_private)
        except WakefulError as error:
            raise Invalid(str(error)) from None

        def save(tx: Transaction) -> None:
            stored.save_key(tx, project_id, self._vault.seal(key.model_dump_json()), key.client_email, name)
            stored.save_reading(tx, project_id, url, name, figures)

        await self._db.write(save)

    async def _site_url(self, project_id: str) -> str:
        project = await self._db.read(Reader.get, projects, project_id)
        if project.site_url is None:
            raise Invalid("The project has no site address. Set its siteUrl.")
        return site_url(project.site_url)
