"""Runs and their receipts."""

from wakeful.routines import items, runs
from wakeful.routines.runs import Receipt, Run
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db, Parts

router = api_router("Runs")


@router.post("/routines/{routine_id}/run", status_code=202)
async def run_now(db: Db, routine_id: str) -> Receipt:
    """This works while the routine is paused, too."""
    return await db.write(runs.run_by_hand, routine_id)


@router.get("/routines/{routine_id}/runs")
async def list_runs(db: Db, routine_id: str, paging: Paged) -> Page[Run]:
    return await db.read(runs.list_runs, routine_id, paging)


@router.get("/projects/{project_id}/runs")
async def list_project_runs(db: Db, project_id: str, paging: Paged) -> Page[Run]:
    return await db.read(runs.list_project_runs, project_id, paging)


@router.get("/runs/{run_id}")
async def get_run(db: Db, run_id: str) -> Receipt:
    return await db.read(runs.get_receipt, run_id)


@router.get("/runs/{run_id}/items")
async def list_items(db: Db, run_id: str, paging: Paged) -> Page[items.Item]:
    return await db.read(items.list_items, run_id, paging)


@router.post("/runs/{run_id}/cancel")
async def cancel_run(parts: Parts, run_id: str) -> Receipt:
    """A live run stays `active` until its work has stopped. A run that has ended stays as it is."""
    await parts.db.read(runs.run_row, run_id)
    await parts.worker.cancel(run_id)
    return await parts.db.read(runs.get_receipt, run_id)


@router.post("/runs/{run_id}/again", status_code=202)
async def run_again(db: Db, run_id: str) -> Receipt:
    """Run the routine as it is now, on this run's items or payload."""
    return await db.write(runs.run_again, run_id)
