"""Looks for what time alone has made due: schedules, batches, and turns that were held."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

from wakeful.chats.turns import projects_with_ended_holds, release_ended_holds
from wakeful.errors import DatabaseUnavailable, NotFound
from wakeful.routines.batches import due_batches, wake_on_batch
from wakeful.routines.due import due_routines, wake_on_schedule
from wakeful.store.database import Database
from wakeful.store.transactions import Reader, Transaction

log = logging.getLogger(__name__)

_Change = Callable[[Transaction, str], None]


async def wake_what_is_due(db: Database) -> None:
    for change, id in await db.read(_what_is_due):
        try:
            # A routine may have been deleted since the reading.
            with suppress(NotFound):
                await db.write(change, id)
        except DatabaseUnavailable:
            raise
        except Exception:
            log.exception("Waking %s met a fault in Wakeful. The others go on.", id)


def _what_is_due(db: Reader) -> list[tuple[_Change, str]]:
    return [
        *((wake_on_schedule, routine_id) for routine_id in due_routines(db)),
        *((wake_on_batch, routine_id) for routine_id in due_batches(db)),
        *((release_ended_holds, project_id) for project_id in projects_with_ended_holds(db)),
    ]


async def keep_sweeping(sweep: Callable[[], Awaitable[None]], *, every: float) -> NoReturn:
    last_outage = None
    while True:
        try:
            await sweep()
            last_outage = None
        except DatabaseUnavailable as outage:
            if last_outage is None:
                log.warning("%s Work goes on when it is back.", outage)
            last_outage = outage
        except Exception:
            log.exception("A sweep met a fault in Wakeful.")
        await asyncio.sleep(every)
