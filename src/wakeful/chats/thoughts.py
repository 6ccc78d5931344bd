"""What pydantic-ai calls back while the model is at work: its tools, its limits, and its receipt."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import pydantic_ai
from pydantic_ai import (
    AgentStreamEvent,
    ApprovalRequired,
    FunctionToolset,
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    RequestUsage,
    RunContext,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.capabilities import AbstractCapability

from wakeful.chats.briefs import Brief
from wakeful.chats.calling import call_tool
from wakeful.chats.histories import dumped, holds_outside_text
from wakeful.chats.messages import post
from wakeful.chats.purse import Purse
from wakeful.chats.steps import Step, record_step
from wakeful.chats.streams import Streams
from wakeful.chats.tools import Call, MustAsk, Tool
from wakeful.chats.transcripts import drop_transcript
from wakeful.chats.turns import Turn
from wakeful.chats.written_calls import make_real
from wakeful.models.priced import PricedModel
from wakeful.projects.budgets import charge
from wakeful.projects.secrets import digest
from wakeful.store.database import Database
from wakeful.store.transactions import Transaction


@dataclass
class Thought:
    """One turn's use of the model."""

    db: Database
    purse: Purse
    streams: Streams
    turn: Turn
    brief: Brief
    model: PricedModel
    has_outside_text: bool
    """Once true it stays so, also when a history is shrunk."""


def toolset_for(context: RunContext[Thought]) -> FunctionToolset[Thought]:
    return FunctionToolset([_adapted(tool) for tool in context.deps.brief.tools], id="tools")


def _adapted(tool: Tool) -> pydantic_ai.Tool[Thought]:
    async def call(context: RunContext[Thought], /, **arguments: Any) -> str:
        thought = context.deps
        key = _key(context, f"tool/{digest(context.tool_call_id or '')[:16]}")
        has_outside_text = thought.has_outside_text or holds_outside_text(
            context.messages, thought.turn.fence
        )
        try:
            return await call_tool(
                thought.db,
                tool,
                Call(thought.turn, key, arguments, has_outside_text, context.tool_call_approved),
            )
        except MustAsk as asking:
            raise ApprovalRequired({"reason": str(asking)}) from None

    return pydantic_ai.Tool.from_schema(
        call,
        tool.name,
        tool.description,
        dict(tool.parameters),
        takes_ctx=True,
        sequential=True,
        strict=False,
    )


def _key(context: RunContext[Thought], what: str) -> str:
    turn = context.deps.turn
    return f"{turn.id}/{turn.segment}/{context.usage.requests}/{what}"


async def pass_text_on(context: RunContext[Thought], events: AsyncIterable[AgentStreamEvent]) -> None:
    thought = context.deps
    async for event in events:
        match event:
            case (
                PartStartEvent(part=TextPart(content=piece))
                | PartDeltaEvent(delta=TextPartDelta(content_delta=piece))
            ) if piece:
                thought.streams.add(thought.turn, piece)


class Accounting(AbstractCapability[Thought]):
    """Stops before a call that a limit or a budget forbids, and writes each on the receipt once it has ended.

    pydantic-ai's own cost limit stops after a call, and drops an answer that is paid for.
    """

    async def wrap_model_request(
        self,
        ctx: RunContext[Thought],
        *,
        request_context: Any,
        handler: Callable[[Any], Awaitable[ModelResponse]],
    ) -> ModelResponse:
        thought, key = ctx.deps, _key(ctx, "model")

        async def answer() -> ModelResponse:
            response = await handler(request_context)
            # A larger model that writes a call out is more likely quoting one.
            if thought.model.is_local:
                tools = request_context.model_request_parameters.tool_defs
                make_real(response, tools, f"call_{digest(key)[:16]}")
            return response

        if thought.turn.kind != "run":
            # It has no workflow, so after a crash its calls are new ones.
            key += f"/{thought.turn.model_calls}"
        elif ctx.usage.requests < thought.turn.model_calls:
            # The workflow is passing a call that was made and recorded before a crash.
            return await answer()
        thought.brief.limits.allow_a_call(
            ctx.usage.requests, thought.brief.spent + float(ctx.usage.cost or 0)
        )
        async with thought.purse.paying(thought.turn, thought.brief.routine_budget) as account:
            started_at = thought.db.clock()
            try:
                response = await answer()
            except BaseException:
                await asyncio.shield(_pay_for_a_broken_answer(thought, request_context.messages))
                raise
            calls = [f"{call.tool_name}({call.args_as_json_str()})" for call in response.tool_calls]
            step = Step(
                kind="model",
                name=thought.brief.model,
                output="\n".join(filter(None, [response.text, *calls])),
                input_tokens=response.usage.input_tokens,
                output_tokens=response.usage.output_tokens,
                cost=float(response.usage.cost or 0),
                started_at=started_at,
                ended_at=thought.db.clock(),
            )
            account.last_cost = step.cost
            await thought.db.write(_record, thought.turn, key, step, response.text if calls else None)
        if calls:
            thought.streams.clear(thought.turn)
        return response


async def _pay_for_a_broken_answer(thought: Thought, history: list[ModelMessage]) -> None:
    """The provider bills what it had written, but reports no tokens. One is about 4 characters."""
    if written := thought.streams.text_of(thought.turn):
        usage = RequestUsage(input_tokens=len(dumped(history)) // 4, output_tokens=len(written) // 4)
        cost = float(thought.model.cost_of(ModelResponse([], usage=usage)))
        await thought.db.write(charge, thought.turn.project_id, None, "turn", cost)


def _record(tx: Transaction, turn: Turn, key: str, step: Step, words_before_calls: str | None) -> None:
    record_step(tx, turn, key, step)
    if turn.kind == "run":
        return
    # From here on, the chat's messages say more of what was done.
    drop_transcript(tx, turn.id)
    if turn.kind == "chat" and words_before_calls and words_before_calls.strip():
        post(tx, turn.agent_id, "reply", words_before_calls, turn_id=turn.id)
