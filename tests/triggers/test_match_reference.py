"""The matcher against a naive one that shares no code with it: what each value means is written out here."""

from collections import Counter
from operator import ge, gt, le, lt
from random import Random

from tests.triggers.builders import event
from tests.triggers.generated import OPERATORS, draw_rule
from tests.triggers.globbing import slow_glob
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

NUMBERS = {"7": 7, "007": 7, "7.0": 7, "0.1": 0.1, "-2": -2, "100": 100, "$489 / mo": 489, "1.299,00 €": 1299}
DATES = {  # The day of January as written, and the hours since the month began in UTC.
    "2027-01-03": (3, None),
    "2027-01-04": (4, None),
    "2027-01-04T09:00:00Z": (4, 81),
    "2027-01-04T10:00:00+02:00": (4, 80),
    "2027-01-04T08:00:00": (4, 80),
    "2027-01-04T12:00:00Z": (4, 84),
    "2027-01-05T00:30:00+01:00": (5, 95.5),
}
TRUTHS = {"true": True, "False": False}
LOCALES = ["fr", "FR", "fr-CA", "fr_ca", "fry", "en"]
TEXTS = [*NUMBERS, *DATES, *TRUTHS, "pie", "Pie", "a/b", "a/b/c.ts", "[x]", "2027-13-45"]
SCALARS = [*TEXTS, 0, 1, 7, 7.0, 0.1, 100, 489, True, False]
PATTERNS = ["*", "**", "a/*", "a/**", "**/*.ts", "?ie", "[x]", "7", "1??", "fr*", "fr_??", "2027-*"]
KEYS = ["x", "a.b"]
ORDERINGS = {"gt": gt, "gte": ge, "lt": lt, "lte": le}


def number(value):
    return NUMBERS.get(value) if type(value) is str else value if type(value) in (int, float) else None


def truth(value):
    return TRUTHS.get(value) if type(value) is str else value if type(value) is bool else None


def on_one_scale(found, wanted):
    if type(found) is str and found in DATES and wanted in DATES:
        (day, hours), (wanted_day, wanted_hours) = DATES[found], DATES[wanted]
        return (day, wanted_day) if None in (hours, wanted_hours) else (hours, wanted_hours)
    pair = number(found), number(wanted)
    return None if None in pair else pair


def tags(locale):
    return locale.lower().replace("_", "-").split("-")


def same(path, found, wanted):
    """`None` if the two cannot be compared."""
    if path == "locale":
        return tags(found)[: len(tags(wanted))] == tags(wanted)
    if not path.startswith(("entry.", "answers.", "values.")) and path not in ("added", "removed"):
        return found == str(wanted)
    if type(found) is type(wanted) is str:
        return found == wanted
    pair = (
        (truth(found), truth(wanted)) if bool in (type(found), type(wanted)) else on_one_scale(found, wanted)
    )
    return None if pair is None or None in pair else pair[0] == pair[1]


def flattened(holder, prefix=""):
    flat = {}
    for key, value in holder.items():
        flat[prefix + key] = value
        flat |= flattened(value, f"{prefix}{key}.") if type(value) is dict else {}
    return flat


def holds(condition, flat):
    """`missing` and `incomparable` are false, and kept apart only to show that the draws reach them."""
    path, op, wanted = condition["field"], condition["op"], condition["value"]
    found = flat.get(path)
    if found is None:
        return "missing"
    if op in ORDERINGS:
        pair = on_one_scale(found, wanted)
        return ORDERINGS[op](*pair) if pair else "incomparable"
    if op == "includes":
        return any(same(path, one, wanted) for one in found) if type(found) is list else "incomparable"
    if op == "matches":
        if path == "locale":
            found, wanted = "-".join(tags(found)), "-".join(tags(wanted))
        texts = [
            str(one) for one in (found if type(found) is list else [found]) if type(one) in (str, int, float)
        ]
        return any(slow_glob(wanted, text) for text in texts) if texts else "incomparable"
    answers = [same(path, found, one) for one in ([wanted] if op == "eq" else wanted)]
    if all(answer is None for answer in answers):
        return "incomparable"
    return not any(answers) if op == "not_in" else any(answers)


def verdict(rule, sent, seen):
    flat = {"branch": "main", "actor.type": "person", **flattened(sent)}

    def is_true(condition):
        result = holds(condition, flat)
        seen[condition["op"], result] += 1
        return result is True

    holding = [
        one
        for one in rule["when"]
        if one["on"] == sent["on"]
        and all(any(map(is_true, part.get("any", [part]))) for part in one["where"])
    ]
    return "matched" if any("judge" not in one for one in holding) else "unsure" if holding else "unmatched"


def values_for(field, op):
    if op == "matches":
        return PATTERNS
    return field.choices or {"locale": LOCALES, "time": list(DATES)}.get(field.type, SCALARS)


def draw_event(random, kind):
    def anything():
        return random.choice([*random.choices(SCALARS, k=4), None, {"y": 7}, random.choices(SCALARS, k=6)])

    def value(field):
        return {
            "choice": lambda: random.choice(field.choices),
            "locale": lambda: random.choice(LOCALES),
            "count": lambda: random.choice([0, 1, 7, 100]),
            "list": lambda: random.sample(TEXTS, random.choice([0, 1, 8])),
            "object": lambda: {"x": anything(), **random.choice([{"a": {"b": anything()}}, {"a": 7}])},
            "changes": lambda: {key: {"before": anything(), "after": anything()} for key in KEYS},
        }.get(field.type, lambda: random.choice(TEXTS))()

    optional = {name: value(field) for name, field in kind.fields.items()}
    optional |= {"branch": "pie", "actor": {"type": "routine", "id": "7"}}
    given = {name: value for name, value in optional.items() if random.random() < 0.8}
    return {"on": kind.name, "id": random.choice(TEXTS), "at": "2027-01-04T12:00:00Z", **given}


def test_the_matcher_agrees_with_a_naive_reference():
    random, seen = Random(3), Counter()
    with_objects = [kind for kind in KINDS.values() if {"entry", "answers", "values"} & kind.fields.keys()]
    for kind in [*KINDS.values(), *with_objects * 8] * 50:
        given = draw_rule(random, kind, KEYS, values_for)
        rule = Rule.parse(given)
        for sent in (draw_event(random, kind) for _ in range(10)):
            expected = verdict(given, sent, seen)
            assert match(rule, event(**sent)).verdict == expected, (given, sent)
            seen[expected] += 1
    cases = [(op, result) for op in OPERATORS for result in (True, False, "missing", "incomparable")]
    assert [case for case in [*cases, "matched", "unsure", "unmatched"] if seen[case] < 20] == []
