"""What a project is known to have, so that a rule cannot name what does not exist."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from wakeful.errors import Invalid
from wakeful.shapes import Name, Shape
from wakeful.triggers.catalog import KEY_LISTS, KINDS, Known, field_at
from wakeful.triggers.events import Event
from wakeful.triggers.fields import storable
from wakeful.triggers.keys import parse_key
from wakeful.triggers.locales import covers, normal_locale
from wakeful.triggers.rules import Clause, Condition, Rule, values_listed
from wakeful.triggers.wording import quoted, suggestion

_LONGEST_NAME = 200
_MOST_LEARNED = 200
"""Fields learned from one event. Anyone can post to a public form, with any number of made-up fields."""

_Names = Annotated[list[Annotated[Name, AfterValidator(storable)]], Field(max_length=1000)]
_FieldsByName = Annotated[dict[Annotated[Name, AfterValidator(storable)], _Names], Field(max_length=1000)]
_NOUNS = {"contentType": "content type"}


class Fact(NamedTuple):
    kind: Literal["contentType", "form", "locale"]
    name: str
    field: str
    """Empty for the fact that the thing itself exists."""


class Watched(NamedTuple):
    url: str
    title: str
    """The page's own. Empty until it is first read."""
    keys: tuple[str, ...]
    """Of the values in its latest snapshot: `plans[Lite].price`. Empty until it is first read."""
    fields: tuple[str, ...]
    """The keys that its spec can give, with `*` for the row: `plans[*].price`."""


class DeclaredInventory(Shape):
    content_types: _FieldsByName = Field(default_factory=dict)
    forms: _FieldsByName = Field(default_factory=dict)
    locales: _Names = Field(default_factory=list)


class Inventory(DeclaredInventory):
    routines: dict[str, str] = Field(default_factory=dict)
    """Names by id."""
    watches: dict[str, str] = Field(default_factory=dict)
    watched: dict[str, Watched] = Field(default_factory=dict, exclude=True)
    """By the id of the watch. The API shows these with each watch, and not here."""

    @classmethod
    def from_facts(
        cls,
        facts: Iterable[tuple[str, str, str]],
        *,
        routines: Mapping[str, str] | None = None,
        watches: Mapping[str, str] | None = None,
        watched: Mapping[str, Watched] | None = None,
    ) -> "Inventory":
        parts: dict[str, dict[str, list[str]]] = {"contentType": {}, "form": {}, "locale": {}}
        for kind, name, field in sorted({tuple(fact) for fact in facts}):
            parts[kind].setdefault(name, []).extend([field] if field else [])
        # Not validated: what was learned may have outgrown the limits on a declaration.
        return cls.model_construct(
            content_types=parts["contentType"],
            forms=parts["form"],
            locales=list({normal_locale(name): name for name in reversed(parts["locale"])}.values())[::-1],
            routines=dict(routines or {}),
            watches=dict(watches or {}),
            watched=dict(watched or {}),
        )

    def names(self, part: Known) -> Collection[str]:
        parts: Mapping[Known, Collection[str]] = {
            "contentType": self.content_types,
            "form": self.forms,
            "locale": self.locales,
            "routine": self.routines,
            "watch": self.watches,
        }
        return parts[part]


def facts_of(declared: DeclaredInventory) -> Iterator[Fact]:
    for name, fields in declared.content_types.items():
        yield from (Fact("contentType", name, field) for field in dict.fromkeys(["", *fields]))
    for name, fields in declared.forms.items():
        yield from (Fact("form", name, field) for field in dict.fromkeys(["", *fields]))
    yield from (Fact("locale", name, "") for name in dict.fromkeys(declared.locales))


def learned_from(event: Event) -> Iterator[Fact]:
    """What this event shows that the project has."""
    declared = KINDS[event.on].fields
    for key, name in event.fields.items():
        part = declared[key].names
        if part not in ("contentType", "form", "locale") or not 0 < len(name) <= _LONGEST_NAME:
            continue
        holders = (value for other, value in event.fields.items() if declared[other].parts_of == key)
        for field in dict.fromkeys(["", *islice(chain.from_iterable(holders), _MOST_LEARNED)]):
            if len(field) <= _LONGEST_NAME:
                yield Fact(part, name, field)


class _Stranger(NamedTuple):
    """A name in a rule that the inventory does not hold."""

    name: str
    fault: Invalid | None
    """None while nothing of its sort is known."""


def unknown_names(rule: Rule, inventory: Inventory) -> list[Invalid]:
    """A fault for each name that the project lacks. While nothing of its sort is known, any name will do."""
    return [stranger.fault.under(path) for path, stranger in _strangers(rule, inventory) if stranger.fault]


def unseen_names(rule: Rule, inventory: Inventory) -> list[str]:
    return list(dict.fromkeys(stranger.name for _, stranger in _strangers(rule, inventory)))


def _strangers(rule: Rule, inventory: Inventory) -> Iterator[tuple[str, _Stranger]]:
    for index, clause in enumerate(rule.when):
        for path, condition in clause.conditions():
            yield from ((f"when.{index}.{path}", one) for one in _strangers_in(condition, clause, inventory))


def _strangers_in(condition: Condition, clause: Clause, inventory: Inventory) -> Iterator[_Stranger]:
    kind = KINDS[clause.on]
    field, rest = field_at(kind, condition.field)
    if field.parts_of and (rest or condition.op == "includes"):
        name = rest or str(condition.value)
        known = _known_fields(clause, field.parts_of, inventory)
        if not any(f"{name}.".startswith(f"{one}.") or one.startswith(f"{name}.") for one in known):
            message = f"No field {quoted(name)} is known here. {suggestion(name, known)}"
            yield _Stranger(name, Invalid(message, field="field" if rest else "value") if known else None)
    elif field.type == "changes":
        yield from _strange_value(rest.rpartition(".")[0], "field", clause, inventory)
    elif condition.field in KEY_LISTS and condition.op == "includes":
        yield from _strange_value(str(condition.value), "value", clause, inventory)
    elif field.names and condition.op in ("eq", "in", "not_in"):
        if kind.changes_inventory and "created" in _required(clause, "action"):
            return
        names = inventory.names(field.names)
        for name in map(str, condition.values):
            found = any(covers(name, one) for one in names) if field.names == "locale" else name in names
            if not found:
                noun, hint = _NOUNS.get(field.names, field.names), _hint(name, field.names, inventory)
                message = f"This project has no {noun} {quoted(name)}. {hint}"
                yield _Stranger(name, Invalid(message, field="value") if names else None)


def _strange_value(key: str, path: str, clause: Clause, inventory: Inventory) -> Iterator[_Stranger]:
    """A row may come and go, so only a key that the watch's spec cannot give is a fault."""
    pages = [inventory.watched[one] for one in _required(clause, "watchId") if one in inventory.watched]
    if not pages or any(key in page.keys for page in pages):
        return
    parts, fields = parse_key(key), [field for page in pages for field in page.fields]
    if not fields or str(parts.in_row("*")) in fields:
        yield _Stranger(parts.row or key, None)
    else:
        known = [one for page in pages for one in page.keys or page.fields]
        message = f"This watch has no value {quoted(key)}. {suggestion(key, known)}"
        yield _Stranger(key, Invalid(message, field=path))


def _hint(name: str, part: Known, inventory: Inventory) -> str:
    if part not in ("routine", "watch"):
        return suggestion(name, inventory.names(part))
    # The likeliest slip is the name in place of the id.
    titles = inventory.routines if part == "routine" else inventory.watches
    named = {key: title for key, title in titles.items() if title.casefold() == name.casefold()}
    return suggestion(None, [f"{key} ({title})" for key, title in (named or titles).items()])


def _required(clause: Clause, field: str) -> list[str]:
    """The values to which the clause confines a field; none if it may have any value."""
    for part in clause.where or ():
        if values := values_listed(part.choices, field):
            return values
    return []


def _known_fields(clause: Clause, owner: str, inventory: Inventory) -> list[str]:
    """The fields of the types or forms that the clause is about; none if those of any are still unknown."""
    is_form = KINDS[clause.on].fields[owner].names == "form"
    fields_by_name = inventory.forms if is_form else inventory.content_types
    required = _required(clause, owner)
    if not all(fields_by_name.get(name) for name in required):
        return []
    return list(dict.fromkeys(field for name in required or fields_by_name for field in fields_by_name[name]))
