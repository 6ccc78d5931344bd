"""Adds a watch together with the routine that tells of it, and looks after the project's watches."""

from itertools import islice
from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.tools import Done, Shown
from wakeful.errors import Conflict, Invalid, WakefulError
from wakeful.prose import clipped
from wakeful.routines.routines import Routine, RoutineFields, create_routine, get_routine
from wakeful.routines.triggers import LONGEST_SENTENCE, Trigger
from wakeful.store import tables
from wakeful.store.transactions import Reader, Transaction
from wakeful.tools.finding import find_watch, require_exactly
from wakeful.tools.reach import reach_of
from wakeful.tools.routines import as_lines, details_of
from wakeful.tools.tool import Use, tool
from wakeful.tools.watch_triggers import trigger_on
from wakeful.triggers.naming import value_name
from wakeful.watcher import watches
from wakeful.watcher.proposing.proposals import Candidate
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.samples import Wish
from wakeful.watcher.showing import current
from wakeful.watcher.watches import Keeping, NewWatch, Watch

_VALUES_SHOWN = 12


@tool(in_chat="allow", in_run=None, acts=True)
async def add_watch(
    use: Use,
    url: str,
    what: Annotated[str, Field(description="Which part of the page: prices")] = "",
    when: Annotated[
        str,
        Field(max_length=LONGEST_SENTENCE, description="When to tell, in the owner's own words"),
    ] = "",
) -> Done:
    """Watch a web page or feed, and tell the owner when it changes. This also makes the routine."""
    candidate = await _best_candidate(use, url, what or when)
    keeping = use.kit.watcher.keeping
    watch, is_new = await use.db.write(_paused_unless_there, keeping, use.turn.project_id, candidate)
    try:
        await _take_baseline(use, watch)
        trigger = await trigger_on(use, watch, when)
        routine = await use.db.write(_start_telling, keeping, watch, use.turn.agent_id, trigger)
    except BaseException:
        if is_new:
            await use.db.write(watches.delete_watch, watch.id)
        raise
    details = {
        "Page": candidate.spec.url,
        "Watches": candidate.label,
        **await values_of(use, watch.id, _VALUES_SHOWN),
        "Routine": routine.name,
        **await use.db.read(details_of, routine),
    }
    shown = Shown(title=f"Watching {watch.name}", details=details, link=f"/watches/{watch.id}")
    return Done(f"The watch {watch.name!r} and its routine are set up.\n{as_lines(details)}", shown)


@tool(in_chat="allow", in_run="ask", acts=True)
async def control_watch(use: Use, watch: str, action: Literal["pause", "resume", "check"]) -> Done:
    """Pause or resume a watch, by name, or check it now."""
    found = await use.db.read(named_watch, use.turn.project_id, watch)
    link = f"/watches/{found.id}"
    if action == "check":
        checked = await use.kit.watcher.check_now(found.id)
        result = checked.reason or ("It has changed." if checked.event else "Nothing has changed.")
        details = {"Result": result, **await values_of(use, found.id, _VALUES_SHOWN)}
        return Done(as_lines(details), Shown(title=f"Checked {found.name}", details=details, link=link))
    await use.db.write(watches.change_watch, use.kit.watcher.keeping, found.id, {"paused": action == "pause"})
    verb = "Paused" if action == "pause" else "Resumed"
    return Done(f"{verb}.", Shown(title=f"{verb} the watch {found.name}", link=link), is_outside=False)


@tool(in_chat="ask", in_run=None, acts=True)
async def delete_watch(use: Use, watch: str) -> Done:
    """Delete a watch and its history."""
    found = await use.db.read(named_watch, use.turn.project_id, watch)
    require_exactly(watch, found.id, found.name, found.spec["url"])
    routine = await use.db.read(get_routine, found.routine_id) if found.routine_id else None
    if routine and routine.agent_id != use.turn.agent_id:
        raise Conflict("Another agent's routine would go with it. The owner can delete it on its page.")
    await use.db.write(watches.delete_watch, found.id)
    return Done("Deleted.", Shown(title=f"Deleted the watch {found.name}"), is_outside=False)


async def values_of(use: Use, watch_id: str, most: int) -> dict[str, str]:
    """What it last read, under one label. Empty if it watches only text."""
    now = await current(use.db, use.kit.watcher.apart, watch_id)
    said = [clipped(f"{value_name(key)}: {value}", 150) for key, value in islice(now.values.items(), most)]
    rest = [f"{now.value_count - most:,} more"] if now.value_count > most else []
    return {"Values": "; ".join([*said, *rest])} if said else {}


def named_watch(db: Reader, project_id: str, wanted: str) -> Watch:
    return watches.get_watch(db, find_watch(db, project_id, wanted))


async def _best_candidate(use: Use, given: str, words: str) -> Candidate:
    reach = await use.db.read(reach_of, use)
    url = reach.address(given)
    reach.require(url)
    # A watch follows any redirect, so a turn that may not is shown where it leads first.
    if reach.is_confined and (elsewhere := (await reach.get(url)).location):
        raise Invalid(f"It redirects to another site. To watch that, call this again with {elsewhere}")
    wish = Wish.parse({"url": url, "text": clipped(words, 1000)})
    [best, *_] = (await use.kit.sampler.propose(use.turn.project_id, wish)).candidates
    # The page may name a feed on any host, which watching it would list.
    reach.require(reach.address(best.spec.url))
    return best


def _paused_unless_there(
    tx: Transaction, keeping: Keeping, project_id: str, candidate: Candidate
) -> tuple[Watch, bool]:
    """The watch, and whether it is new. A new one is paused until its routine stands."""
    tx.lock_project(project_id)
    spec, table = candidate.spec, tables.watches
    for row in tx.all(table.select().where(table.c.project_id == project_id, table.c.url == spec.url)):
        other = Spec.parse(row.spec)
        if (other.select, other.extract) == (spec.select, spec.extract):
            return watches.get_watch(tx, row.id), False
    new = NewWatch.parse({"spec": spec, "name": candidate.name, "paused": True})
    return watches.create_watch(tx, keeping, project_id, new), True


async def _take_baseline(use: Use, watch: Watch) -> None:
    row = await use.db.read(Reader.get, tables.watches, watch.id)
    if row.reading_id is None:
        checked = await use.kit.watcher.check_now(watch.id)
        if checked.result != "baseline":
            raise WakefulError(f"The page could not be read, so nothing was saved. {checked.reason}")


def _start_telling(
    tx: Transaction, keeping: Keeping, watch: Watch, agent_id: str, trigger: Trigger
) -> Routine:
    """A routine of the agent's that has this very rule is not made again."""
    watches.change_watch(tx, keeping, watch.id, {"paused": False})
    own = sa.select(*tables.routines.c["id", "event"]).where(tables.routines.c.agent_id == agent_id)
    for row in tx.all(own):
        if row.event and row.event["rule"] == trigger.rule.to_json():
            return get_routine(tx, row.id)
    name = watch.name if watch.routine_id is None else clipped(f"{watch.name}: {trigger.text}", 200)
    routine = create_routine(tx, agent_id, RoutineFields(name=name, batch_seconds=0, event=trigger))
    tx.update(tables.watches, watch.id, routine_id=watch.routine_id or routine.id)
    return routine
