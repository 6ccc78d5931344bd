"""Workflows on DBOS, in our own database. One that is interrupted resumes at its last finished step."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection

import sqlalchemy as sa
from dbos import DBOS, DBOSConfig, SetWorkflowID

from wakeful.store.transactions import Segment

# DBOS resumes only work of its own version, which by default is a hash of the code.
VERSION = "1"


def _workflow_id(segment: Segment) -> str:
    return f"{segment.turn_id}/{segment.number}"


class Workflows:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def start(self, work: Callable[[Segment], Awaitable[None]]) -> None:
        """Resume interrupted workflows, on this event loop, and be ready for more."""
        config: DBOSConfig = {
            "name": "wakeful",
            "system_database_url": self._engine.url.render_as_string(hide_password=False),
            "system_database_engine": self._engine,
            "application_version": VERSION,
            "use_listen_notify": False,
            "log_level": "ERROR",
        }
        # DBOS adds its own handler, which prints tracebacks, to a logger that has none.
        logger = logging.getLogger("dbos")
        logger.handlers[:] = [logging.NullHandler()]
        DBOS(config=config)
        logger.propagate = True

        # DBOS stores the arguments, so they are plain values that no later version can fail to read.
        @DBOS.workflow(name="turn")
        async def workflow(turn_id: str, number: int) -> None:
            await work(Segment(turn_id, number))

        self._workflow = workflow
        DBOS.launch()

    async def stop(self) -> None:
        await asyncio.to_thread(DBOS.destroy, destroy_registry=True)

    async def run(self, segment: Segment) -> None:
        with SetWorkflowID(_workflow_id(segment)):
            await self._workflow(*segment)

    async def which_go_on(self, segments: Collection[Segment]) -> dict[Segment, bool]:
        """For each segment that has a workflow, whether that is still to end."""
        by_id = {_workflow_id(segment): segment for segment in segments}
        known = await DBOS.list_workflows_async(workflow_ids=list(by_id), load_input=False, load_output=False)
        return {by_id[found.workflow_id]: found.status in ("ENQUEUED", "PENDING") for found in known}
