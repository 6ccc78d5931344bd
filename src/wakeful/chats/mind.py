"""The model at work, through pydantic-ai. This takes a second to import, so only a set model loads it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from pydantic_ai import (
    Agent,
    AgentRunResult,
    DeferredToolRequests,
    DeferredToolResults,
    FunctionToolset,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    ModelRetry,
    RunContext,
    TextOutput,
    TextPart,
    ToolCallPart,
    ToolOutput,
    UserPromptPart,
    capture_run_messages,
    exceptions,
)
from pydantic_ai.capabilities import AbstractCapability, RetryOnModelErrors
from pydantic_ai.durable_exec.dbos import DBOSDurability
from pydantic_ai.models import Model
from pydantic_ai.toolsets import DynamicToolset
from pydantic_ai.usage import RunUsage, UsageLimits

from wakeful.chats.briefs import Brief, Line
from wakeful.chats.live import Held, NeedsApproval, ToolCall
from wakeful.chats.outcomes import Decision, Outcome, Quiet, Report
from wakeful.chats.permissions import Tool
from wakeful.chats.steps import Step, record_step
from wakeful.chats.transcripts import Transcript, load_transcript
from wakeful.chats.turns import Turn
from wakeful.errors import WakefulError
from wakeful.fetch.network import is_cut_off_from
from wakeful.models.fences import fenced
from wakeful.models.providers import failure_in_words
from wakeful.projects.secrets import digest
from wakeful.store.database import Database


def _plain_answer(text: str) -> Report:
    """A model that answers in words has something to say. Telling it costs less than losing it."""
    if not text.strip():
        raise ModelRetry("End by calling `report`, `decision` or `quiet`.")
    return Report(report=text)


def _quiet(ctx: RunContext[Any]) -> Quiet:
    """End the run and tell nobody. Only when nothing is worth a person's attention."""
    # Given arguments, or beside a report, this call is refused, so what the model had to say is not lost.
    response = next(message for message in reversed(ctx.messages) if isinstance(message, ModelResponse))
    if {call.tool_name for call in response.tool_calls} & {"report", "decision"}:
        raise ModelRetry("A run that has something to tell is not quiet.")
    return Quiet()


_OUTCOMES = [
    ToolOutput(Report, name="report"),
    ToolOutput(Decision, name="decision"),
    ToolOutput(_quiet, name="quiet"),
    TextOutput(_plain_answer),
    DeferredToolRequests,
]


@dataclass(frozen=True)
class _Job:
    turn: Turn
    brief: Brief


class Mind:
    def __init__(self, db: Database, model: Model) -> None:
        self._db = db
        self._model = model
        # Tools of a dynamic toolset become durable steps. Plain tools would run again after a crash.
        self._agent = Agent(
            self._model,
            name="agent",
            deps_type=_Job,
            toolsets=[DynamicToolset(_toolset, per_run_step=False, id="tools")],
            model_settings={"max_retries": 0},
            retries=3,
            capabilities=[
                _WithinLimits(),
                _StepRecorder(db),
                RetryOnModelErrors(max_attempts=5),
                DBOSDurability(parallel_execution_mode="sequential"),
            ],
        )

    async def decide(self, turn: Turn, brief: Brief) -> Outcome:
        return cast(Outcome, await self._think(turn, brief, _OUTCOMES))

    async def reply(self, turn: Turn, brief: Brief) -> str:
        return cast(str, await self._think(turn, brief, [str, DeferredToolRequests]))

    async def _think(self, turn: Turn, brief: Brief, output: Sequence[Any]) -> object:
        earlier = await self._db.read(load_transcript, turn.id)
        history = (
            ModelMessagesTypeAdapter.validate_json(earlier.messages) if earlier else _messages(brief.lines)
        )
        answers = {call: bool(answer) for call, answer in earlier.approvals.items()} if earlier else {}
        with capture_run_messages() as so_far:
            try:
                result: AgentRunResult[object] = await self._agent.run(
                    message_history=history,
                    deferred_tool_results=DeferredToolResults(approvals={**answers}) if answers else None,
                    instructions=brief.instructions,
                    output_type=output,
                    deps=_Job(turn, brief),
                    usage=_usage_of(history),
                    usage_limits=UsageLimits(request_limit=None),
                )
            except exceptions.AgentRunError as error:
                is_unreachable = isinstance(error, exceptions.ModelConnectionError)
                if is_unreachable and is_cut_off_from(self._model.base_url):
                    raise Held.offline(self._db.clock(), Transcript(_json(so_far))) from None
                raise WakefulError(failure_in_words(error, self._model)) from None
        if isinstance(result.output, DeferredToolRequests):
            calls = [ToolCall(c.tool_call_id, c.tool_name, c.args_as_dict()) for c in result.output.approvals]
            unanswered = dict.fromkeys(call.id for call in calls)
            raise NeedsApproval(calls, Transcript(_json(result.all_messages()), unanswered))
        return result.output


def _messages(lines: Sequence[Line]) -> list[ModelMessage]:
    return [
        ModelRequest([UserPromptPart(line.text)])
        if line.speaker == "user"
        else ModelResponse([TextPart(line.text)])
        for line in lines
    ]


def _json(messages: list[ModelMessage]) -> str:
    return ModelMessagesTypeAdapter.dump_json(messages).decode()


def _usage_of(messages: Sequence[ModelMessage]) -> RunUsage:
    """What this turn has used, so that its limits hold across a wait. A chat's past names no model."""
    usage = RunUsage()
    for message in messages:
        if isinstance(message, ModelResponse) and message.model_name:
            usage.incr(message.usage)
            usage.requests += 1
    return usage


def _toolset(context: RunContext[_Job]) -> FunctionToolset[_Job]:
    toolset = FunctionToolset[_Job](id="tools")
    for tool, permission in context.deps.brief.tools:
        if permission != "deny":
            toolset.add_function(_guarded(tool, context.deps.turn), requires_approval=permission == "ask")
    return toolset


def _guarded(tool: Tool, turn: Turn) -> Callable[..., Awaitable[str]]:
    @wraps(tool.function)
    async def call(*args: object, **arguments: object) -> str:
        try:
            answer = await tool.function(*args, **arguments)
        except WakefulError as error:
            return f"That did not work:\n{fenced(str(error), turn.fence)}"
        return fenced(answer, turn.fence) if tool.answers_with_outside_text else answer

    return call


class _WithinLimits(AbstractCapability[_Job]):
    """Stops before a call. pydantic-ai's cost limit stops after one, and drops an answer that is paid for."""

    async def before_model_request(self, ctx: RunContext[_Job], request_context: Any) -> Any:
        ctx.deps.brief.limits.allow_a_call(ctx.usage.requests, float(ctx.usage.cost or 0))
        return request_context


@dataclass
class _StepRecorder(AbstractCapability[_Job]):
    """Writes each model call and tool call on the receipt as soon as it has finished."""

    db: Database

    async def wrap_model_request(
        self,
        ctx: RunContext[_Job],
        *,
        request_context: Any,
        handler: Callable[[Any], Awaitable[ModelResponse]],
    ) -> ModelResponse:
        started_at = self.db.clock()
        response = await handler(request_context)
        calls = [f"{call.tool_name}({call.args_as_json_str()})" for call in response.tool_calls]
        step = Step(
            kind="model",
            name=ctx.model.model_id,
            output="\n".join(filter(None, [response.text, *calls])),
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            cost=float(response.usage.cost or 0),
            started_at=started_at,
            ended_at=self.db.clock(),
        )
        await self._record(ctx, "model", step)
        return response

    async def wrap_tool_execute(
        self,
        ctx: RunContext[_Job],
        *,
        call: ToolCallPart,
        tool_def: Any,
        args: Any,
        handler: Callable[[Any], Awaitable[Any]],
    ) -> Any:
        started_at = self.db.clock()
        answer = await handler(args)
        step = Step(
            kind="tool",
            name=call.tool_name,
            input=call.args_as_json_str(),
            output=str(answer),
            started_at=started_at,
            ended_at=self.db.clock(),
        )
        await self._record(ctx, f"tool/{digest(call.tool_call_id)}", step)
        return answer

    async def _record(self, ctx: RunContext[_Job], key: str, step: Step) -> None:
        turn = ctx.deps.turn
        await self.db.write(record_step, turn, f"{turn.segment}/{ctx.run_step}/{key}", step)
