"""Turns all of an agent's routines on or off, and tells how the built-in agents stand."""

import sqlalchemy as sa
from pydantic import Field

from wakeful.library.catalog import installed_library
from wakeful.library.upgrades import given_ids
from wakeful.routines.routines import change_routine
from wakeful.shapes import Shape
from wakeful.store.tables import agents, projects, routines
from wakeful.store.transactions import Reader, Transaction


class LibraryAgent(Shape):
    key: str = Field(description="Such as `seo`. It stays when the agent is renamed.")
    agent_id: str
    name: str
    summary: str
    routines: int
    routines_on: int


def pause_routines(tx: Transaction, agent_id: str, paused: bool) -> None:
    tx.get_locked(agents, agent_id)
    theirs = sa.select(routines.c.id).where(routines.c.agent_id == agent_id, routines.c.paused != paused)
    for routine_id in tx.scalars(theirs):
        change_routine(tx, routine_id, {"paused": paused})


def library_agents(db: Reader, project_id: str) -> list[LibraryAgent]:
    db.get(projects, project_id)
    ids = given_ids(db, project_id)
    counts = (
        sa.select(
            agents.c.id.label("agent_id"),
            agents.c.name,
            sa.func.count(routines.c.id).label("routines"),
            sa.func.count(routines.c.id).filter(~routines.c.paused).label("routines_on"),
        )
        .outerjoin_from(agents, routines)
        .where(agents.c.id.in_(ids.values()))
        .group_by(agents.c.id, agents.c.name)
    )
    rows = {row.agent_id: row for row in db.all(counts)}
    return [
        LibraryAgent.of(row, key=agent.key, summary=agent.summary)
        for agent in installed_library().agents
        if (row := rows.get(ids.get(agent.key)))
    ]
