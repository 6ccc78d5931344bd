"""Durable work on DBOS: a turn's segment is a workflow, which resumes at its last step after a crash."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from typing import Any

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSConfig

NAME = "wakeful"
QUEUE = "turns"
WORKFLOW = "turn"
# DBOS resumes only work of its own version, which by default is a hash of the code.
VERSION = "1"

Segment = tuple[str, int]


def _workflow_id(turn_id: str, segment: int) -> str:
    return f"{turn_id}/{segment}"


class WorkQueue:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._client = DBOSClient(system_database_engine=engine, application_name=NAME, lazy=True)
        self._running = False
        self._stopping = False
        self._tasks: set[asyncio.Task[Any] | None] = set()

    async def start(self, work: Callable[[str, int], Awaitable[None]]) -> None:
        """Run queued and interrupted work, on this event loop."""
        config: DBOSConfig = {
            "name": NAME,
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

        @DBOS.workflow(name=WORKFLOW)
        async def workflow(turn_id: str, segment: int) -> None:
            if self._stopping:
                raise asyncio.CancelledError
            self._tasks.add(task := asyncio.current_task())
            try:
                await work(turn_id, segment)
            finally:
                self._tasks.discard(task)

        DBOS.launch()
        await DBOS.register_queue_async(QUEUE)
        self._running = True
        self.wake()

    async def stop(self) -> None:
        """Stop taking work. What is under way stays pending, and resumes at the next start."""
        self._running, self._stopping = False, True
        # Work that outlived DBOS would meet its absence as an error, and fail for good.
        interrupted = [task for task in self._tasks if task and task.cancel()]
        await asyncio.gather(*interrupted, return_exceptions=True)
        await asyncio.to_thread(DBOS.destroy, destroy_registry=True)

    def enqueue(self, connection: sa.Connection, turn_id: str, segment: int) -> None:
        options: Any = {
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "workflow_id": _workflow_id(turn_id, segment),
            "app_version": VERSION,
        }
        self._client.enqueue_in_transaction(connection, options, turn_id, segment)

    def wake(self) -> None:
        """Look at the queue now, not at its next poll."""
        if self._running:
            DBOS.wake_queue(QUEUE)

    async def ended(self, segments: Collection[Segment]) -> list[Segment]:
        """Those of the segments that no workflow is carrying out, or will."""
        if not segments:
            return []
        by_id = {_workflow_id(*segment): segment for segment in segments}
        alive = await DBOS.list_workflows_async(
            workflow_ids=list(by_id), status=["ENQUEUED", "PENDING"], load_input=False, load_output=False
        )
        return [by_id[id] for id in by_id.keys() - {workflow.workflow_id for workflow in alive}]
