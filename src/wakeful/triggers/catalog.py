"""Every kind of event: its fields, its wording and its guards.

The validators, the explainer, the API schema and the table in the docs are all derived from `KINDS`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from wakeful.errors import Invalid
from wakeful.triggers.wording import quoted, suggestion

FieldType = Literal["name", "text", "locale", "choice", "count", "time", "list", "object", "changes"]
Known = Literal["contentType", "form", "locale", "routine", "watch"]


@dataclass(frozen=True)
class Field:
    type: FieldType
    label: str
    """What a sentence calls it."""
    choices: tuple[str, ...] = ()
    names: Known | None = None
    """The part of the inventory that its value names."""
    parts_of: str | None = None
    """The field that names the thing whose own fields this list or object holds."""


@dataclass(frozen=True)
class Kind:
    name: str
    subject: str
    happens: str
    happened: str
    fields: Mapping[str, Field]
    named: tuple[str, str] | None = None
    """The field that says which thing it is, and the subject with `{}` for that field's value."""
    detail: str | None = None
    """The field that ends an event's line."""
    people_only: bool = False
    main_only: bool = False
    inside_only: bool = False
    changes_inventory: bool = False
    """Whether it may name something that the project does not have yet."""


FINISHED = "routine.finished"
KEY_LISTS = ("changedValues", "increasedValues", "decreasedValues", "addedValues", "removedValues")
"""The fields that list the keys of a watch's values, by what happened to them."""
ACTOR_TYPES = ("person", "routine", "system")

COMMON_FIELDS: Mapping[str, Field] = {
    "id": Field("name", "the event's id"),
    "at": Field("time", "the time"),
    "branch": Field("name", "the branch"),
    "actor.type": Field("choice", "the kind of actor", choices=ACTOR_TYPES),
    "actor.id": Field("name", "the actor"),
}

_ACTION = Field("choice", "the action", choices=("created", "updated", "deleted", "published", "unpublished"))
_COMMIT = Field("name", "the commit")
_CONTENT_TYPE = Field("name", "the content type", names="contentType")
_FORM = Field("name", "the form", names="form")
_HOSTNAME = Field("name", "the domain")
_LOCALE = Field("locale", "the language", names="locale")
_MESSAGE = Field("text", "the message")
_REASON = Field("text", "the reason")
_URL = Field("text", "the address")
_WATCH = Field("name", "the watch", names="watch")

# fmt: off
_KINDS = (
    Kind("site.published", "the site", "is published", "was published",
         {"url": _URL, "commit": _COMMIT},
         main_only=True),
    Kind("site.publish_failed", "a publish", "fails", "failed",
         {"code": Field("name", "the error code"), "message": _MESSAGE, "commit": _COMMIT},
         detail="message", main_only=True),
    Kind("site.down", "the site", "goes down", "went down",
         {"url": _URL, "reason": _REASON},
         detail="reason"),
    Kind("site.up", "the site", "comes back up", "came back up",
         {"url": _URL, "reason": _REASON},
         detail="reason"),
    Kind("domain.added", "a domain", "is added", "was added",
         {"hostname": _HOSTNAME},
         named=("hostname", "the domain {}")),
    Kind("domain.removed", "a domain", "is removed", "was removed",
         {"hostname": _HOSTNAME},
         named=("hostname", "the domain {}")),
    Kind("content.changed", "an entry", "changes", "changed",
         {"contentType": _CONTENT_TYPE,
          "entryId": Field("name", "the entry's id"),
          "locale": _LOCALE,
          "action": _ACTION,
          "changedFields": Field("list", "the changed fields", parts_of="contentType"),
          "url": _URL,
          "entry": Field("object", "the entry", parts_of="contentType")},
         people_only=True, main_only=True),
    Kind("asset.changed", "a file", "changes", "changed",
         {"name": Field("name", "the file's name"),
          "mimeType": Field("name", "the file's type"),
          "action": _ACTION,
          "url": _URL},
         named=("name", "the file {}"), people_only=True, main_only=True),
    Kind("form.submitted", "a form", "is submitted", "was submitted",
         {"formId": _FORM, "answers": Field("object", "the answers", parts_of="formId")},
         named=("formId", "the {} form"), people_only=True),
    Kind("schema.changed", "a content type", "changes", "changed",
         {"contentType": _CONTENT_TYPE, "action": _ACTION},
         named=("contentType", "the content type {}"),
         people_only=True, main_only=True, changes_inventory=True),
    Kind("form.changed", "a form", "changes", "changed",
         {"formId": _FORM, "action": _ACTION},
         named=("formId", "the {} form"), people_only=True, main_only=True, changes_inventory=True),
    Kind("locale.changed", "a language", "changes", "changed",
         {"locale": _LOCALE, "action": _ACTION},
         named=("locale", "the language {}"), people_only=True, main_only=True, changes_inventory=True),
    Kind("code.changed", "the code", "changes", "changed",
         {"paths": Field("list", "the changed files"), "commit": _COMMIT, "message": _MESSAGE},
         detail="message", people_only=True, main_only=True),
    Kind("branch.merged", "a branch", "is merged", "was merged",
         {"sourceBranch": Field("name", "the merged branch")},
         named=("sourceBranch", "the branch {}"), people_only=True, main_only=True),
    Kind(FINISHED, "another routine", "finishes", "finished",
         {"routineId": Field("name", "the routine", names="routine"),
          "outcome": Field("choice", "the outcome", choices=("quiet", "reported", "decision", "failed"))},
         named=("routineId", "the routine {}"), detail="outcome", inside_only=True),
    Kind("external.changed", "a watched page", "changes", "changed",
         {"watchId": _WATCH,
          "url": _URL,
          "kind": Field("choice", "the kind of change", choices=("content", "values")),
          **{name: Field("list", f"the {name.removesuffix('Values')} values") for name in KEY_LISTS},
          "values": Field("changes", "the values"),
          "added": Field("count", "the number of lines or entries added"),
          "removed": Field("count", "the number of lines or entries removed"),
          "diff": Field("text", "the difference")},
         named=("watchId", "the watched page {}"), detail="url", inside_only=True),
    Kind("external.broken", "a watched page", "can no longer be read", "can no longer be read",
         {"watchId": _WATCH, "url": _URL, "reason": _REASON},
         named=("watchId", "the watched page {}"), detail="reason", inside_only=True),
)
# fmt: on

KINDS: Mapping[str, Kind] = {kind.name: kind for kind in _KINDS}


def kind_named(name: object) -> Kind:
    if isinstance(name, str) and name in KINDS:
        return KINDS[name]
    raise Invalid(f"There is no kind of event {quoted(name)}. {suggestion(name, KINDS)}", field="on")


def field_paths(kind: Kind) -> list[str]:
    """The kind's own fields as a rule names them."""
    forms = {"object": ["{}.<field>"], "changes": ["{}.<key>.before", "{}.<key>.after"]}
    return [
        form.format(name) for name, field in kind.fields.items() for form in forms.get(field.type, ["{}"])
    ]


def field_at(kind: Kind, path: str) -> tuple[Field, str]:
    """The field that a rule's dotted name starts in, and the rest of the name."""
    if path in COMMON_FIELDS:
        return COMMON_FIELDS[path], ""
    name, _, rest = path.partition(".")
    field = kind.fields.get(name)
    if field is None:
        fits = False
    elif field.type == "changes":
        key, _, side = rest.rpartition(".")
        fits = bool(key) and side in ("before", "after")
    else:
        fits = bool(rest) if field.type == "object" else path == name
    if field is None or not fits:
        paths = [*field_paths(kind), *COMMON_FIELDS]
        forms = [one for one in paths if one.partition(".")[0] == name]
        hint = suggestion(None, forms) if forms else suggestion(path, paths)
        raise Invalid(f"A {kind.name} event has no field {quoted(path)}. {hint}", field="field")
    return field, rest


def kinds_table() -> str:
    """The catalog as a Markdown table."""
    rows = [
        "| Kind | Happens when | Fields | People only | Main only | From inside only |",
        "| --- " * 6 + "|",
    ]
    for kind in KINDS.values():
        lists = {name for name, field in kind.fields.items() if field.type == "list"}
        fields = ", ".join(f"`{path}`" + " (list)" * (path in lists) for path in field_paths(kind))
        guards = ["yes" if on else "" for on in (kind.people_only, kind.main_only, kind.inside_only)]
        rows.append(f"| `{kind.name}` | {kind.subject} {kind.happens} | {fields} | {' | '.join(guards)} |")
    return "\n".join(rows)
