"""The parts of the running app that requests use."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from wakeful.changes.reviews import Reviews
from wakeful.chats.notifications.notifier import Notifier
from wakeful.chats.streams import Streams
from wakeful.chats.worker import Worker
from wakeful.projects.models import Models
from wakeful.projects.secrets import Vault
from wakeful.routines.asking import Asking
from wakeful.routines.compiling import Compiler
from wakeful.sources.poller import Poller
from wakeful.store.database import Database
from wakeful.store.group_commit import GroupCommit
from wakeful.tools.kit import Kit
from wakeful.triggers.events import Event
from wakeful.watcher.samples import Sampler
from wakeful.watcher.watcher import Watcher
from wakeful.web.addresses import Addresses


@dataclass(frozen=True)
class Services:
    db: Database
    worker: Worker
    vault: Vault
    addresses: Addresses
    token_digest: str
    intake: GroupCommit[Event, bool]
    compiler: Compiler
    asking: Asking
    watcher: Watcher
    sampler: Sampler
    models: Models
    streams: Streams
    kit: Kit
    notifier: Notifier
    poller: Poller
    reviews: Reviews


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _services(request: Request) -> Services:
    return services_of(request)


async def _db(request: Request) -> Database:
    return services_of(request).db


Parts = Annotated[Services, Depends(_services)]
Db = Annotated[Database, Depends(_db)]
