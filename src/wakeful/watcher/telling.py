"""What the watcher says in the chat by itself. Changes reach the chat through routines."""

import sqlalchemy as sa

from wakeful.chats.messages import post
from wakeful.prose import escaped, linked
from wakeful.routines.inventory import watch_names
from wakeful.store.tables import agents, listeners, routines
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.match import match
from wakeful.triggers.rules import Clause, Rule, values_listed


def tell_repaired(tx: Transaction, watch: Row, what: str) -> None:
    text = f"{linked(watch.url)} has a new design, and the watch was repaired. {escaped(what)}"
    _tell(tx, watch, _chats(tx, watch), text)


def tell_broken(tx: Transaction, watch: Row, event: Event, *, could_not_repair: bool) -> None:
    """A routine that waits for a change would otherwise just never run again."""
    text = f"{linked(watch.url)} can no longer be read. {escaped(event.fields['reason'])}"
    chats = _chats(tx, watch)
    if could_not_repair:
        text += " The watch could not be repaired. Open it, and pick the part to watch again."
    else:
        hearing = _listening(tx, watch.project_id, "external.broken")
        chats -= {agent_id for agent_id, rule in hearing if match(rule, event).verdict == "matched"}
    _tell(tx, watch, chats, text)


def routines_hearing(db: Reader, watch: Row) -> list[Row]:
    """The routines that a change or a break of this watch may wake."""
    query = (
        sa.select(*routines.c["id", "agent_id", "name", "paused", "event"])
        .where(routines.c.id.in_(_listeners_of(watch.project_id, "external.changed", "external.broken")))
        .order_by(routines.c.seq)
    )
    return [row for row in db.all(query) if any(_is_about(one, watch.id) for one in _rule(row).when)]


def _is_about(clause: Clause, watch_id: str) -> bool:
    named = (values_listed(part.choices, "watchId") for part in clause.where or ())
    return clause.on.startswith("external.") and all(watch_id in ids for ids in named if ids)


def _chats(db: Reader, watch: Row) -> set[str]:
    """Those of the agents that wait for this watch, or else the project's first."""
    first = (
        sa.select(agents.c.id).where(agents.c.project_id == watch.project_id).order_by(agents.c.seq).limit(1)
    )
    return {row.agent_id for row in routines_hearing(db, watch)} or set(db.scalars(first))


def _listening(db: Reader, project_id: str, kind: str) -> list[tuple[str, Rule]]:
    query = sa.select(routines.c.agent_id, routines.c.event).where(
        routines.c.id.in_(_listeners_of(project_id, kind)), ~routines.c.paused
    )
    return [(row.agent_id, _rule(row)) for row in db.all(query)]


def _listeners_of(project_id: str, *kinds: str) -> "sa.Select[str]":
    return sa.select(listeners.c.routine_id).where(
        listeners.c.project_id == project_id, listeners.c.kind.in_(kinds)
    )


def _rule(routine: Row) -> Rule:
    return Rule.parse(routine.event["rule"])


def _tell(tx: Transaction, watch: Row, agent_ids: set[str], text: str) -> None:
    title = watch_names(tx, watch.project_id, [watch.id])[watch.id]
    for agent_id in sorted(agent_ids):
        post(tx, agent_id, "notice", text, title=title)
