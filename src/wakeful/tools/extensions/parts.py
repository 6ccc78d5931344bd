"""What the extensions keep while the app runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from wakeful.projects.repository.mirrors import Mirrors
from wakeful.projects.secrets import Vault
from wakeful.routines.sweep import keep_sweeping
from wakeful.settings import Settings
from wakeful.store.database import Database
from wakeful.tools.extensions import sandbox
from wakeful.tools.extensions.computers import Computers
from wakeful.tools.extensions.mcp_link import McpLink


@dataclass(frozen=True)
class Extensions:
    mcp: McpLink
    computers: Computers


@asynccontextmanager
async def extending(
    settings: Settings, db: Database, vault: Vault, mirrors: Mirrors
) -> AsyncIterator[Extensions]:
    extensions = Extensions(McpLink(db, vault), Computers(db, settings.data, mirrors))
    chores = [
        asyncio.create_task(sandbox.why_not()),
        asyncio.create_task(keep_sweeping(extensions.mcp.refresh_stale, every=600)),
        asyncio.create_task(keep_sweeping(extensions.computers.remove_abandoned, every=60)),
    ]
    try:
        yield extensions
    finally:
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
