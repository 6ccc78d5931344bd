"""A trigger that is about one watch, though its words do not name it."""

import re

from wakeful.errors import Invalid
from wakeful.routines.compiling import Subject
from wakeful.routines.inventory import load_inventory
from wakeful.routines.triggers import Trigger
from wakeful.tools.tool import Use
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.rules import Clause, Condition, Rule
from wakeful.watcher.watches import Watch

_ANY_CHANGE = re.compile(
    r"(?:(?:when|whenever|if|on) )?(?:(?:it|(?:this|that|the)(?: page| site| feed)?|anything|something) "
    r"(?:changes|is (?:changed|updated))|(?:each|every|any) change|changes?|always)\.?",
    re.I,
)
_EACH_CHANGE = Rule(version=1, when=(Clause(on="external.changed"),))


async def trigger_on(use: Use, watch: Watch, said: str) -> Trigger:
    """The words are read as if the project had nothing but this watch."""
    words = " ".join(said.split()) or "when it changes"
    if _ANY_CHANGE.fullmatch(words):
        return Trigger(text=words, rule=_bound(_EACH_CHANGE, watch.id))
    whole = await use.db.read(load_inventory, watch.project_id)
    alone = Inventory(watches={watch.id: watch.name}, watched={watch.id: whole.watched[watch.id]})
    try:
        trigger = await use.kit.compiler.compile(
            Subject(watch.project_id, use.turn.agent_id), words, within=alone
        )
    except Invalid as fault:
        advice = "Nothing was saved. Call this again with other words, or without `when`."
        raise Invalid(f"{fault.message} {advice}", field="when") from None
    return Trigger(text=words, rule=_bound(trigger.rule, watch.id))


def _bound(rule: Rule, watch_id: str) -> Rule:
    if not all(kind.startswith("external.") for kind in rule.kinds):
        raise Invalid('This is not about the page. Say something like "a price goes up".', field="when")
    this_watch = Condition(field="watchId", op="eq", value=watch_id)
    clauses = []
    for clause in rule.when:
        others = (part for part in clause.where or () if any(one.field != "watchId" for one in part.choices))
        clauses.append(clause.model_copy(update={"where": (this_watch, *others)}))
    return Rule.parse(rule.model_copy(update={"when": tuple(clauses)}).to_json())
