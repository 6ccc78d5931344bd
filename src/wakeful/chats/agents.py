"""A chat is a conversation, and an agent is a chat that is kept. One table holds both."""

from typing import Annotated

import sqlalchemy as sa
from pydantic import AfterValidator, Field

from wakeful.chats.permissions import Permissions
from wakeful.chats.turns import admit, new_fence
from wakeful.errors import Conflict, Invalid
from wakeful.fetch.urls import host_of, site_url
from wakeful.prose import clipped
from wakeful.shapes import Instant, Name, Prose, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, built_ins, projects, routines, turns
from wakeful.store.transactions import Reader, Row, Transaction

NEW_CHAT = "New chat"

Host = Annotated[Name, AfterValidator(lambda typed: host_of(site_url(typed)))]


class AgentFields(Shape):
    merged_fields = ("permissions",)

    name: Name
    prompt: Prose = ""
    kept: bool = Field(True, description="False for a chat that is not an agent.")
    model: Name | None = Field(None, description="Default: the installation's.")
    permissions: Permissions = {}
    hosts: list[Host] = Field(
        [], max_length=200, description="Beside the site and its watches, it may fetch these."
    )
    open_web: bool = Field(False, description="Whether it may fetch any public page.")


class Agent(AgentFields):
    id: str
    project_id: str
    created_at: Instant


def create_agent(tx: Transaction, project_id: str, fields: AgentFields) -> Agent:
    tx.lock_project(project_id)
    return get_agent(tx, tx.create(agents, "agt", project_id=project_id, fence=new_fence(), **dict(fields)))


def change_agent(tx: Transaction, agent_id: str, patch: dict[str, object]) -> Agent:
    fields = AgentFields.of(tx.get_locked(agents, agent_id)).patched(patch)
    if not fields.kept and tx.first(sa.select(routines.c.id).where(routines.c.agent_id == agent_id)):
        raise Invalid("An agent that has routines is kept. Delete those first.", field="kept")
    tx.update(agents, agent_id, **dict(fields))
    return get_agent(tx, agent_id)


def name_after(tx: Transaction, agent: Row, first_words: str) -> None:
    if agent.name == NEW_CHAT and not agent.kept:
        tx.update(agents, agent.id, name=clipped(" ".join(first_words[:500].split()), 60) or NEW_CHAT)


def delete_agent(tx: Transaction, agent_id: str) -> None:
    """Its messages, routines and receipts go with it."""
    agent = tx.get_locked(agents, agent_id)
    live = sa.select(turns.c.id).where(turns.c.project_id == agent.project_id, turns.c.state == "active")
    if tx.first(live.where(turns.c.agent_id == agent_id, turns.c.kind != "summary")):
        raise Conflict("It is at work. Stop its reply, or cancel its runs, and then delete it.")
    tx.execute(agents.delete().where(agents.c.id == agent_id))
    admit(tx, agent.project_id)


def get_agent(db: Reader, agent_id: str) -> Agent:
    return Agent.of(db.get(agents, agent_id))


def first_agent_id(db: Reader, project_id: str) -> str | None:
    """Where news of the whole project goes. Nobody may be reading a built-in agent that is off."""
    is_built_in = sa.exists().where(built_ins.c.thing_id == agents.c.id)
    is_on = sa.exists().where(routines.c.agent_id == agents.c.id, ~routines.c.paused)
    theirs = sa.select(agents.c.id).where(agents.c.project_id == project_id)
    first: str | None = db.scalar(
        theirs.order_by(agents.c.kept.desc(), sa.and_(is_built_in, ~is_on), agents.c.seq).limit(1)
    )
    return first


def list_agents(db: Reader, project_id: str, paging: Paging, kept: bool | None = None) -> Page[Agent]:
    db.get(projects, project_id)
    query = agents.select().where(agents.c.project_id == project_id)
    return page_of(db, query if kept is None else query.where(agents.c.kept == kept), paging, Agent.of)
