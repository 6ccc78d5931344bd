"""Rules and facts that an agent, or a whole project, remembers."""

from wakeful.chats.turns import Turn
from wakeful.store.transactions import Reader


def rules_for(db: Reader, turn: Turn) -> str:
    """All of them, as a part of the instructions. Empty if there are none."""
    return ""


def facts_for(db: Reader, turn: Turn, about: str) -> str:
    """Those that bear on a text, as a part of the prompt. Empty if there are none."""
    return ""
