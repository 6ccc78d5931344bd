"""Keeps a routine's small state from one run to the next."""

from wakeful.chats.permissions import Tool
from wakeful.errors import TooLarge
from wakeful.routines.assignments import Assignment
from wakeful.store.database import Database
from wakeful.store.tables import routines
from wakeful.store.transactions import Transaction

CHARACTERS = 4000


def tool(db: Database, assignment: Assignment) -> Tool:
    async def save_state(note: str) -> str:
        """Replace the note that this routine's next run is given. The owner does not see it."""
        if len(note) > CHARACTERS:
            raise TooLarge(f"The note may have {CHARACTERS:,} characters. Shorten it.")
        await db.write(Transaction.update, routines, assignment.turn.thread_id, state=note)
        return "Saved."

    return Tool(save_state, default="allow", answers_with_outside_text=False)
