"""Agents, their chats, and what needs a person."""

from typing import Annotated

from pydantic import StringConstraints

from wakeful.chats import agents, answers, messages, needs, replies
from wakeful.chats.agents import Agent, AgentFields
from wakeful.chats.messages import Message
from wakeful.chats.needs import Need
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.tools.toolbox import refuse_unknown_tools
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db

router = api_router("Agents")

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000)]


class NewMessage(Shape):
    text: Words


class Answer(Shape):
    answer: Words


@router.post("/projects/{project_id}/agents", status_code=201)
async def create_agent(db: Db, project_id: str, fields: AgentFields) -> Agent:
    refuse_unknown_tools(fields.permissions)
    return await db.write(agents.create_agent, project_id, fields)


@router.get("/projects/{project_id}/agents")
async def list_agents(db: Db, project_id: str, paging: Paged) -> Page[Agent]:
    return await db.read(agents.list_agents, project_id, paging)


@router.get("/agents/{agent_id}")
async def get_agent(db: Db, agent_id: str) -> Agent:
    return await db.read(agents.get_agent, agent_id)


@router.patch("/agents/{agent_id}")
async def change_agent(db: Db, agent_id: str, patch: Patch) -> Agent:
    refuse_unknown_tools(patch.get("permissions"))
    return await db.write(agents.change_agent, agent_id, patch)


@router.post("/agents/{agent_id}/messages", status_code=201)
async def send_message(db: Db, agent_id: str, message: NewMessage) -> Message:
    """The agent's answer arrives as a later message."""
    return await db.write(replies.say, agent_id, message.text)


@router.get("/agents/{agent_id}/messages")
async def list_messages(db: Db, agent_id: str, paging: Paged) -> Page[Message]:
    return await db.read(messages.list_messages, agent_id, paging)


@router.get("/projects/{project_id}/needs-you")
async def list_needs(db: Db, project_id: str, paging: Paged) -> Page[Need]:
    return await db.read(needs.list_needs, project_id, paging)


@router.post("/needs-you/{need_id}/answer")
async def answer_need(db: Db, need_id: str, body: Answer) -> Need:
    """A decision takes any words, an approval `approve` or `deny`. Any answer dismisses a connection."""
    return await db.write(answers.answer_need, need_id, body.answer)
