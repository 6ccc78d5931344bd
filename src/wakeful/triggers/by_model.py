"""The one model call for a sentence that the grammar cannot read. Code checks all that comes back."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic_ai.models import Model

from wakeful.errors import Invalid
from wakeful.models.structured import ask
from wakeful.triggers.drafts.draft import Draft, rule_of
from wakeful.triggers.drafts.evidence import Ungrounded
from wakeful.triggers.drafts.grounding import check_grounded
from wakeful.triggers.drafts.prompt import instructions, message_for
from wakeful.triggers.inventory import Inventory, unknown_names
from wakeful.triggers.refusals import RefusalCode, Refused
from wakeful.triggers.rules import Rule
from wakeful.triggers.wording import quoted, suggestion

_REFUSALS: Mapping[str, tuple[RefusalCode, str]] = {
    "unsupported": (
        "routine_trigger_unsupported",
        "The model found no event for this. Reword it, or use a schedule and let the routine check.",
    ),
    "needs_watch": (
        "routine_trigger_needs_watch",
        "This seems to be about a page that is not watched yet. Add a watch for it, and name the watch.",
    ),
    "unknown_name": ("routine_trigger_unknown_name", "This seems to name something that the project lacks."),
    "unclear": ("routine_trigger_needs_model", "The model could not make a rule of this."),
}


@dataclass(frozen=True)
class Drafted:
    result: Rule | Refused
    cost: float
    """In dollars; 0 if the model's price is unknown."""


async def compile_by_model(model: Model, text: str, inventory: Inventory, seconds: float) -> Drafted:
    """Raises nothing: every failure is a refusal."""
    answer = await ask(
        model,
        Draft,
        noun="rule",
        instructions=instructions(),
        message=message_for(text, inventory),
        seconds=seconds,
    )
    if isinstance(answer.result, str):
        return Drafted(_no_rule(answer.result), answer.cost)
    try:
        return Drafted(checked_rule(answer.result, text, inventory), answer.cost)
    except Refused as refusal:
        return Drafted(refusal, answer.cost)


def checked_rule(draft: Draft, text: str, inventory: Inventory) -> Rule:
    """Raises `Refused`."""
    if draft.refuse or not draft.when:
        code, message = _REFUSALS[draft.refuse or "unclear"]
        names = [*inventory.content_types, *inventory.forms, *inventory.routines.values()]
        raise Refused(
            code,
            f"{message} {suggestion(text, names)}" if draft.refuse == "unknown_name" and names else message,
        )
    try:
        rule = rule_of(draft, inventory)
    except Invalid as fault:
        raise _no_rule(f"The model wrote a rule that is not valid. {fault.message}") from None
    _check_names(rule, inventory)
    try:
        check_grounded(draft, text, inventory)
    except Ungrounded as fault:
        raise _no_rule(f"The model's rule {fault}, so it was not used.") from None
    return rule


def _check_names(rule: Rule, inventory: Inventory) -> None:
    for clause in rule.when:
        for _, condition in clause.conditions():
            # A rule holds the id of a watch or a routine, so it cannot wait for one that is not there yet.
            if condition.field == "watchId" and not set(condition.values) <= set(inventory.watches):
                raise Refused(*_REFUSALS["needs_watch"])
            if condition.field == "routineId" and not inventory.routines:
                message = f"This project has no routine {quoted(condition.values[0])}. Create it first."
                raise Refused("routine_trigger_unknown_name", message)
    for fault in unknown_names(rule, inventory):
        raise Refused("routine_trigger_unknown_name", fault.message)


def _no_rule(message: str) -> Refused:
    return Refused("routine_trigger_needs_model", message)
