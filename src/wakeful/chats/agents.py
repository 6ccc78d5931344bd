"""An agent is a chat that is kept."""

from wakeful.chats.permissions import Permissions
from wakeful.shapes import Instant, Name, Prose, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, projects
from wakeful.store.transactions import Reader, Transaction


class AgentFields(Shape):
    merged_fields = ("permissions",)

    name: Name
    prompt: Prose = ""
    permissions: Permissions = {}


class Agent(AgentFields):
    id: str
    project_id: str
    created_at: Instant


def create_agent(tx: Transaction, project_id: str, fields: AgentFields) -> Agent:
    tx.lock_project(project_id)
    return get_agent(tx, tx.create(agents, "agt", project_id=project_id, **dict(fields)))


def change_agent(tx: Transaction, agent_id: str, patch: dict[str, object]) -> Agent:
    fields = AgentFields.of(tx.get_locked(agents, agent_id)).patched(patch)
    tx.update(agents, agent_id, **dict(fields))
    return get_agent(tx, agent_id)


def get_agent(db: Reader, agent_id: str) -> Agent:
    return Agent.of(db.get(agents, agent_id))


def list_agents(db: Reader, project_id: str, paging: Paging) -> Page[Agent]:
    db.get(projects, project_id)
    return page_of(db, agents.select().where(agents.c.project_id == project_id), paging, Agent.of)
