"""An event: one thing that happened to a project."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from secrets import token_hex
from typing import Any, Self

from wakeful.errors import Invalid
from wakeful.triggers.catalog import COMMON_FIELDS, KINDS, Field, Kind, kind_named
from wakeful.triggers.fields import field_schema, read_field
from wakeful.triggers.locales import language_name
from wakeful.triggers.wording import capitalised, one_line, quoted, spoken, suggestion, with_article

MAX_ID = 200

_ENVELOPE = ("on", "id", "at", "branch", "actor")
_ANY_TEXT = Field("text", "")
_JSON_LITERAL = re.compile(r'true|false|null|-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?|["\[{].*', re.S)


@dataclass(frozen=True, slots=True)
class Actor:
    type: str = "person"
    id: str | None = None

    def to_json(self) -> dict[str, str]:
        return {"type": self.type} if self.id is None else {"type": self.type, "id": self.id}


_SOMEONE = Actor()
_SOMEONE_AS_JSON = _SOMEONE.to_json()


@dataclass(frozen=True, slots=True)
class Event:
    on: str
    id: str
    at: datetime
    branch: str | None
    """`None` is the project's main branch."""
    actor: Actor
    fields: Mapping[str, Any]

    def to_json(self) -> dict[str, Any]:
        at = self.at.isoformat().replace("+00:00", "Z")
        branch = {} if self.branch is None else {"branch": self.branch}
        return {
            "on": self.on,
            "id": self.id,
            "at": at,
            **branch,
            "actor": self.actor.to_json(),
            **self.fields,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read back what `to_json` gave. Nothing is checked."""
        fields = dict(stored)
        on, event_id, at = fields.pop("on"), fields.pop("id"), datetime.fromisoformat(fields.pop("at"))
        branch, actor = fields.pop("branch", None), fields.pop("actor")
        return cls(
            on, event_id, at, branch, _SOMEONE if actor == _SOMEONE_AS_JSON else Actor(**actor), fields
        )


def parse_event(data: object, now: datetime, *, inside: bool = False) -> Event:
    """Validate an event. Only Wakeful itself, which says `inside`, may send the inside-only kinds."""
    if not isinstance(data, dict):
        raise Invalid('An event must be one JSON object, such as {"on": "site.published"}.')
    if data.get("on") is None:
        raise Invalid('Say which kind of event this is, as in {"on": "site.published"}.', field="on")
    kind = kind_named(data["on"])
    if kind.inside_only and not inside:
        raise Invalid(f"Only Wakeful itself makes {kind.name} events. Send another kind.", field="on")
    fields = {}
    for name, value in data.items():
        if field := kind.fields.get(name):
            if value is not None:
                fields[name] = read_field(name, field, value)
        elif name not in _ENVELOPE:
            raise _no_such_field(kind, name)
    return Event(
        kind.name,
        _event_id(data.get("id"), now),
        _common("at", data.get("at")) or now.astimezone(UTC),
        _common("branch", data.get("branch")),
        _actor(data.get("actor")),
        fields,
    )


def _no_such_field(kind: Kind, name: object) -> Invalid:
    hint = suggestion(name, [*kind.fields, *_ENVELOPE[1:]])
    return Invalid(f"A {kind.name} event has no field {quoted(name)}. {hint}", field=one_line(str(name)))


def _common(name: str, value: object) -> Any:
    # An unset variable in a CI job arrives as empty text.
    return None if value is None or value == "" else read_field(name, COMMON_FIELDS[name], value)


def _event_id(given: object, now: datetime) -> str:
    event_id: str = "" if given is None else read_field("id", _ANY_TEXT, given)
    if len(event_id) > MAX_ID:
        raise Invalid(f"This id has {len(event_id):,} characters. Use at most {MAX_ID}.", field="id")
    # Generated ids start with the time, so that they are appended to an index, not scattered over it.
    return event_id or f"{int(now.timestamp() * 1000):012x}{token_hex(10)}"


def _actor(given: object) -> Actor:
    if given is None:
        return _SOMEONE
    if not isinstance(given, dict):
        raise Invalid('This must be an object, such as {"type": "person", "id": "ana"}.', field="actor")
    for name in given.keys() - {"type", "id"}:
        raise Invalid("An actor has only a type and an id.", field=f"actor.{one_line(str(name))}")
    return Actor(_common("actor.type", given.get("type")) or "person", _common("actor.id", given.get("id")))


def event_schema() -> dict[str, Any]:
    """The JSON Schema of an event that may be sent from outside."""
    common = {name: field_schema(field) for name, field in COMMON_FIELDS.items()}
    actor = {"type": common.pop("actor.type"), "id": common.pop("actor.id")}
    common["actor"] = {"type": "object", "properties": actor, "additionalProperties": False}
    common["id"]["maxLength"] = MAX_ID
    return {
        "title": "Event",
        "oneOf": [
            {
                "title": kind.name,
                "description": capitalised(f"{kind.subject} {kind.happened}."),
                "type": "object",
                "required": ["on"],
                "additionalProperties": False,
                "properties": {
                    "on": {"type": "string", "const": kind.name},
                    **common,
                    **{name: field_schema(field) for name, field in kind.fields.items()},
                },
            }
            for kind in KINDS.values()
            if not kind.inside_only
        ],
    }


def event_from_pairs(kind: str, pairs: Iterable[str]) -> dict[str, Any]:
    """The event that `FIELD=VALUE` arguments describe, still to be validated by `parse_event`.

    A list is comma-separated, repeated or JSON. Inside an object, a value that reads as JSON is JSON.
    """
    known = kind_named(kind)
    event: dict[str, Any] = {"on": kind}
    for pair in pairs:
        path, equals, text = pair.partition("=")
        if not path or not equals:
            raise Invalid(f"{quoted(pair)} is not FIELD=VALUE. Write it as in url=https://example.com/.")
        name = path.partition(".")[0]
        field = known.fields.get(name)
        if field is None and name not in _ENVELOPE[1:]:
            raise _no_such_field(known, name)
        if path != name and name != "actor" and not (field and field.type in ("object", "changes")):
            raise Invalid(f"This field has no parts. Write {name}=VALUE.", field=name)
        value = _typed(text, field, path)
        if field and field.type == "list":
            event.setdefault(name, []).extend(value)
        else:
            _put(event, path, value)
    return event


def _typed(text: str, field: Field | None, path: str) -> Any:
    if field and field.type == "list":
        given = _json_or_text(text)
        return (
            given if isinstance(given, list) else [part.strip() for part in text.split(",") if part.strip()]
        )
    if path == "actor" or (field and field.type in ("object", "changes", "count")):
        return _json_or_text(text)
    return text


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text) if _JSON_LITERAL.fullmatch(text) else text
    except (ValueError, RecursionError):
        return text


def _put(event: dict[str, Any], path: str, value: object) -> None:
    *parents, last = path.split(".")
    holder = event
    for parent in parents:
        holder = holder.setdefault(parent, {})
        if not isinstance(holder, dict):
            break
    if not isinstance(holder, dict) or last in holder:
        raise Invalid("This field is given twice. Give it once.", field=one_line(path))
    holder[last] = value


def describe_event(event: Event, names: Mapping[str, str] | None = None) -> str:
    """One line of plain text: `The recipe pancakes (French) was updated`. `names` are by id."""
    kind, fields = KINDS[event.on], event.fields
    happened = f"was {fields['action']}" if "action" in fields else kind.happened
    detail = one_line(fields.get(kind.detail or "", ""), 120)
    return capitalised(f"{_subject(kind, fields, names or {})} {happened}") + (
        f": {detail}" if detail else ""
    )


def _subject(kind: Kind, fields: Mapping[str, Any], own_names: Mapping[str, str]) -> str:
    if "entry" in kind.fields:
        noun = one_line(spoken(fields.get("contentType") or "entry"))
        entry = f"the {noun} {one_line(fields['entryId'])}" if fields.get("entryId") else with_article(noun)
        return f"{entry} ({language_name(fields['locale'])})" if fields.get("locale") else entry
    if kind.named is None or not fields.get(kind.named[0]):
        return kind.subject
    name, template = kind.named
    names = kind.fields[name].names
    if names in ("routine", "watch"):  # Their ids mean nothing to a reader.
        known = own_names.get(fields[name])
        return template.format(quoted(known)) if known else kind.subject
    return template.format(language_name(fields[name]) if names == "locale" else one_line(fields[name]))
