"""A clause while it is being put together, and the rule that several of them make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, NamedTuple

from wakeful.triggers.operators import Scalar
from wakeful.triggers.rules import Rule

_OPPOSITES = {"gt": "lte", "gte": "lt", "lt": "gte", "lte": "gt"}
_LEADING = ("contentType", "formId", "routineId", "watchId", "locale", "action", "changedFields")


class Senseless(Exception):
    """The words fit a form, but no rule says what they say."""


class Test(NamedTuple):
    field: str
    op: str
    value: Scalar | tuple[Scalar, ...]


Tests = tuple[Test, ...]
"""One of them must hold."""


@dataclass
class Draft:
    on: str
    slots: dict[str, Tests] = field(default_factory=dict)
    """All must hold."""

    def require(self, slot: str, tests: Iterable[Test]) -> None:
        if slot in self.slots:  # "A French post changes in Spanish."
            raise Senseless
        self.slots[slot] = tuple(dict.fromkeys(tests))

    def values(self, slot: str) -> list[str]:
        return [str(test.value) for test in self.slots.get(slot, ())]


def opposite(tests: Tests) -> list[Tests]:
    """What must all hold for none of these to. No operator is the opposite of `matches` or `includes`."""
    ruled_out: dict[str, list[Any]] = {}
    result: list[Tests] = []
    for test in tests:
        if test.op == "eq":
            ruled_out.setdefault(test.field, []).append(test.value)
        elif isinstance(test.value, tuple):
            result.append(tuple(Test(test.field, "eq", value) for value in test.value))
        elif test.op in _OPPOSITES:
            result.append((test._replace(op=_OPPOSITES[test.op]),))
        else:
            raise Senseless
    return [*((Test(name, "not_in", tuple(values)),) for name, values in ruled_out.items()), *result]


def contradict(required: Sequence[Tests]) -> bool:
    """Whether two of them can never both hold, as in "over 100 and under 50", where "or" was meant."""
    for low, high in permutations((tests[0] for tests in required if len(tests) == 1), 2):
        if low.field != high.field or low.op not in ("gt", "gte", "eq") or high.op not in ("lt", "lte", "eq"):
            continue
        least, most = low.value, high.value
        if least == most and (low.op == "gt" or high.op == "lt"):
            return True
        if isinstance(least, int | float) and isinstance(most, int | float) and least > most:
            return True
        if isinstance(least, str) and isinstance(most, str) and least > most:  # ISO dates sort as text.
            return True
    return False


def rule_of(drafts: Sequence[Draft], runs_per_day: int | None) -> Rule:
    """Raises `Invalid` for what is past a rule's limits."""
    merged: list[Draft] = []
    for draft in drafts:
        for index, earlier in enumerate(merged):
            if both := _union(earlier, draft):
                merged[index] = both
                break
        else:
            merged.append(draft)
    limit = {} if runs_per_day is None else {"limit": {"runsPerDay": runs_per_day}}
    return Rule.parse({"version": 1, "when": [*map(_clause, merged)], **limit})


def _union(one: Draft, other: Draft) -> Draft | None:
    """One clause that holds when either does, if they differ in at most one slot."""
    differing = [slot for slot in one.slots | other.slots if one.slots.get(slot) != other.slots.get(slot)]
    if one.on != other.on or len(differing) > 1:
        return None
    for slot in differing:
        if slot not in one.slots or slot not in other.slots:
            return other if slot in one.slots else one
        return Draft(one.on, one.slots | {slot: tuple(dict.fromkeys(one.slots[slot] + other.slots[slot]))})
    return one


def _clause(draft: Draft) -> dict[str, Any]:
    slots = sorted(draft.slots, key=lambda slot: _LEADING.index(slot) if slot in _LEADING else len(_LEADING))
    where = [_condition(draft.slots[slot]) for slot in slots]
    return {"on": draft.on, "where": where} if where else {"on": draft.on}


def _condition(tests: Tests) -> dict[str, Any]:
    name, op, value = tests[0]
    if len(tests) == 1:
        return {"field": name, "op": op, "value": list(value) if isinstance(value, tuple) else value}
    if all(test.field == name and test.op == "eq" for test in tests):
        return {"field": name, "op": "in", "value": [test.value for test in tests]}
    return {"any": [_condition((test,)) for test in tests]}
