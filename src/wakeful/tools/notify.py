"""Sends a message to the people that the project notifies."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import StringConstraints

from wakeful.chats.notifications.outbox import audience, queue
from wakeful.chats.tools import Done, Shown
from wakeful.errors import Conflict
from wakeful.prose import listed
from wakeful.shapes import Name
from wakeful.store.transactions import Reader
from wakeful.tools.tool import Definition, Situation, Use, tool

Markdown = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]


def _has_recipients(db: Reader, situation: Situation) -> bool:
    return bool(audience(db, situation.agent.project_id, situation.agent.id, "reports"))


@tool(in_chat="allow", in_run="ask", acts=True, is_useful=_has_recipients)
async def notify(use: Use, title: Name, text: Markdown) -> Done:
    """Send the project's recipients a message. Reports go out without this."""
    turn = use.turn
    if use.assignment is None and use.call.has_outside_text:
        use.needs_approval("It has read text from outside, and this sends a message to other people.")
    run_id = turn.id if use.assignment else None
    hearing = await use.db.write(
        queue, turn.project_id, turn.agent_id, "reports", title, text, run_id=run_id, key=use.call.key
    )
    if not hearing:
        raise Conflict(
            "Nobody gets this agent's reports any more. The owner can add a recipient in Settings."
        )
    names = listed([row.name + ("" if row.digest_hour is None else " (in the digest)") for row in hearing])
    shown = Shown(title=f"Notified {names}", details={"Title": title, "Message": text})
    return Done(f"Queued for {names}.", shown, is_outside=False)


TOOLS: Sequence[Definition] = (notify,)
