"""A person writes in an agent's chat, and the agent answers."""

from functools import partial
from typing import TYPE_CHECKING

from wakeful.chats.briefs import Brief, Line
from wakeful.chats.conclusions import Completion, Job
from wakeful.chats.live import Limits, LiveTurn
from wakeful.chats.messages import Message, get_message, post
from wakeful.chats.needs import ask_for_a_model
from wakeful.chats.prompts import prompt
from wakeful.chats.turns import Turn, open_turn
from wakeful.errors import WakefulError
from wakeful.models.fences import fenced
from wakeful.projects.budgets import spent_budget
from wakeful.prose import clipped, escaped
from wakeful.store.database import Database
from wakeful.store.tables import agents, messages, turns
from wakeful.store.transactions import Reader, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind

CONTEXT_MESSAGES = 15
REPORT_CHARACTERS = 6000


def say(tx: Transaction, agent_id: str, text: str) -> Message:
    """Messages sent while the agent is answering share its next turn."""
    agent = tx.get_locked(agents, agent_id)
    message_id = post(tx, agent_id, "person", text)
    if tx.first(turns.select().where(turns.c.thread_id == agent_id, turns.c.state == "queued")) is None:
        open_turn(tx, "chat", project_id=agent.project_id, agent_id=agent_id, thread_id=agent_id)
    return get_message(tx, message_id)


def is_answering(db: Reader, agent_id: str) -> bool:
    return db.first(turns.select().where(turns.c.floor == agent_id)) is not None


class Replies:
    def __init__(self, db: Database, mind: "Mind | None") -> None:
        self._db = db
        self._mind = mind

    def job(self, db: Reader, turn: Turn) -> Job:
        return Job(partial(self._perform, _brief(db, turn)), may_think=True)

    async def _perform(self, brief: Brief, live: LiveTurn) -> Completion:
        if self._mind is None:
            return _cannot_answer
        if spent := await self._db.read(spent_budget, live.turn.project_id):
            raise WakefulError(f"{spent} Raise it, or write again tomorrow.")
        async with live.within(brief.limits):
            return partial(_answer, text=await self._mind.reply(live.turn, brief))

    def title(self, db: Reader, turn: Turn) -> None:
        return None

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        post(tx, turn.agent_id, "failure", escaped(cause))

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        """Nothing waits on a reply."""


def _brief(db: Reader, turn: Turn) -> Brief:
    latest = messages.select().where(messages.c.agent_id == turn.agent_id).order_by(messages.c.seq.desc())
    # Each has its own share, so that a burst of reports cannot push the person's words out.
    talk = messages.c.kind.in_(["person", "reply"])
    shares = (latest.where(talk), latest.where(~talk, messages.c.kind != "quiet"))
    rows = [row for share in shares for row in db.all(share.limit(CONTEXT_MESSAGES))]
    lines = [_line(Message.of(row), turn) for row in sorted(rows, key=lambda row: row.seq)]
    if not lines or lines[-1].speaker == "agent":
        # The person wrote while the last answer was under way, so that answer stands after their words.
        lines.append(Line("user", "Answer my last message too."))
    starting_prompt = db.get(agents, turn.agent_id).prompt
    return Brief(f"{prompt('chat')}\n{starting_prompt}".strip(), lines, Limits())


def _line(message: Message, turn: Turn) -> Line:
    if message.kind in ("person", "reply"):
        return Line("user" if message.kind == "person" else "agent", message.text)
    # A report quotes pages and payloads, so it is data here too.
    told = fenced(f"{message.title or ''}\n{clipped(message.text, REPORT_CHARACTERS)}", turn.fence)
    return Line("user", f"A {message.kind} from {message.created_at:%Y-%m-%d %H:%M} UTC:\n{told}")


def _answer(tx: Transaction, turn: Turn, text: str) -> None:
    post(tx, turn.agent_id, "reply", text)


def _cannot_answer(tx: Transaction, turn: Turn) -> None:
    ask_for_a_model(tx, turn)
    post(tx, turn.agent_id, "notice", "No model is set, so the agent cannot answer. Its routines still run.")
