"""A routine is work that runs with nobody there: instructions, checks, and its wake-ups."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import AfterValidator, BeforeValidator, Field

from wakeful.chats.live import Limits
from wakeful.chats.needs import connection_for, withdraw_need
from wakeful.chats.permissions import Permissions
from wakeful.chats.turns import admit, park_turns, release_holds, unpark_turns
from wakeful.checks.registry import known_checks
from wakeful.errors import Conflict, Invalid, faults_under
from wakeful.routines.batches import BATCH_SECONDS, BatchSeconds, discard_batch, retime_batch
from wakeful.routines.inventory import load_inventory, refuse_undeclared
from wakeful.routines.listeners import set_listener
from wakeful.routines.schedules import Schedule
from wakeful.routines.triggers import Trigger
from wakeful.shapes import Dollars, Instant, Name, Prose, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, hooks, routines, runs, turns
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.inventory import Inventory


def _inside_the_repository(pattern: str) -> str:
    if (
        not pattern.isprintable()
        or "\\" in pattern
        or {"", ".", ".."} & {*pattern.removesuffix("/").split("/")}
    ):
        raise Invalid("Give a path from the top of the repository, such as content/blog/**.")
    return pattern


class RoutineSettings(Shape):
    merged_fields = ("limits", "permissions")

    name: Name
    instructions: Annotated[Prose, BeforeValidator(lambda text: "" if text is None else text)] = ""
    checks: Annotated[list[str], Field(max_length=100), AfterValidator(known_checks)] = []
    batch_seconds: BatchSeconds = BATCH_SECONDS
    catch_up: bool = True
    paused: bool = False
    limits: Limits = Limits()
    daily_budget: Dollars = 2.0
    permissions: Permissions = {}
    paths: Annotated[
        list[Annotated[Name, AfterValidator(_inside_the_repository)]],
        Field(
            max_length=50, description="Globs of the files that its changes may touch. With none, any file."
        ),
    ] = []


class RoutineFields(RoutineSettings):
    schedule: Schedule | None = None
    event: Trigger | None = None


class Routine(RoutineFields):
    id: str
    agent_id: str
    project_id: str
    next_times: list[Instant] = Field(description="The next three due times.")
    hook_ids: list[str]
    state: str = Field(description="The note that one run leaves for the next.")
    created_at: Instant


def create_routine(tx: Transaction, agent_id: str, fields: RoutineFields) -> Routine:
    agent = tx.get_locked(agents, agent_id)
    tx.update(agents, agent_id, kept=True)
    routine_id = tx.create(
        routines,
        "rtn",
        project_id=agent.project_id,
        agent_id=agent_id,
        next_due_at=_first_due(tx, fields, is_new=True),
        **_columns(fields),
    )
    _set_trigger(tx, agent.project_id, routine_id, fields.event)
    return get_routine(tx, routine_id)


def change_routine(tx: Transaction, routine_id: str, patch: Mapping[str, Any]) -> Routine:
    """Changing one wake-up changes nothing else."""
    row = tx.get_locked(routines, routine_id)
    old = RoutineFields.of(row)
    new = old.patched(patch)
    tx.update(routines, routine_id, **_columns(new))
    if (new.schedule, new.paused) != (old.schedule, old.paused):
        tx.update(routines, routine_id, next_due_at=_first_due(tx, new, is_new=new.schedule != old.schedule))
    if new.event != old.event:
        _set_trigger(tx, row.project_id, routine_id, new.event)
        tx.update(routines, routine_id, revision=row.revision + 1)
    if new.paused or new.event is None:
        discard_batch(tx, routine_id, paused=new.paused)
    elif (new.event, new.batch_seconds) != (old.event, old.batch_seconds):
        retime_batch(tx, routine_id, new.batch_seconds)
    _change_queued_runs(tx, row, old, new)
    kept = () if new.paused and not old.paused else new.checks
    _stop_asking_for(tx, row.project_id, set(old.checks).difference(kept))
    return get_routine(tx, routine_id)


def _stop_asking_for(tx: Transaction, project_id: str, checks: Iterable[str]) -> None:
    """What a check lacks needs nobody once the check no longer runs."""
    for check in checks:
        withdraw_need(tx, project_id, connection_for(check))


def _change_queued_runs(tx: Transaction, row: Row, old: RoutineFields, new: RoutineFields) -> None:
    queued = sa.select(turns.c.id).where(turns.c.thread_id == row.id, turns.c.state == "queued")
    if new.checks != old.checks:
        tx.execute(runs.update().where(runs.c.id.in_(queued.where(turns.c.segment == 0))), checks=new.checks)
    if new.instructions != old.instructions:
        unthought = runs.c.id.in_(queued.where(turns.c.model_calls == 0))
        tx.execute(runs.update().where(unthought), instructions=new.instructions)
    if new.instructions != old.instructions or new.daily_budget > old.daily_budget:
        release_holds(tx, row.project_id)
    if new.paused and not old.paused:
        # They are kept, since a hook's sender was told that its delivery would run.
        woke_by_itself = sa.exists().where(runs.c.id == turns.c.id, runs.c.wake_kind != "hand")
        park_turns(tx, row.project_id, row.id, woke_by_itself, "It waits while the routine is paused.")
    elif old.paused and not new.paused:
        tx.update(routines, row.id, failures=0)
        unpark_turns(tx, row.project_id, row.id)


def delete_routine(tx: Transaction, routine_id: str) -> None:
    """Its receipts go with it. What it told the chat stays."""
    routine = tx.get_locked(routines, routine_id)
    thread = turns.c.thread_id == routine_id
    if tx.first(sa.select(turns.c.id).where(thread, turns.c.state.in_(["active", "waiting"]))):
        raise Conflict("The routine has a run under way or waiting. Cancel that first.")
    tx.execute(turns.delete().where(thread))
    tx.execute(routines.delete().where(routines.c.id == routine_id))
    _stop_asking_for(tx, routine.project_id, routine.checks)
    admit(tx, routine.project_id)


def get_routine(db: Reader, routine_id: str) -> Routine:
    return _routines(db, [db.get(routines, routine_id)])[0]


def list_routines(db: Reader, agent_id: str, paging: Paging) -> Page[Routine]:
    db.get(agents, agent_id)
    page = page_of(db, routines.select().where(routines.c.agent_id == agent_id), paging, lambda row: row)
    return Page(items=_routines(db, page.items), next=page.next)


def _routines(db: Reader, rows: Sequence[Row]) -> list[Routine]:
    hook_ids: dict[str, list[str]] = {row.id: [] for row in rows}
    for hook in db.all(hooks.select().where(hooks.c.routine_id.in_(hook_ids)).order_by(hooks.c.seq)):
        hook_ids[hook.routine_id].append(hook.id)
    # Explained at each reading, since names change and come to be seen.
    triggers = {row.id: Trigger.parse(row.event) for row in rows if row.event}
    rules = [trigger.rule for trigger in triggers.values()]
    inventory = load_inventory(db, rows[0].project_id, rules) if rules else Inventory()
    return [
        Routine.of(
            row,
            event=row.event and triggers[row.id].explained(inventory),
            next_times=_next_times(row),
            hook_ids=hook_ids[row.id],
        )
        for row in rows
    ]


def _next_times(row: Row) -> list[datetime]:
    if row.next_due_at is None:
        return []
    return [row.next_due_at, *Schedule.parse(row.schedule).upcoming(row.next_due_at, 2)]


def _first_due(tx: Transaction, fields: RoutineFields, *, is_new: bool) -> datetime | None:
    if fields.schedule is None:
        return None
    due_at = fields.schedule.next_after(tx.now)
    if due_at is None and is_new:
        raise Invalid("This time has passed. Choose one in the future, or use Run now.", field="schedule.at")
    return None if fields.paused else due_at


def _set_trigger(tx: Transaction, project_id: str, routine_id: str, trigger: Trigger | None) -> None:
    set_listener(tx, project_id, routine_id, trigger.rule if trigger else None)
    if trigger is None:
        tx.update(routines, routine_id, event=None)
        return
    with faults_under("event"):
        refuse_undeclared(tx, project_id, trigger.rule)
    tx.update(routines, routine_id, event=trigger.model_dump(mode="json", exclude={"explanation"}))


def _columns(fields: RoutineFields) -> dict[str, Any]:
    return fields.model_dump(mode="json", by_alias=False, exclude={"event"})
