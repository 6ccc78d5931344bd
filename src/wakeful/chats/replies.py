"""A person writes in a chat, and the agent answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from wakeful.chats.agents import name_after
from wakeful.chats.briefs import Brief, Line
from wakeful.chats.calling import stop_cards
from wakeful.chats.compaction import compact_if_long
from wakeful.chats.conclusions import Completion, Job
from wakeful.chats.context import context_for
from wakeful.chats.live import Limits, LiveTurn
from wakeful.chats.memory import facts_for, rules_for
from wakeful.chats.messages import Message, get_message, post
from wakeful.chats.needs import ask_for_a_model, raise_question, withdraw_approvals
from wakeful.chats.outcomes import Question
from wakeful.chats.prompts import prompt
from wakeful.chats.streams import Streams
from wakeful.chats.tools import Tool
from wakeful.chats.turns import UNFINISHED, Turn, end_turn, get_turn, has_a_turn, open_turn
from wakeful.projects.models import Models
from wakeful.prose import escaped
from wakeful.store.tables import agents, messages, projects, turns
from wakeful.store.transactions import Reader, Row, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind


def say(tx: Transaction, agent_id: str, text: str, need_id: str | None = None) -> Message:
    """Messages sent while the agent is answering share its next turn."""
    agent = tx.get_locked(agents, agent_id)
    # The next turn may make the same call, and two approvals would then make it twice.
    for waiting in turns_in_hand(tx, agent_id, ["waiting"]) if need_id is None else ():
        end_turn(tx, get_turn(tx, waiting), "cancelled")
        withdraw_approvals(tx, waiting)
    name_after(tx, agent, text)
    return get_message(tx, post(tx, agent_id, "person", text, need_id=need_id, turn_id=_next_turn(tx, agent)))


def answer_again(tx: Transaction, agent_id: str) -> None:
    """Does nothing if the last message has been answered, or is being."""
    agent = tx.get_locked(agents, agent_id)
    said = sa.and_(messages.c.agent_id == agent_id, messages.c.kind == "person")
    turn_id = tx.scalar(sa.select(messages.c.turn_id).where(said).order_by(messages.c.seq.desc()).limit(1))
    last = get_turn(tx, turn_id) if turn_id else None
    if last and (
        last.state in ("failed", "cancelled") or (last.state == "completed" and not last.model_calls)
    ):
        # With what that turn had done, so that it is not done twice.
        theirs = sa.and_(messages.c.agent_id == agent_id, messages.c.turn_id == turn_id)
        tx.execute(messages.update().where(theirs), turn_id=_next_turn(tx, agent))


def _next_turn(tx: Transaction, agent: Row) -> str:
    unbegun = sa.select(turns.c.id).where(
        turns.c.thread_id == agent.id, turns.c.state == "queued", turns.c.segment == 0
    )
    return tx.scalar(unbegun) or open_turn(
        tx, "chat", project_id=agent.project_id, agent_id=agent.id, thread_id=agent.id, fence=agent.fence
    )


def turns_in_hand(db: Reader, agent_id: str, states: Sequence[str] = UNFINISHED) -> Sequence[str]:
    """The latest first."""
    query = sa.select(turns.c.id, turns.c.seq).where(turns.c.thread_id == agent_id, turns.c.state.in_(states))
    return [row.id for row in sorted(db.all(query), key=lambda row: -row.seq)]


def is_answering(db: Reader, agent_id: str) -> bool:
    return has_a_turn(db, agent_id)


@dataclass(frozen=True)
class Replies:
    models: Models
    mind: Callable[[], "Mind"]
    streams: Streams
    tools: Callable[[Reader, Turn], Sequence[Tool]]

    def job(self, db: Reader, turn: Turn) -> Job:
        agent = db.get(agents, turn.agent_id)
        if (model := self.models.name_for(agent.model)) is None:
            return Job(_without_a_model, may_think=False)
        project = db.get(projects, turn.project_id)
        context = context_for(db, agent, turn, later_turns=turns_in_hand(db, agent.id, ["queued"]))
        # What changes from turn to turn comes last, so that a provider can cache the rest.
        now = f"It is {db.now.astimezone(ZoneInfo(project.timezone)):%A %Y-%m-%d %H:%M} ({project.timezone})."
        about = " ".join(line.text for line in context.present if isinstance(line, Line))
        aside = Line("user", "\n".join(filter(None, [now, facts_for(db, turn, about=about)])))
        site = project.site_url and f"The owner's site is {project.site_url}"
        instructions = "\n".join(filter(None, [prompt("chat"), site, agent.prompt, rules_for(db, turn)]))
        brief = Brief(
            model,
            instructions,
            [aside, *context.present],
            Limits(),
            self.tools(db, turn),
            past=context.past,
            has_outside_text=agent.has_read_outside_text or context.has_reports,
        )
        return Job(
            partial(self._perform, brief), may_think=True, afterwards=partial(self.streams.clear, turn)
        )

    async def _perform(self, brief: Brief, live: LiveTurn) -> Completion:
        async with live.within(brief.limits):
            return partial(_answer, answer=await self.mind().reply(live.turn, brief))

    def title(self, db: Reader, turn: Turn) -> None:
        return None

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        self._keep_what_was_written(tx, turn)
        post(tx, turn.agent_id, "failure", escaped(cause), turn_id=turn.id)

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        if not waiting:
            self._keep_what_was_written(tx, turn)

    def _keep_what_was_written(self, tx: Transaction, turn: Turn) -> None:
        stop_cards(tx, turn)
        if text := self.streams.text_of(turn).strip():
            post(tx, turn.agent_id, "reply", f"{text} …", turn_id=turn.id)


def _answer(tx: Transaction, turn: Turn, answer: str | Question) -> None:
    if isinstance(answer, Question):
        post(tx, turn.agent_id, "decision", "", need_id=raise_question(tx, turn, answer), turn_id=turn.id)
    else:
        post(tx, turn.agent_id, "reply", answer, turn_id=turn.id)
    stop_cards(tx, turn)
    compact_if_long(tx, turn.agent_id)


async def _without_a_model(_: LiveTurn) -> Completion:
    return _cannot_answer


def _cannot_answer(tx: Transaction, turn: Turn) -> None:
    ask_for_a_model(tx, turn)
    post(tx, turn.agent_id, "notice", "No model is set, so the agent cannot answer. Its routines still run.")
