"""Builds the watcher from settings."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from wakeful.fetch.browser import Browser
from wakeful.fetch.client import Fetcher
from wakeful.fetch.relay import Relay
from wakeful.projects.models import Models
from wakeful.projects.secrets import Vault
from wakeful.settings import Settings
from wakeful.store.database import Database
from wakeful.watcher.apart import Apart
from wakeful.watcher.checking import Checker
from wakeful.watcher.manners import Manners
from wakeful.watcher.repairing import Mender
from wakeful.watcher.samples import Sampler
from wakeful.watcher.visits import Ways
from wakeful.watcher.watcher import Watcher


@asynccontextmanager
async def watching(
    settings: Settings, db: Database, vault: Vault, models: Models
) -> AsyncIterator[tuple[Watcher, Sampler]]:
    async with AsyncExitStack() as parts:
        relay = None
        if settings.fetch_service or settings.fetch_proxy:
            relay = await parts.enter_async_context(Relay(settings.fetch_service, settings.fetch_proxy))
        ways = Ways(
            await parts.enter_async_context(Fetcher()),
            await parts.enter_async_context(Browser(settings.chromium)),
            relay,
            Manners(settings.host_delay, db.clock),
            settings.allow_private,
        )
        apart = Apart()
        mender = Mender(db, apart, models, settings.compile_seconds)
        watcher = Watcher(db, Checker(db, vault, ways, apart, mender, settings.fetch_cost))
        await parts.enter_async_context(watcher.working())
        yield watcher, Sampler(db, ways, apart, models, settings.compile_seconds)
