"""What the watcher says in the chat by itself. Changes reach the chat through routines."""

from wakeful.chats.agents import first_agent_id
from wakeful.chats.messages import post
from wakeful.chats.notifications.outbox import queue
from wakeful.prose import escaped_with_code, linked
from wakeful.routines.inventory import watch_names
from wakeful.routines.listeners import listening, rule_of
from wakeful.store.columns import new_id
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.match import match


def tell_repaired(tx: Transaction, watch: Row, what: str) -> None:
    text = f"{linked(watch.url)} has a new design, and the watch was repaired. {escaped_with_code(what)}"
    _tell(tx, watch, _chats(tx, watch), text)


def tell_broken(tx: Transaction, watch: Row, event: Event, *, could_not_repair: bool) -> None:
    """A routine that waits for a change would otherwise just never run again."""
    text = f"{linked(watch.url)} can no longer be read. {escaped_with_code(event.fields['reason'])}"
    chats = _chats(tx, watch)
    if could_not_repair:
        text += f" The watch could not be repaired. [Pick the part to watch again](/watches/{watch.id}/pick)."
    else:
        awake = [row for row in listening(tx, watch.project_id, [event.on], watch.id) if not row.paused]
        chats -= {row.agent_id for row in awake if match(rule_of(row), event).verdict == "matched"}
    _tell(tx, watch, chats, text)
    # One key, so that a recipient who hears from several of these agents is told once.
    title, key = f"The watch {_name(tx, watch)} broke", new_id("break")
    for agent_id in sorted(chats):
        queue(tx, watch.project_id, agent_id, "failures", title, _with_link(watch, text), key=key)


def routines_hearing(db: Reader, watch: Row) -> list[Row]:
    """The routines that a change or a break of this watch may wake."""
    hearing = listening(db, watch.project_id, ["external.changed", "external.broken"], watch.id)
    return sorted(hearing, key=lambda routine: routine.name)


def _chats(db: Reader, watch: Row) -> set[str]:
    """Those of the agents that wait for this watch, or else the project's first."""
    waiting = {row.agent_id for row in routines_hearing(db, watch)}
    return waiting or set(filter(None, [first_agent_id(db, watch.project_id)]))


def _tell(tx: Transaction, watch: Row, agent_ids: set[str], text: str) -> None:
    for agent_id in sorted(agent_ids):
        post(tx, agent_id, "notice", _with_link(watch, text), title=_name(tx, watch))


def _name(db: Reader, watch: Row) -> str:
    return watch_names(db, watch.project_id, [watch.id])[watch.id]


def _with_link(watch: Row, text: str) -> str:
    return f"{text}\n\n[Open the watch](/watches/{watch.id})"
