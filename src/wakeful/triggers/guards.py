"""The guards that keep routines from waking each other, or themselves, for ever."""

from wakeful.triggers.catalog import KINDS
from wakeful.triggers.events import Event
from wakeful.triggers.wording import quoted


def held_by(event: Event, *, routine_id: str, main_branch: str, second_hop: bool) -> str | None:
    """Why this event must not wake this routine, whatever its rule says; or `None` if it may.

    `second_hop` marks the `routine.finished` event of a run that `routine.finished` itself started.
    """
    kind = KINDS[event.on]
    by_routine = event.actor.type == "routine"
    if event.fields.get("routineId") == routine_id:
        return "A routine never wakes on its own end."
    if by_routine and event.actor.id == routine_id:
        return "A routine never wakes on its own change."
    if by_routine and kind.people_only:
        return "A routine made this change, and this kind of event counts only when a routine did not."
    if kind.main_only and event.branch and event.branch.removeprefix("refs/heads/") != main_branch:
        return f"This happened on the branch {quoted(event.branch)}, and only {quoted(main_branch)} counts."
    if second_hop:
        return "Chains are one hop long: this run was itself started by the end of another routine."
    return None
