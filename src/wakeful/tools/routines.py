"""An agent makes, edits, runs and deletes its own routines. No run is ever given these tools."""

from typing import Annotated, Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import BeforeValidator, Field

from wakeful.chats.tools import Done, Shown
from wakeful.errors import Conflict, Invalid
from wakeful.prose import listed
from wakeful.routines import routines
from wakeful.routines.compiling import Subject
from wakeful.routines.routines import Routine, RoutineFields
from wakeful.routines.runs import run_by_hand
from wakeful.store import tables
from wakeful.store.transactions import Reader, Transaction
from wakeful.tools.checks import CheckName
from wakeful.tools.finding import find_routine, require_exactly
from wakeful.tools.tool import Use, tool

_NONE = ("none", "never", "remove")
_FIELDS = {"trigger": "event", "schedule": "schedule"}


def _as_a_list(given: object) -> object:
    """Small models write a list as one string."""
    if not isinstance(given, str):
        return given
    return [name for part in given.split(",") if (name := part.strip("[]\"' ")) and name not in _NONE]


Checks = Annotated[list[CheckName], BeforeValidator(_as_a_list)]


@tool(in_chat="allow", in_run=None, acts=True)
async def create_routine(
    use: Use,
    name: str,
    instructions: Annotated[str, Field(description="What to do in each run")] = "",
    checks: Checks | None = None,
    trigger: Annotated[str, Field(description="An event, in the owner's words: when a form is sent")] = "",
    schedule: Annotated[str, Field(description="In words: weekdays at 8")] = "",
    paused: bool = False,
) -> Done:
    """Set up work that runs by itself, on a trigger or a schedule. For another site's page, use add_watch."""
    if instructions and use.call.has_outside_text:
        use.needs_approval("This gives a routine its instructions, and the chat holds text from outside.")
    given = {"name": name, "instructions": instructions, "checks": checks or [], "paused": paused}
    fields = RoutineFields.parse(given | await _wake_ups(use, None, trigger=trigger, schedule=schedule))
    if not (fields.instructions or fields.checks or fields.event):
        raise Invalid("It would have nothing to do. Call this again with instructions or checks.")
    return await _told(use, "Created", await use.db.write(_create_once, use.turn.agent_id, fields))


@tool(in_chat="allow", in_run=None, acts=True)
async def edit_routine(
    use: Use,
    routine: str,
    new_name: str | None = None,
    instructions: str | None = None,
    checks: Checks | None = None,
    trigger: str = "",
    schedule: str = "",
    paused: bool | None = None,
) -> Done:
    """Change a routine, by name. Give only what changes. "none" removes a trigger or a schedule."""
    old = await _named(use, routine)
    # Small models send an empty text for what they mean to leave as it is.
    given = {
        "name": new_name or None,
        "instructions": instructions or None,
        "checks": checks,
        "paused": paused,
    }
    patch = {field: value for field, value in given.items() if value is not None}
    if instructions and instructions.casefold() in _NONE:
        patch["instructions"] = ""
    if use.call.has_outside_text and patch.get("instructions", old.instructions) != old.instructions:
        use.needs_approval("This changes a routine's instructions, and the chat holds text from outside.")
    patch |= await _wake_ups(use, old.id, trigger=trigger, schedule=schedule)
    if not patch:
        raise Invalid("Nothing was given to change. Call this again with, for example, paused or schedule.")
    return await _told(use, "Changed", await use.db.write(routines.change_routine, old.id, patch))


@tool(in_chat="allow", in_run=None, acts=True)
async def run_routine(use: Use, routine: str) -> Done:
    """Run a routine now."""
    found = await _named(use, routine)
    run = await use.db.write(run_by_hand, found.id)
    shown = Shown(title=f"Started the routine {found.name}", link=f"/runs/{run.id}")
    return Done(f"Started {run.id}. Its report will come to this chat.", shown, is_outside=False)


@tool(in_chat="ask", in_run=None, acts=True)
async def delete_routine(use: Use, routine: str) -> Done:
    """Delete a routine and its runs."""
    found = await _named(use, routine)
    require_exactly(routine, found.id, found.name)
    await use.db.write(routines.delete_routine, found.id)
    return Done("Deleted.", Shown(title=f"Deleted the routine {found.name}"), is_outside=False)


def details_of(db: Reader, routine: Routine) -> dict[str, str]:
    """By label, its wake-ups and what it does, in the project's time zone."""
    details: dict[str, str] = {}
    if routine.event:
        details |= {"Your words": routine.event.text or "", "Explanation": routine.event.explanation or ""}
    if routine.schedule:
        zone = db.get(tables.projects, routine.project_id).timezone
        times = [f"{time.astimezone(ZoneInfo(zone)):%a %Y-%m-%d %H:%M}" for time in routine.next_times]
        details |= {"Schedule": f"{routine.schedule.describe(zone, db.now)} ({zone})", "Next": listed(times)}
    details |= {
        "Wakes": "" if details or routine.hook_ids else "Only by hand",
        "Paused": "Yes" if routine.paused else "",
        "Checks": listed(routine.checks),
        "Instructions": routine.instructions,
    }
    return {label: text for label, text in details.items() if text}


def as_lines(details: dict[str, str]) -> str:
    return "\n".join(f"{label}: {text}" for label, text in details.items())


async def _named(use: Use, wanted: str) -> Routine:
    return await use.db.read(lambda db: routines.get_routine(db, find_routine(db, use.turn.agent_id, wanted)))


async def _wake_ups(use: Use, routine_id: str | None, **said: str) -> dict[str, Any]:
    """Only those that words were given for, so that setting one leaves the other alone."""
    asked = {
        _FIELDS[name]: None if words.strip().casefold() in _NONE else {"text": words}
        for name, words in said.items()
        if words.strip()
    }
    try:
        return await use.kit.compiler.spell_out(
            Subject(use.turn.project_id, use.turn.agent_id, routine_id), asked
        )
    except Invalid as fault:
        argument = "schedule" if fault.field.startswith("schedule") else "trigger"
        raise Invalid(f"{fault.message} Nothing was saved.", field=argument) from None


def _create_once(tx: Transaction, agent_id: str, fields: RoutineFields) -> Routine:
    tx.get_locked(tables.agents, agent_id)
    names = tx.scalars(sa.select(tables.routines.c.name).where(tables.routines.c.agent_id == agent_id))
    if fields.name.casefold() in map(str.casefold, names):
        raise Conflict(
            "A routine has this name already. Change it with edit_routine, or choose another name."
        )
    return routines.create_routine(tx, agent_id, fields)


async def _told(use: Use, verb: str, routine: Routine) -> Done:
    details = await use.db.read(details_of, routine)
    shown = Shown(title=f"{verb} the routine {routine.name}", details=details, link=f"/routines/{routine.id}")
    return Done(f"{verb} {routine.id}.\n{as_lines(details)}", shown, is_outside=_may_quote_a_page(routine))


def _may_quote_a_page(routine: Routine) -> bool:
    """Its explanation names watches and routines, which may be called after a page's title."""
    clauses = routine.event.rule.when if routine.event else ()
    return any(one.field in ("watchId", "routineId") for clause in clauses for _, one in clause.conditions())
