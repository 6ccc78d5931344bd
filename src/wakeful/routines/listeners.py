"""The index of which routines hear an event, so that it costs one lookup however many routines exist.

A routine listens to topics. A topic is a kind of event, or a kind and one watch: each of a project's
thousands of watches may have a routine of its own.
"""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from wakeful.store.tables import built_ins, listeners, routines
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.rules import Clause, Rule, values_listed

DORMANT = sa.and_(routines.c.paused, sa.exists().where(built_ins.c.thing_id == routines.c.id))
"""A built-in routine that is off. Every project has many, so they leave no trace."""

_LISTENING = sa.select(
    *routines.c["id", "agent_id", "name", "paused", "event", "revision", "batch_seconds"]
).where(
    ~DORMANT,
    routines.c.id.in_(
        sa.select(listeners.c.routine_id).where(
            listeners.c.project_id == sa.bindparam("project_id"),
            listeners.c.topic.in_(sa.bindparam("topics", expanding=True)),
        )
    ),
)


def set_listener(tx: Transaction, project_id: str, routine_id: str, rule: Rule | None) -> None:
    tx.execute(listeners.delete().where(listeners.c.routine_id == routine_id))
    topics = {topic for clause in rule.when for topic in _topics(clause)} if rule else set()
    tx.insert_all(
        listeners, [{"project_id": project_id, "topic": t, "routine_id": routine_id} for t in topics]
    )


def listening(
    db: Reader, project_id: str, kinds: Sequence[str], watch_id: str | None = None
) -> Sequence[Row]:
    topics = [*kinds, *(f"{kind}/{watch_id}" for kind in kinds if watch_id)]
    return db.all(_LISTENING, project_id=project_id, topics=topics)


def rule_of(routine: Row) -> Rule:
    return Rule.parse(routine.event["rule"])


def _topics(clause: Clause) -> Iterator[str]:
    named = next(filter(None, (values_listed(part.choices, "watchId") for part in clause.where or ())), None)
    yield from (f"{clause.on}/{watch_id}" for watch_id in named) if named else [clause.on]
