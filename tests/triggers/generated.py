"""Seeded rules and events over every kind, field and operator. Cheap enough to draw by the ten thousand."""

from contextlib import suppress
from typing import get_args

from tests.triggers.builders import clause, condition, rule_json
from wakeful.errors import Invalid
from wakeful.triggers.catalog import COMMON_FIELDS, KINDS
from wakeful.triggers.operators import Operator, check_condition

OPERATORS = get_args(Operator)


def paths_of(kind, keys):
    """Each path that a rule may name, with its field. `keys` are the parts of objects."""
    forms = {"object": ["{}.{}"], "changes": ["{}.{}.before", "{}.{}.after"]}
    return {
        form.format(name, key): field
        for name, field in {**kind.fields, **COMMON_FIELDS}.items()
        for form in forms.get(field.type, ["{}"])
        for key in keys
    }


def draw_condition(random, kind, keys, values_for):
    paths = paths_of(kind, keys)
    # The fields that every kind has would otherwise crowd out its own.
    weights = [1 if path in COMMON_FIELDS else 4 for path in paths]
    while True:
        [path], op = random.choices(list(paths), weights), random.choice(OPERATORS)
        values = random.choices(values_for(paths[path], op), k=random.randint(1, 3))
        value = values if op in ("in", "not_in") else values[0]
        with suppress(Invalid):
            check_condition(kind, path, op, value)
            return condition(path, op, value)


def draw_clause(random, kind, keys, values_for):
    def part():
        choices = [
            draw_condition(random, kind, keys, values_for) for _ in range(random.choice([1, 1, 1, 2, 3]))
        ]
        return choices[0] if len(choices) == 1 and random.random() < 0.9 else {"any": choices}

    judge = {"judge": {"question": "Is it so?"}} if random.random() < 0.15 else {}
    return clause(kind.name, *(part() for _ in range(random.choice([0, 1, 1, 1, 1, 2, 2, 3]))), **judge)


def draw_rule(random, kind, keys, values_for):
    """Most of its clauses are of this kind."""
    others = random.choices([kind, random.choice(list(KINDS.values()))], k=random.choice([0, 0, 1, 2]))
    return rule_json(*(draw_clause(random, one, keys, values_for) for one in [kind, *others]))
