"""All that a run starts with. Nothing else carries over from earlier runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wakeful.chats.live import Limits
from wakeful.chats.permissions import Permissions
from wakeful.chats.turns import Turn
from wakeful.routines.inventory import names_in
from wakeful.routines.items import SHOWN_IN_FULL, Item, list_items
from wakeful.routines.runs import Wake, brings_something
from wakeful.store.paging import Paging
from wakeful.store.tables import agents, projects, routines, runs, watches
from wakeful.store.transactions import Reader
from wakeful.triggers.rules import Rule

_ASSIGNMENT = (
    sa.select(
        *runs.c["wake", "payload", "item_count", "instructions", "checks"],
        *routines.c["name", "state", "limits", "daily_budget", "permissions", "event"],
        *agents.c["prompt", "model"],
        *projects.c["site_url", "timezone"],
        sa.exists().where(watches.c.project_id == projects.c.id).label("has_watches"),
    )
    .select_from(runs.join(routines).join(agents).join(projects, projects.c.id == routines.c.project_id))
    .where(runs.c.id == sa.bindparam("id"))
)


@dataclass(frozen=True)
class Assignment:
    turn: Turn
    name: str
    prompt: str
    model: str | None
    instructions: str
    checks: Sequence[str]
    state: str
    site_url: str | None
    timezone: str
    has_watches: bool
    wake: Wake
    payload: Any
    item_count: int
    items: Sequence[Item]
    """Those shown in full: the latest, in the order that they came."""
    more_items: str | None
    """The cursor of the rest."""
    names: Mapping[str, str]
    """Of the routines and watches that the items are about, by id."""
    questions: Sequence[str]
    """What the trigger asks of an item that code cannot answer."""
    limits: Limits
    daily_budget: float
    permissions: Permissions

    @property
    def brings_something(self) -> bool:
        return brings_something(self.wake, self.payload)


def load_assignment(db: Reader, turn: Turn) -> Assignment:
    row = db.all(_ASSIGNMENT, id=turn.id)[0]._asdict()
    page = list_items(db, turn.id, Paging(limit=SHOWN_IN_FULL)) if row["item_count"] else None
    trigger, wake = row.pop("event"), Wake.parse(row.pop("wake"))
    clauses = Rule.parse(trigger["rule"]).when if trigger and page else ()
    return Assignment(
        wake=wake,
        limits=Limits.parse(row.pop("limits")),
        instructions=row.pop("instructions").strip(),
        **row,
        turn=turn,
        names=names_in(db, turn.project_id, [item.event for item in page.items]) if page else {},
        questions=[clause.judge.question for clause in clauses if clause.judge],
        items=page.items[::-1] if page else [],
        more_items=page.next if page else None,
    )
