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
from wakeful.chats.context import lines_for
from wakeful.chats.live import Limits, LiveTurn
from wakeful.chats.memory import facts_for, rules_for
from wakeful.chats.messages import Message, get_message, post
from wakeful.chats.needs import ask_for_a_model, raise_question
from wakeful.chats.outcomes import Question
from wakeful.chats.prompts import prompt
from wakeful.chats.streams import Streams
from wakeful.chats.tools import Tool
from wakeful.chats.turns import Turn, has_a_turn, open_turn
from wakeful.projects.models import Models
from wakeful.prose import escaped
from wakeful.store.tables import agents, projects, turns
from wakeful.store.transactions import Reader, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind


def say(tx: Transaction, agent_id: str, text: str, need_id: str | None = None) -> Message:
    """Messages sent while the agent is answering share its next turn."""
    agent = tx.get_locked(agents, agent_id)
    message_id = post(tx, agent_id, "person", text, need_id=need_id)
    name_after(tx, agent, text)
    answer_again(tx, agent_id)
    return get_message(tx, message_id)


def answer_again(tx: Transaction, agent_id: str) -> None:
    agent = tx.get_locked(agents, agent_id)
    if not turns_in_hand(tx, agent_id, ["queued"]):
        open_turn(
            tx, "chat", project_id=agent.project_id, agent_id=agent_id, thread_id=agent_id, fence=agent.fence
        )


def turns_in_hand(db: Reader, agent_id: str, states: Sequence[str] = ("queued", "active")) -> Sequence[str]:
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
        project, lines = db.get(projects, turn.project_id), lines_for(db, agent, turn)
        last = lines.pop()
        assert isinstance(last, Line)
        # What changes from turn to turn comes last, so that a provider can cache the rest.
        now = f"It is {db.now.astimezone(ZoneInfo(project.timezone)):%A %Y-%m-%d %H:%M} ({project.timezone})."
        aside = [now, facts_for(db, turn, about=last.text)]
        lines += [Line("user", "\n".join(filter(None, aside))), last]
        site = project.site_url and f"The owner's site is {project.site_url}"
        instructions = "\n".join(filter(None, [prompt("chat"), site, agent.prompt, rules_for(db, turn)]))
        brief = Brief(
            model, instructions, lines, Limits(), self.tools(db, turn), has_outside_text=bool(agent.summary)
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
    elif answer.strip():
        post(tx, turn.agent_id, "reply", answer, turn_id=turn.id)
    stop_cards(tx, turn)
    compact_if_long(tx, turn.agent_id)


async def _without_a_model(_: LiveTurn) -> Completion:
    return _cannot_answer


def _cannot_answer(tx: Transaction, turn: Turn) -> None:
    ask_for_a_model(tx, turn)
    post(tx, turn.agent_id, "notice", "No model is set, so the agent cannot answer. Its routines still run.")
