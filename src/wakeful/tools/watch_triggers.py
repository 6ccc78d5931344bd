"""A trigger that is about one watch, though its words do not name it."""

import asyncio
import re
from contextlib import suppress

from wakeful.errors import Invalid
from wakeful.routines.compiling import Subject
from wakeful.routines.inventory import load_inventory
from wakeful.routines.triggers import Trigger
from wakeful.tools.tool import Use
from wakeful.triggers.grammar.sentences import parse_sentence
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Clause, Condition, Rule
from wakeful.watcher.watches import Watch

_ANY_CHANGE = re.compile(
    r"(?:(?:when|whenever|if|on) )?(?:(?:it|(?:this|that|the)(?: page| site| feed)?|anything|something) "
    r"(?:changes|is (?:changed|updated))|(?:each|every|any) change|changes?|always)\.?",
    re.I,
)
_IT = re.compile(r"\b(?:it|they|(?:this|that|the) (?:page|site|feed))\b", re.I)
_ITS = re.compile(r"\b(?:its|their)\b", re.I)
_EACH_CHANGE = Rule(version=1, when=(Clause(on="external.changed"),))


async def trigger_on(use: Use, watch: Watch, said: str) -> Trigger:
    words = " ".join(said.split()) or "when it changes"
    try:
        rule = _EACH_CHANGE if _ANY_CHANGE.fullmatch(words) else await _rule_for(use, watch, words)
    except Invalid as fault:
        advice = "Nothing was saved. Call this again with other words, or without `when`."
        raise Invalid(f"{fault.message} {advice}", field="when") from None
    return Trigger(text=words, rule=_bound(rule, watch.id))


async def _rule_for(use: Use, watch: Watch, words: str) -> Rule:
    """The words are read as if the project had nothing but this watch."""
    whole = await use.db.read(load_inventory, watch.project_id)
    alone = Inventory(watches={watch.id: watch.name}, watched={watch.id: whole.watched[watch.id]})
    if rule := await asyncio.to_thread(_with_the_name_put_in, words, watch.name, alone):
        return rule
    subject = Subject(watch.project_id, use.turn.agent_id)
    rule = (await use.kit.compiler.compile(subject, words, within=alone)).rule
    if not _is_about_watches(rule):
        raise Invalid('This is not about the page. Say something like "a price goes up".')
    return rule


def _with_the_name_put_in(words: str, name: str, inventory: Inventory) -> Rule | None:
    """Without it, "a post is published" is about the project's own site, and "it breaks" about nothing."""
    named = f'"{name}"'
    for sentence in (f"{_ITS.sub('the', words).rstrip('.')} on {named}", _IT.sub(lambda _: named, words)):
        with suppress(Refused):
            if (rule := parse_sentence(sentence, inventory)) and _is_about_watches(rule):
                return rule
    return None


def _is_about_watches(rule: Rule) -> bool:
    return all(kind.startswith("external.") for kind in rule.kinds)


def _bound(rule: Rule, watch_id: str) -> Rule:
    this_watch = Condition(field="watchId", op="eq", value=watch_id)
    clauses = []
    for clause in rule.when:
        others = (part for part in clause.where or () if any(one.field != "watchId" for one in part.choices))
        clauses.append(clause.model_copy(update={"where": (this_watch, *others)}))
    return Rule.parse(rule.model_copy(update={"when": tuple(clauses)}).to_json())
