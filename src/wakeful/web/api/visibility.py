"""Visibility in AI answers."""

from typing import Annotated

from fastapi import Query

from wakeful.library.visibility.answers import Measurement, list_answers, list_measurements
from wakeful.library.visibility.rates import Answer
from wakeful.library.visibility.settings import VisibilitySettings, load_settings, save_settings
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, api_router
from wakeful.web.services import Db

router = api_router("Visibility")


@router.get("/projects/{project_id}/visibility")
async def get_visibility_settings(db: Db, project_id: str) -> VisibilitySettings:
    return await db.read(load_settings, project_id)


@router.put("/projects/{project_id}/visibility")
async def set_visibility_settings(
    db: Db, project_id: str, settings: VisibilitySettings
) -> VisibilitySettings:
    await db.write(save_settings, project_id, settings)
    return settings


@router.get("/projects/{project_id}/visibility/measurements")
async def list_visibility_measurements(db: Db, project_id: str, paging: Paged) -> Page[Measurement]:
    """One for each run, by the names and domains that are set now."""
    return await db.read(list_measurements, project_id, paging)


@router.get("/projects/{project_id}/visibility/answers")
async def list_visibility_answers(
    db: Db, project_id: str, paging: Paged, run_id: Annotated[str | None, Query(alias="runId")] = None
) -> Page[Answer]:
    return await db.read(list_answers, project_id, paging, run_id)
