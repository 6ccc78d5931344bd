"""The tests that a comparison, a name or a path stands for."""

import re
from collections.abc import Iterable, Sequence

from wakeful.triggers.grammar.drafts import Senseless, Test, Tests
from wakeful.triggers.grammar.lexicon import LABEL_FIELDS, PROSE_FIELDS, STATE_FIELDS
from wakeful.triggers.grammar.names import words_of
from wakeful.triggers.grammar.parser import Part, Value
from wakeful.triggers.grammar.words import singular
from wakeful.triggers.operators import Scalar

_GLOBS = {"contains": "**{}**", "starts": "{}**", "ends": "**{}"}
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|taken|chosen|rewritten")
_ORDERINGS = ("gt", "gte", "lt", "lte")
_LISTS = ("tags", "categories", "labels", "topics", "keywords", "allergens", "interests", "authors")


def compared(path: str, said: Part) -> list[Tests]:
    """What must all hold of one field: "over 100 or under 10", "between 5 and 9"."""
    if both := said.parts("both"):
        return [_tests(path, one) for one in both[0].parts("is")]
    return [tuple(test for one in said.parts("is") for test in _tests(path, one))]


def _tests(path: str, comparison: Part) -> Tests:
    op, *given = comparison.items
    name = (words_of(path.rpartition(".")[2]) or [""])[-1]
    values = [_value(one, name) for one in given]
    if name in _LISTS and op != "matches":
        if op not in ("eq", "contains", "includes"):
            raise Senseless
        op = "includes"
    elif op == "includes":
        raise Senseless
    if op == "reaches":
        # Any other number may be reached from above or from below.
        if values != [0]:
            raise Senseless
        op = "lte"
    texts = [value for value in values if isinstance(value, str)]
    # "A title over 60" is about its length, and "a date over 5" about its age.
    if op in _ORDERINGS and not texts and name in (*PROSE_FIELDS, "title", "name", "date"):
        raise Senseless
    # An event holds a whole address, a whole email and a whole media type, so a part would never equal it.
    if op in ("eq", "not_in", "starts") and any(_is_partial(text, path, name) for text in texts):
        raise Senseless
    if op == "not_in":
        return (Test(path, "not_in", tuple(values)),)
    if op in _GLOBS:
        if any(sign in str(value) for value in values for sign in "*?"):  # A pattern cannot escape them.
            raise Senseless
        return tuple(Test(path, "matches", _GLOBS[str(op)].format(value)) for value in values)
    return tuple(Test(path, str(op), value) for value in values)


def _is_partial(text: str, path: str, field_name: str) -> bool:
    return (
        "*" in text
        or (field_name == "email" and "@" not in text[1:])
        or (path == "url" and "://" not in text)
        or (path == "mimeType" and "/" not in text)
    )


def _value(given: Value | Part, field_name: str) -> Scalar:
    if not isinstance(given, Part):
        return given
    value = given.values[0]
    if given.slot == "truth":
        return value == "true"
    if given.slot == "domain":
        return f"@{value}"
    if given.slot == "number":
        return int(value)
    if given.slot == "proper":
        if field_name in PROSE_FIELDS:  # A capital does not make "Urgent" the whole of a message.
            raise Senseless
        return value
    # "Archived" is a status, but in "the slug is renamed" the last word is what happens to the slug.
    if _PARTICIPLE.fullmatch(str(value)) and field_name not in STATE_FIELDS:
        raise Senseless
    # In "the status is draft" the last word is the value. In "the message is urgent" it is an opinion.
    if value != "yes" and singular(field_name) not in LABEL_FIELDS:
        raise Senseless
    return value


def named(field: str, names: Iterable[Value], exact: str = "eq") -> Tests:
    return tuple(Test(field, "matches" if "*" in str(name) else exact, name) for name in names)


def path_tests(paths: Sequence[str], folders: Sequence[str], endings: Sequence[str]) -> Tests:
    """A folder and an ending make one pattern, since two conditions could hold of two different files."""
    places = [glob for path in paths for glob in _globs(path)]
    places += [_globs(f"{name}/")[0] if "/" in name else f"**/{name}/**" for name in folders]
    if endings:
        inside = [place for place in places if place.endswith("/**")] if places else ["**"]
        if len(inside) < len(paths) + len(folders):
            raise Senseless
        places = [f"{folder}/*.{ending}" for folder in inside for ending in endings]
    return named("paths", places, "includes")


def _globs(path: str) -> list[str]:
    path = path.removeprefix("./").lstrip("/")
    if path.endswith("/"):
        return [f"{path.rstrip('/')}/**"]
    if "/" not in path:
        return [f"**/{path}" if "." in path else f"{path}/**"]
    last = path.rpartition("/")[2]
    return [path] if "." in last or "*" in last else [f"{path}/**"]
