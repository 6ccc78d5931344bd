"""Short ways to write events and rules, and strategies that draw them from the catalog."""

from datetime import UTC, datetime

from hypothesis import strategies as st

from wakeful.triggers.catalog import KINDS
from wakeful.triggers.events import parse_event
from wakeful.triggers.rules import Rule

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)


def event(on="content.changed", **fields):
    return parse_event({"on": on, **fields}, NOW, inside=True)


def condition(field, op, value):
    return {"field": field, "op": op, "value": value}


def any_of(*conditions):
    return {"any": [condition(*one) for one in conditions]}


def clause(on, *where, **more):
    return {"on": on, "where": [condition(*one) if isinstance(one, tuple) else one for one in where], **more}


def rule_json(*clauses, **more):
    return {"version": 1 + any("judge" in one for one in clauses), "when": list(clauses), **more}


def rule(on, *where, **more):
    return Rule.parse(rule_json(clause(on, *where, **more)))


rough_text = st.text(st.sampled_from("a1. *\x00\ud800é"), max_size=4)
rough_json = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400) | rough_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(rough_text, inner, max_size=2),
    max_leaves=4,
)

_WORDS = st.sampled_from(["fr", "fr-CA", "recipe", "7", "a/b"])
_SCALARS = _WORDS | st.sampled_from([7, 0.5, True, "$9", "2027-01-04"])


def _values(field):
    by_type = {
        "choice": st.sampled_from(field.choices or [""]),
        "count": st.integers(0, 9),
        "list": st.lists(_WORDS, max_size=2),
        "object": st.fixed_dictionaries({"x": _SCALARS | st.none() | st.lists(_SCALARS, max_size=2)}),
        "changes": st.fixed_dictionaries({"x": st.fixed_dictionaries({"after": _SCALARS | st.none()})}),
    }
    return by_type.get(field.type, _WORDS)


def _conditions(name, field):
    def one(path, ops, values):
        return st.builds(condition, st.just(path), st.sampled_from(ops), values)

    if field.type == "list":
        return one(name, ["includes", "matches"], _WORDS)
    path = {"object": f"{name}.x", "changes": f"{name}.x.after"}.get(field.type, name)
    values = _SCALARS if path != name else _values(field)
    forms = one(path, ["eq"], values) | one(path, ["in", "not_in"], st.lists(values, min_size=1, max_size=3))
    if path != name:
        forms |= one(path, ["gt", "gte", "lt", "lte"], st.sampled_from([7, "7", "2027-01-04"]))
        forms |= one(path, ["includes", "matches"], _WORDS)
    return forms


def _clauses_and_events(kind):
    plain = st.one_of([_conditions(name, field) for name, field in kind.fields.items()])
    parts = plain | st.fixed_dictionaries({"any": st.lists(plain, min_size=1, max_size=2)})
    optional = {"where": st.lists(parts, max_size=3), "judge": st.just({"question": "Is it so?"})}
    on = {"on": st.just(kind.name)}
    fields = {name: _values(field) for name, field in kind.fields.items()}
    return st.fixed_dictionaries(on, optional=optional), st.fixed_dictionaries(on, optional=fields)


_BY_KIND = [_clauses_and_events(kind) for kind in KINDS.values()]
event_jsons = st.one_of([events for _, events in _BY_KIND])
rules_with_events = st.one_of(
    [
        st.tuples(st.lists(clauses, min_size=1, max_size=3).map(lambda drawn: rule_json(*drawn)), events)
        for clauses, events in _BY_KIND
    ]
)
rule_jsons = rules_with_events.map(lambda pair: pair[0])
