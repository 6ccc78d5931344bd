"""One tool call: approval, its place on the receipt and in the chat, and never making it twice."""

import json
import logging

import sqlalchemy as sa

from wakeful.chats.cards import ANSWER_CHARACTERS, Card
from wakeful.chats.messages import post
from wakeful.chats.steps import KEPT_CHARACTERS, Step, record_step
from wakeful.chats.tools import Call, Done, MustAsk, Shown, Tool
from wakeful.chats.turns import Turn
from wakeful.errors import Conflict, Invalid, NotFound, WakefulError
from wakeful.models.fences import fenced
from wakeful.prose import clipped
from wakeful.store.database import Database
from wakeful.store.tables import agents, messages, steps
from wakeful.store.transactions import Transaction

log = logging.getLogger(__name__)

_INTERRUPTED = (
    "Wakeful stopped during this call, so it may or may not have happened. Look before you repeat it."
)


async def call_tool(db: Database, tool: Tool, call: Call) -> str:
    """What the model is told. Raises `MustAsk`."""
    if tool.asks and not call.is_approved:
        raise MustAsk
    is_new, earlier = await db.write(_begin, tool, call)
    if earlier is not None:
        return earlier
    try:
        if tool.acts and not is_new:
            raise WakefulError(_INTERRUPTED)
        return await db.write(_end, call, await tool.run(call), "done")
    except MustAsk:
        await db.write(_take_back, call)
        raise
    except (Invalid, Conflict, NotFound) as error:
        # Our own words, which at most quote a name. They get a fence that does not make the turn ask more.
        cause, answer = str(error), fenced(str(error), f"{call.turn.fence}-error")
    except WakefulError as error:
        cause = answer = str(error)
    except Exception:
        log.exception("The tool %s met a fault in Wakeful.", tool.name)
        cause = answer = "The tool met a fault in Wakeful. The server's log has the details."
    shown = Shown(title=f"{tool.name} did not work", details={"Cause": clipped(cause, 1000)})
    return await db.write(
        _end, call, Done(f"That did not work. {answer}", shown, is_outside=answer == cause), "failed"
    )


def stop_cards(tx: Transaction, turn: Turn) -> None:
    """The turn has ended, so none of its calls is still running. A crash may have left one that says so."""
    unanswered = sa.select(steps.c.key).where(steps.c.turn_id == turn.id, steps.c.output.is_(None))
    for row in tx.all(messages.select().where(messages.c.key.in_(unanswered))):
        tx.update(messages, row.id, card=row.card | {"state": "stopped"}, updated_at=tx.now)


def _begin(tx: Transaction, tool: Tool, call: Call) -> tuple[bool, str | None]:
    """Whether the call is new, and its answer if it has been made already."""
    if earlier := tx.first(sa.select(steps.c.output).where(_step_of(call))):
        return False, earlier.output
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    step = Step(kind="tool", name=tool.name, input=arguments, started_at=tx.now, ended_at=tx.now)
    record_step(tx, call.turn, call.key, step)
    if call.turn.kind == "chat":
        card = Card(title=tool.name, tool=tool.name, arguments=call.arguments)
        post(tx, call.turn.agent_id, "tool", card.title, card=card, key=call.key, turn_id=call.turn.id)
    return True, None


def _end(tx: Transaction, call: Call, done: Done, state: str) -> str:
    tx.lock_project(call.turn.project_id)
    answer = clipped(done.answer, KEPT_CHARACTERS - 100)
    told = fenced(answer, call.turn.fence) if done.is_outside else answer
    tx.execute(steps.update().where(_step_of(call)), output=told, ended_at=tx.now)
    if row := tx.first(messages.select().where(messages.c.key == call.key)):
        ending = {"state": state, "answer": clipped(answer, ANSWER_CHARACTERS), "isOutside": done.is_outside}
        card = row.card | done.shown.to_json() | ending
        if done.is_outside:
            tx.update(agents, row.agent_id, has_read_outside_text=True)
        tx.update(messages, row.id, text=done.shown.title, card=card, updated_at=tx.now)
    return told


def _take_back(tx: Transaction, call: Call) -> None:
    """The request for approval stands for the call until it is made."""
    tx.lock_project(call.turn.project_id)
    tx.execute(steps.delete().where(_step_of(call)))
    tx.execute(messages.delete().where(messages.c.key == call.key))


def _step_of(call: Call) -> sa.ColumnElement[bool]:
    return sa.and_(steps.c.turn_id == call.turn.id, steps.c.key == call.key)
