"""Chats and agents, and what is said in them."""

import asyncio
import json
from collections.abc import AsyncIterator

from pydantic import Field
from starlette.responses import Response

from wakeful.chats import agents, messages, replies
from wakeful.chats.agents import NEW_CHAT, Agent, AgentFields
from wakeful.chats.messages import Message
from wakeful.errors import Invalid, WakefulError
from wakeful.shapes import Name, Shape
from wakeful.store.paging import Page
from wakeful.tools.toolbox import refuse_unknown_tools
from wakeful.web.api.routing import Paged, Patch, Words, api_router
from wakeful.web.event_streams import event_stream
from wakeful.web.services import Db, Parts, Services

router = api_router("Agents")


class NewChat(AgentFields):
    name: Name = Field(NEW_CHAT, description="Default: its first message.")
    kept: bool = False


class NewMessage(Shape):
    text: Words


class ChatState(Agent):
    answering: bool


@router.post("/projects/{project_id}/agents", status_code=201)
async def create_agent(parts: Parts, project_id: str, fields: AgentFields) -> Agent:
    await _check(parts, fields.to_json())
    return await parts.db.write(agents.create_agent, project_id, fields)


@router.get("/projects/{project_id}/agents")
async def list_agents(db: Db, project_id: str, paging: Paged) -> Page[Agent]:
    return await db.read(agents.list_agents, project_id, paging, kept=True)


@router.post("/projects/{project_id}/chats", status_code=201)
async def create_chat(parts: Parts, project_id: str, chat: NewChat | None = None) -> Agent:
    """A chat is used through `/agents/{id}`, and becomes an agent when `kept` is set."""
    return await create_agent(parts, project_id, chat or NewChat())


@router.get("/projects/{project_id}/chats")
async def list_chats(db: Db, project_id: str, paging: Paged) -> Page[Agent]:
    return await db.read(agents.list_agents, project_id, paging, kept=False)


@router.get("/agents/{agent_id}")
async def get_agent(db: Db, agent_id: str) -> ChatState:
    return await db.read(
        lambda db: ChatState.of(agents.get_agent(db, agent_id), answering=replies.is_answering(db, agent_id))
    )


@router.patch("/agents/{agent_id}")
async def change_agent(parts: Parts, agent_id: str, patch: Patch) -> Agent:
    await _check(parts, patch)
    return await parts.db.write(agents.change_agent, agent_id, patch)


@router.delete("/agents/{agent_id}", status_code=204)
async def delete_agent(db: Db, agent_id: str) -> None:
    """Its messages, routines and receipts go with it."""
    await db.write(agents.delete_agent, agent_id)


@router.post("/agents/{agent_id}/messages", status_code=201)
async def send_message(db: Db, agent_id: str, message: NewMessage) -> Message:
    """The agent's answer arrives as later messages, and word by word in the chat's stream."""
    return await db.write(replies.say, agent_id, message.text)


@router.get("/agents/{agent_id}/messages")
async def list_messages(db: Db, agent_id: str, paging: Paged) -> Page[Message]:
    return await db.read(messages.list_messages, agent_id, paging)


@router.post("/agents/{agent_id}/stop", status_code=202)
async def stop_reply(parts: Parts, agent_id: str) -> Response:
    """What the agent has written so far is kept. Its routines' runs go on."""
    await parts.db.read(agents.get_agent, agent_id)
    for turn_id in await parts.db.read(replies.turns_in_hand, agent_id):
        await parts.worker.cancel(turn_id)
    return Response(status_code=202)


@router.post("/agents/{agent_id}/retry", status_code=202)
async def retry_reply(db: Db, agent_id: str) -> Response:
    """Have the agent answer the last message again, as after a failure."""
    await db.write(replies.answer_again, agent_id)
    return Response(status_code=202)


@router.get("/agents/{agent_id}/stream")
async def follow_chat(parts: Parts, agent_id: str) -> Response:
    """Server-sent events. `text` has the next piece of the reply, as a JSON string. `reset` voids the pieces
    so far, which have become a message or begin again. `changed` says that there may be new messages."""
    agent = await parts.db.read(agents.get_agent, agent_id)
    return event_stream(_happenings(parts, agent))


async def _happenings(parts: Services, agent: Agent) -> AsyncIterator[str]:
    queue = asyncio.Queue[str | None]()

    def hear(piece: str | None) -> None:
        queue.put_nowait(f"event: text\ndata: {json.dumps(piece)}" if piece else "event: reset\ndata: null")

    async def follow_changes() -> None:
        async for _ in parts.db.changes.follow(agent.project_id, at_most_every=0.25):
            queue.put_nowait("event: changed\ndata: null")
        queue.put_nowait(None)

    following = asyncio.create_task(follow_changes())
    try:
        with parts.streams.listening(agent.id, hear):
            while happening := await queue.get():
                yield happening
    finally:
        following.cancel()


async def _check(parts: Services, fields: dict[str, object]) -> None:
    refuse_unknown_tools(fields.get("permissions"))
    if isinstance(model := fields.get("model"), str):
        try:
            await parts.models.open(model.strip())
        except WakefulError as error:
            raise Invalid(getattr(error, "message", str(error)), field="model") from None
