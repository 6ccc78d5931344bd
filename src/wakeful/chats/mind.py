"""The model at work, through pydantic-ai. This takes a second to import, so only a set model loads it."""

from collections.abc import Sequence
from typing import Any, NoReturn, cast

from pydantic_ai import (
    Agent,
    AgentRunResult,
    DeferredToolRequests,
    DeferredToolResults,
    ModelMessage,
    ModelResponse,
    ModelRetry,
    ModelSettings,
    RunContext,
    TextOutput,
    ToolOutput,
    capture_run_messages,
    exceptions,
)
from pydantic_ai.capabilities import AbstractCapability, ResolveModelId, RetryOnModelErrors
from pydantic_ai.capabilities.retry_on_model_errors import TRANSIENT_MODEL_ERRORS
from pydantic_ai.durable_exec.dbos import DBOSDurability
from pydantic_ai.models.test import TestModel
from pydantic_ai.toolsets import DynamicToolset
from pydantic_ai.usage import UsageLimits

from wakeful.chats import histories
from wakeful.chats.briefs import Brief
from wakeful.chats.live import Held, NeedsApproval, ToolCall
from wakeful.chats.outcomes import Decision, Outcome, Question, Quiet, Report
from wakeful.chats.purse import OutOfBudget, Purse
from wakeful.chats.streams import Streams
from wakeful.chats.thoughts import Accounting, Thought, pass_text_on, toolset_for
from wakeful.chats.transcripts import Transcript, load_transcript
from wakeful.chats.turns import Turn
from wakeful.errors import WakefulError
from wakeful.fetch.network import is_cut_off_from
from wakeful.models.providers import failure_in_words
from wakeful.projects.models import Models
from wakeful.store.database import Database

HOSTED_SECONDS = 180
LOCAL_SECONDS = 900


def _plain_answer(text: str) -> Report:
    """A model that answers in words has something to say. Telling it costs less than losing it."""
    if not text.strip():
        raise ModelRetry("End by calling `report`, `decision` or `quiet`.")
    return Report(report=text)


def _words(text: str) -> str:
    if not text.strip():
        raise ModelRetry("Answer the owner in a few words.")
    return text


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
_REPLIES = [TextOutput(_words), ToolOutput(Question, name="ask"), DeferredToolRequests]


def _is_passing(error: Exception) -> bool:
    """A stall is not tried five times, since each try takes minutes."""
    return isinstance(error, TRANSIENT_MODEL_ERRORS) and not isinstance(error, exceptions.ModelTimeoutError)


def _agent(name: str, output: Sequence[Any], *more: AbstractCapability[Thought]) -> Agent[Thought, object]:
    return Agent(
        # It is never called: each turn names its own model.
        TestModel(),
        name=name,
        deps_type=Thought,
        output_type=output,
        # In a run, tools of a dynamic toolset become durable steps.
        toolsets=[DynamicToolset(toolset_for, per_run_step=False, id="tools")],
        retries=3,
        capabilities=[
            ResolveModelId[Thought](lambda context, _name: context.deps.model),
            Accounting(),
            RetryOnModelErrors(max_attempts=5, retry_on=_is_passing),
            *more,
        ],
    )


class Mind:
    def __init__(self, db: Database, models: Models, streams: Streams, seconds: float | None) -> None:
        self._db = db
        self._models = models
        self._streams = streams
        self._seconds = seconds
        self._purse = Purse(db)
        self._running = _agent("run", _OUTCOMES, DBOSDurability(parallel_execution_mode="sequential"))
        self._replying = _agent("chat", _REPLIES)
        self._summarising = _agent("summary", [str])

    async def decide(self, turn: Turn, brief: Brief) -> Outcome:
        return cast(Outcome, await self._think(self._running, turn, brief))

    async def reply(self, turn: Turn, brief: Brief) -> str | Question:
        return cast(str | Question, await self._think(self._replying, turn, brief))

    async def summarise(self, turn: Turn, brief: Brief) -> str:
        return cast(str, await self._think(self._summarising, turn, brief))

    async def _think(self, agent: Agent[Thought, object], turn: Turn, brief: Brief) -> object:
        earlier = await self._db.read(load_transcript, turn.id) if turn.segment > 1 else None
        history = (
            histories.loaded(earlier.messages)
            if earlier
            else histories.history_of([*brief.past, *brief.lines])
        )
        answers = {call: bool(answer) for call, answer in earlier.approvals.items()} if earlier else {}
        model = await self._models.open(brief.model)
        thought = Thought(self._db, self._purse, self._streams, turn, brief, model, brief.has_outside_text)
        async with model:
            return await self._keep_trying(agent, thought, history, answers)

    async def _keep_trying(
        self,
        agent: Agent[Thought, object],
        thought: Thought,
        history: list[ModelMessage],
        answers: dict[str, bool],
    ) -> object:
        turn, past, has_broken_off = thought.turn, thought.brief.past, False
        while True:
            thought.has_outside_text |= histories.holds_outside_text(history, turn.fence)
            with capture_run_messages() as so_far:
                try:
                    return _output_of(await self._run(agent, thought, history, answers))
                except OutOfBudget as out:
                    self._stop_spending(turn, out, histories.up_to_the_last_request(so_far))
                except exceptions.AgentRunError as error:
                    history, answers = histories.up_to_the_last_request(so_far), {}
                    if isinstance(error, exceptions.ModelContextWindowExceededError):
                        whole = histories.own_part(history)
                        own = [histories.with_short_answers(message, turn.fence) for message in whole]
                        if not past and own == whole:
                            self._fail(thought, error, history)
                        past = past[len(past) // 2 + 1 :]
                        history = histories.history_of([*past, *thought.brief.lines]) + own
                    elif self._broke_off(turn, error) and not has_broken_off:
                        has_broken_off = True
                    else:
                        self._fail(thought, error, history)
            self._streams.clear(turn)

    async def _run(
        self,
        agent: Agent[Thought, object],
        thought: Thought,
        history: list[ModelMessage],
        answers: dict[str, bool],
    ) -> AgentRunResult[object]:
        seconds = self._seconds or (LOCAL_SECONDS if thought.model.is_local else HOSTED_SECONDS)
        settings = ModelSettings(max_retries=0, timeout=seconds, cache=thought.turn.kind != "summary")
        if thought.brief.model.startswith("ollama:"):
            # Unless told, it samples at 1, where a small model garbles its tool calls.
            settings["temperature"] = 0.2
        return await agent.run(
            model=thought.brief.model,
            message_history=history,
            deferred_tool_results=DeferredToolResults(approvals={**answers}) if answers else None,
            instructions=thought.brief.instructions,
            model_settings=settings,
            deps=thought,
            event_stream_handler=pass_text_on if thought.turn.kind == "chat" else None,
            usage=histories.usage_of(history),
            usage_limits=UsageLimits(request_limit=None),
        )

    def _broke_off(self, turn: Turn, error: Exception) -> bool:
        """It stalled, or failed once its text had begun, which pydantic-ai does not try again."""
        is_cut = turn.kind == "chat" and getattr(error, "phase", None) == "read"
        is_in_stream = is_cut or getattr(error, "in_stream", False) or bool(self._streams.text_of(turn))
        return isinstance(error, exceptions.ModelTimeoutError) or (is_in_stream and _is_passing(error))

    def _fail(
        self, thought: Thought, error: exceptions.AgentRunError, history: list[ModelMessage]
    ) -> NoReturn:
        if isinstance(error, exceptions.ModelConnectionError) and is_cut_off_from(thought.model.base_url):
            raise Held.offline(self._db.clock(), _to_resume_from(history)) from None
        raise WakefulError(failure_in_words(error, thought.model)) from None

    def _stop_spending(self, turn: Turn, out: OutOfBudget, history: list[ModelMessage]) -> NoReturn:
        if turn.kind != "run":
            raise WakefulError(f"{out.spent} Raise it, or write again tomorrow.") from None
        raise Held.over_budget(out.spent, _to_resume_from(history)) from None


def _to_resume_from(history: list[ModelMessage]) -> Transcript | None:
    """A turn that has paid nothing starts afresh, with its instructions as they then are."""
    return Transcript(histories.dumped(history)) if histories.usage_of(history).requests else None


def _output_of(result: AgentRunResult[object]) -> object:
    asked = result.output
    if not isinstance(asked, DeferredToolRequests):
        return asked
    calls = [
        ToolCall(c.tool_call_id, c.tool_name, c.args_as_dict(), asked.metadata[c.tool_call_id]["reason"])
        for c in asked.approvals
    ]
    unanswered = dict.fromkeys(call.id for call in calls)
    raise NeedsApproval(calls, Transcript(histories.dumped(result.all_messages()), unanswered))
