"""Polls a loopback site with one source, with a real database and no server."""

import asyncio
import json
from contextlib import contextmanager
from datetime import timedelta

from tests.servers import MONDAY
from wakeful.projects.projects import ProjectFields, create_project
from wakeful.projects.secrets import Vault
from wakeful.routines.sites import SiteAccess
from wakeful.store.database import Database
from wakeful.store.engines import open_engines
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader


class Polling:
    def __init__(self, folder, source, site):
        self.now, self.site, self.state = MONDAY, site, None
        self.db = Database(open_engines(None, folder), lambda: self.now)
        self.db.open()
        self.source = source(self.db, SiteAccess(Vault(folder), frozenset({site.host}), None))
        self.id = asyncio.run(self.db.write(create_project, ProjectFields(name="Shop", site_url=site.url)))

    def events(self):
        """Those of one look. The site's requests are then those of this look."""
        self.site.requests.clear()
        self.now += timedelta(minutes=5)
        self.look = asyncio.run(self._look())
        self.state = json.loads(json.dumps(self.look.state))
        return [{"on": event.on, **event.fields} for event in self.look.events]

    def kinds(self, looks=1):
        return [event["on"] for _ in range(looks) for event in self.events()]

    async def _look(self):
        return await self.source.look(await self.db.read(Reader.get, projects, self.id), self.state)


@contextmanager
def polling(folder, source, site):
    poll = Polling(folder, source, site)
    try:
        yield poll
    finally:
        poll.db.close()
