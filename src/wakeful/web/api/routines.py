"""Routines, and the preview of a schedule."""

from pydantic import Field

from wakeful.chats.agents import get_agent
from wakeful.routines import routines
from wakeful.routines.compiling import Subject, WakeUps
from wakeful.routines.routines import Routine, RoutineFields, RoutineSettings
from wakeful.routines.schedules import AskedSchedule
from wakeful.shapes import Instant, Shape
from wakeful.store import tables
from wakeful.store.paging import Page
from wakeful.store.transactions import Reader
from wakeful.tools.toolbox import refuse_unknown_tools
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db, Parts

router = api_router("Routines")


class NewRoutine(WakeUps, RoutineSettings):
    pass


class Preview(AskedSchedule):
    after: Instant | None = None
    count: int = Field(3, ge=1, le=500)


class Times(Shape):
    times: list[Instant]


@router.post("/agents/{agent_id}/routines", status_code=201)
async def create_routine(parts: Parts, agent_id: str, new: NewRoutine) -> Routine:
    refuse_unknown_tools(new.permissions)
    agent = await parts.db.read(get_agent, agent_id)
    fields = await parts.compiler.spell_out(Subject(agent.project_id, agent_id), new.to_json())
    return await parts.db.write(routines.create_routine, agent_id, RoutineFields.parse(fields))


@router.get("/agents/{agent_id}/routines")
async def list_routines(db: Db, agent_id: str, paging: Paged) -> Page[Routine]:
    return await db.read(routines.list_routines, agent_id, paging)


@router.get("/routines/{routine_id}")
async def get_routine(db: Db, routine_id: str) -> Routine:
    return await db.read(routines.get_routine, routine_id)


@router.patch("/routines/{routine_id}")
async def change_routine(parts: Parts, routine_id: str, patch: Patch) -> Routine:
    """`null` removes the schedule or the trigger."""
    refuse_unknown_tools(patch.get("permissions"))
    row = await parts.db.read(Reader.get, tables.routines, routine_id)
    fields = await parts.compiler.spell_out(Subject(row.project_id, row.agent_id, routine_id), patch)
    return await parts.db.write(routines.change_routine, routine_id, fields)


@router.delete("/routines/{routine_id}", status_code=204)
async def delete_routine(db: Db, routine_id: str) -> None:
    """Its receipts and hooks go with it."""
    await db.write(routines.delete_routine, routine_id)


@router.post("/schedules/preview")
async def preview_schedule(db: Db, preview: Preview) -> Times:
    """Words with no `timezone` are read in UTC."""
    after = preview.after or db.clock()
    return Times(times=AskedSchedule.of(preview).spelled_out("UTC", after).upcoming(after, preview.count))
