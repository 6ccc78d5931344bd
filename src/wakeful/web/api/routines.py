"""Routines, and the preview of a schedule."""

from pydantic import Field

from wakeful.routines import routines
from wakeful.routines.routines import Routine, RoutineFields
from wakeful.routines.schedules import Schedule
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page
from wakeful.tools.toolbox import refuse_unknown_tools
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db

router = api_router("Routines")


class Preview(Shape):
    cron: str
    timezone: str
    after: Instant | None = None
    count: int = Field(3, ge=1, le=500)


class Times(Shape):
    times: list[Instant]


@router.post("/agents/{agent_id}/routines", status_code=201)
async def create_routine(db: Db, agent_id: str, fields: RoutineFields) -> Routine:
    refuse_unknown_tools(fields.permissions)
    return await db.write(routines.create_routine, agent_id, fields)


@router.get("/agents/{agent_id}/routines")
async def list_routines(db: Db, agent_id: str, paging: Paged) -> Page[Routine]:
    return await db.read(routines.list_routines, agent_id, paging)


@router.get("/routines/{routine_id}")
async def get_routine(db: Db, routine_id: str) -> Routine:
    return await db.read(routines.get_routine, routine_id)


@router.patch("/routines/{routine_id}")
async def change_routine(db: Db, routine_id: str, patch: Patch) -> Routine:
    """`null` removes the schedule or the trigger."""
    refuse_unknown_tools(patch.get("permissions"))
    return await db.write(routines.change_routine, routine_id, patch)


@router.delete("/routines/{routine_id}", status_code=204)
async def delete_routine(db: Db, routine_id: str) -> None:
    """Its receipts and hooks go with it."""
    await db.write(routines.delete_routine, routine_id)


@router.post("/schedules/preview")
async def preview_schedule(db: Db, preview: Preview) -> Times:
    schedule = Schedule.parse({"cron": preview.cron, "timezone": preview.timezone})
    return Times(times=schedule.upcoming(preview.after or db.clock(), preview.count))
