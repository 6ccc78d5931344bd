"""Keeps a routine's small state from one run to the next."""

from wakeful.chats.tools import Done, Shown
from wakeful.errors import TooLarge
from wakeful.store.tables import routines
from wakeful.store.transactions import Transaction
from wakeful.tools.tool import Use, tool

CHARACTERS = 4000


@tool(in_chat=None, in_run="allow", acts=False)
async def save_state(use: Use, note: str) -> Done:
    """Replace the note that this routine's next run is given. The owner does not see it."""
    if len(note) > CHARACTERS:
        raise TooLarge(f"The note may have {CHARACTERS:,} characters. Shorten it.")
    await use.db.write(Transaction.update, routines, use.turn.thread_id, state=note)
    return Done("Saved.", Shown(title="Saved a note for the next run"), is_outside=False)
