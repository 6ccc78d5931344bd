"""Checking an event against a rule, and saying why it did or did not match."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from wakeful.prose import listed
from wakeful.triggers.catalog import COMMON_FIELDS, KINDS, FieldType
from wakeful.triggers.compare import equal, order
from wakeful.triggers.events import Event
from wakeful.triggers.globs import glob_matches
from wakeful.triggers.locales import covers, normal_locale
from wakeful.triggers.operators import Scalar
from wakeful.triggers.rules import Clause, Condition, Rule
from wakeful.triggers.wording import capitalised, quoted

Verdict = Literal["matched", "unsure", "unmatched"]

_SIGNS = {"gt": (1,), "gte": (0, 1), "lt": (-1,), "lte": (-1, 0)}
_NEEDS = {
    "eq": "be",
    "in": "be",
    "not_in": "be anything but",
    "includes": "include",
    "gt": "be over",
    "gte": "be at least",
    "lt": "be under",
    "lte": "be at most",
    "matches": "match",
}


class Miss(NamedTuple):
    """A condition that did not hold, and the value that it met."""

    condition: Condition
    found: object
    comparable: bool

    def __str__(self) -> str:
        need = f"{_NEEDS[self.condition.op]} {_shown(self.condition.value, 'or')}"
        if self.found is None:
            return f"the event has no {self.condition.field}, which must {need}"
        but = "but must" if self.comparable else "which cannot be compared; it must"
        return f"the field {self.condition.field} is {_shown(self.found, 'and')}, {but} {need}"


@dataclass(frozen=True, slots=True)
class Match:
    verdict: Verdict
    on: str
    to_judge: tuple[Clause, ...] = ()
    """When unsure: the clauses whose conditions hold, so that only their questions are left."""
    misses: tuple[Miss, ...] = ()

    @property
    def reason(self) -> str:
        """Put into words only when asked, since most results are never read."""
        if self.verdict == "matched":
            return "The rule matched."
        if self.verdict == "unsure":
            questions = [quoted(clause.judge.question, 200) for clause in self.to_judge if clause.judge]
            return f"The conditions hold, which leaves a question open: {listed(questions, 'or')}"
        if not self.misses:
            return f"The rule does not listen to {self.on}."
        return " ".join(dict.fromkeys(f"{capitalised(str(miss))}." for miss in self.misses))


def match(rule: Rule, event: Event, *, main_branch: str = "main") -> Match:
    """`main_branch` is what a condition on `branch` sees in an event that names none."""
    misses: list[Miss] = []
    to_judge = []
    for clause in rule.when:
        if clause.on != event.on:
            continue
        if failed := _first_failure(clause, event, main_branch):
            misses += failed
        elif clause.judge is None:
            return Match("matched", event.on)
        else:
            to_judge.append(clause)
    if to_judge:
        return Match("unsure", event.on, tuple(to_judge))
    return Match("unmatched", event.on, (), tuple(misses))


def _first_failure(clause: Clause, event: Event, main_branch: str) -> list[Miss]:
    for part in clause.where or ():
        misses = []
        for condition in part.choices:
            field_type, found = _look_up(event, condition.field, main_branch)
            holds = None if found is None else _holds(condition, field_type, found)
            if holds:
                break
            misses.append(Miss(condition, found, holds is not None))
        else:
            return misses
    return []


def _look_up(event: Event, path: str, main_branch: str) -> tuple[FieldType, object]:
    if path in COMMON_FIELDS:
        common = {
            "id": event.id,
            "at": event.at,
            "branch": event.branch or main_branch,
            "actor.type": event.actor.type,
            "actor.id": event.actor.id,
        }
        return COMMON_FIELDS[path].type, common[path]
    name, _, rest = path.partition(".")
    field_type, found = KINDS[event.on].fields[name].type, event.fields.get(name)
    return field_type, _inside(found, rest) if rest else found


def _inside(holder: object, path: str) -> object:
    """Follow a dotted path. Keys may hold dots themselves, so the longest key that fits is taken."""
    while isinstance(holder, dict):
        key = path
        while key not in holder:
            key, dot, _ = key.rpartition(".")
            if not dot:
                return None
        if key == path:
            return holder[key]
        holder, path = holder[key], path[len(key) + 1 :]
    return None


def _holds(condition: Condition, field_type: FieldType, found: Any) -> bool | None:
    """`None` if the values cannot be compared."""
    op, wanted = condition.op, condition.value
    if op == "eq":
        return _same(found, wanted, field_type)
    if op == "includes":
        return any(_same(one, wanted, field_type) for one in found) if isinstance(found, list) else None
    if op == "matches":
        return _matches(found, str(wanted), field_type)
    if op in _SIGNS:
        sign = order(found, wanted)
        return None if sign is None else sign in _SIGNS[op]
    answers = {_same(found, one, field_type) for one in condition.values}
    return None if answers == {None} else (True in answers) == (op == "in")


def _same(found: Any, wanted: Scalar | list[Scalar], field_type: FieldType) -> bool | None:
    if field_type in ("object", "changes", "count"):
        return equal(found, wanted)
    # The other fields hold text, also where the sender or the rule wrote an id as a number.
    return covers(str(wanted), found) if field_type == "locale" else bool(found == str(wanted))


def _matches(found: Any, pattern: str, field_type: FieldType) -> bool | None:
    if field_type == "locale":
        return glob_matches(normal_locale(pattern), normal_locale(found))
    if isinstance(found, Mapping | bool):
        return None
    elements = found if isinstance(found, list) else [found]
    return any(glob_matches(pattern, str(one)) for one in elements if type(one) in (str, int, float))


def _shown(value: object, last: str) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if not isinstance(value, list):
        return quoted(value)
    more = [f"{len(value) - 5:,} more"] if len(value) > 5 else []
    return listed([*map(quoted, value[:5]), *more], last) or "empty"
