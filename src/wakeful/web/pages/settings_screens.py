"""The settings of an agent and of a project."""

from functools import partial

from fastapi import Request
from starlette.responses import Response

from wakeful.chats.agents import get_agent
from wakeful.chats.memory import list_memory
from wakeful.chats.notifications.recipients import list_recipients
from wakeful.chats.skills import list_skills
from wakeful.models.connections import CHAT_PROVIDERS, JUDGE_PROVIDERS, is_only_a_judge
from wakeful.projects.budgets import spending
from wakeful.projects.model_list import ListedModel, list_models
from wakeful.store.transactions import Reader
from wakeful.tools.extensions.mcp_servers import list_servers
from wakeful.tools.extensions.searxng import get_search
from wakeful.tools.toolbox import list_tools
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, draw, in_frame, of_agent, visit_of
from wakeful.web.services import Parts

router = ScreenRouter()


@router.screen("/agents/{id}/settings")
def agent_settings(db: Reader, visit: Visit, id: str) -> Drawing:
    models = visit.services.models
    names = {*models.in_environment.values(), *(row.name for row in models.stored)}
    return of_agent(
        db,
        visit,
        "settings/agent",
        get_agent(db, id),
        default_model=models.name_for(),
        model_names=sorted(name for name in names if not is_only_a_judge(name)),
        tools=list_tools(visit.services.kit, db, id),
        memory=list_memory(db, id, ALL).items[::-1],
        skills=list_skills(db, id, ALL).items[::-1],
        servers=list_servers(db, id, ALL).items[::-1],
    )


@router.get("/projects/{id}/settings")
async def project_settings(request: Request, parts: Parts, id: str) -> Response:
    """Listing the models may load their library, which no transaction should wait for."""
    return await draw(partial(_project_settings, await list_models(parts.models)), visit_of(request), id)


def _project_settings(models: list[ListedModel], db: Reader, visit: Visit, id: str) -> Drawing:
    return in_frame(
        db,
        visit,
        "settings/project",
        id,
        models=models,
        chat_providers=CHAT_PROVIDERS,
        judge_providers=JUDGE_PROVIDERS,
        spending=spending(db, id),
        recipients=list_recipients(db, id, ALL).items[::-1],
        search=get_search(db, visit.services.kit.settings),
    )
