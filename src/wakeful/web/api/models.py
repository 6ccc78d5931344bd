"""The models that agents call, and what they have cost."""

import sqlalchemy as sa

from wakeful.chats.needs import stop_asking_for_a_model
from wakeful.chats.turns import release_holds
from wakeful.errors import Conflict
from wakeful.models.connections import Trial
from wakeful.projects import budgets, model_list, stored_models
from wakeful.projects.budgets import Spending
from wakeful.projects.model_list import ListedModel
from wakeful.projects.stored_models import ModelFields
from wakeful.store.paging import Page
from wakeful.store.tables import projects
from wakeful.store.transactions import Transaction
from wakeful.web.api.routing import Patch, api_router
from wakeful.web.services import Db, Parts, Services

router = api_router("Models")


@router.get("/models")
async def list_models(parts: Parts) -> Page[ListedModel]:
    """All of them, the environment's first."""
    return Page(items=await model_list.list_models(parts.models), next=None)


@router.post("/models", status_code=201)
async def create_model(parts: Parts, fields: ModelFields) -> ListedModel:
    """Contacts no one. A wrong key shows in its test."""
    model_id = await parts.models.change(parts.db, stored_models.create_model, parts.vault, fields)
    return await _in_effect(parts, model_id)


@router.patch("/models/{model_id}")
async def change_model(parts: Parts, model_id: str, patch: Patch) -> ListedModel:
    """The key stays unless one is given, or the model moves to another server. Null removes it."""
    _refuse_if_read_only(parts, model_id)
    await parts.models.change(parts.db, stored_models.change_model, parts.vault, model_id, patch)
    return await _in_effect(parts, model_id)


@router.delete("/models/{model_id}", status_code=204)
async def delete_model(parts: Parts, model_id: str) -> None:
    """409 while an agent's own choice depends on it."""
    _refuse_if_read_only(parts, model_id)
    await parts.models.change(parts.db, stored_models.delete_model, model_id)
    await parts.db.write(_go_on, has_default=False)


@router.post("/models/{model_id}/test")
async def test_model(parts: Parts, model_id: str) -> Trial:
    """One real tool call, or one question for a model that can only judge. No project is charged."""
    return await parts.models.try_out((await model_list.get_model(parts.models, model_id)).name)


@router.get("/projects/{project_id}/spending")
async def get_spending(db: Db, project_id: str) -> Spending:
    """Today's, in the project's time zone."""
    return await db.read(budgets.spending, project_id)


def _refuse_if_read_only(parts: Services, model_id: str) -> None:
    if model_id in parts.models.in_environment:
        raise Conflict(f"This model is set by {model_id} where the server starts. Change it there.")


async def _in_effect(parts: Services, model_id: str) -> ListedModel:
    await parts.db.write(_go_on, has_default=await parts.models.default() is not None)
    return await model_list.get_model(parts.models, model_id)


def _go_on(tx: Transaction, *, has_default: bool) -> None:
    for project_id in tx.scalars(sa.select(projects.c.id).order_by(projects.c.seq)):
        tx.lock_project(project_id)
        release_holds(tx, project_id)
    if has_default:
        stop_asking_for_a_model(tx)
