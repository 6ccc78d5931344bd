"""Where a project's events come from."""

from functools import partial

from fastapi import Request
from starlette.responses import Response

from wakeful.fetch.network import is_on_loopback
from wakeful.library.search_console import stored as search_console
from wakeful.projects.repository.connections import load_connection
from wakeful.routines.deliveries import list_deliveries
from wakeful.sources.hooks import list_source_hooks
from wakeful.sources.polls import Poll
from wakeful.sources.providers.registry import PROVIDERS
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, draw, in_frame, visit_of
from wakeful.web.services import Parts

router = ScreenRouter()


@router.get("/projects/{id}/sources")
async def sources(request: Request, parts: Parts, id: str) -> Response:
    return await draw(partial(_sources, await parts.poller.polls(id)), visit_of(request), id)


def _sources(polls: list[Poll], db: Reader, visit: Visit, id: str) -> Drawing:
    addresses = visit.services.addresses
    return in_frame(
        db,
        visit,
        "sources/page",
        id,
        polls=polls,
        repository=load_connection(db, id),
        console=search_console.load_connection(db, id),
        providers=PROVIDERS,
        hooks=[
            (hook, addresses.hook(hook.id), list_deliveries(db, hook.id, Paging(limit=20)).items)
            for hook in list_source_hooks(db, id, ALL).items
        ],
        addresses=addresses,
        hooks_are_local=is_on_loopback(addresses.hooks),
    )
