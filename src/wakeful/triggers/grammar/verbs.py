"""What each verb means for each sort of thing: the kind of event, and the values that it confines."""

from collections.abc import Mapping
from typing import NamedTuple

from wakeful.triggers.catalog import KINDS


class Sense(NamedTuple):
    on: str
    values: tuple[str, ...] = ()
    """The actions, or a routine's outcomes. None for "changes", since a sender may leave the action out."""


def _senses(on: str, **values_by_verb: str) -> dict[str, Sense]:
    return {verb: Sense(on, tuple(values.split())) for verb, values in values_by_verb.items()}


def _plain(on: str, verbs: str) -> dict[str, Sense]:
    return dict.fromkeys(verbs.split(), Sense(on))


def _lifecycle(on: str, **more: str) -> dict[str, Sense]:
    return _senses(on, change="", edit="updated", create="created", delete="deleted", **more)


_PUBLISHING = {"publish": "published", "unpublish": "unpublished"}
_FAILING = _plain("site.publish_failed", "fail break crash")
_WATCHED = _plain("external.changed", "change edit")

# "occur" is the verb of a thing that is named with none ("on deploy"), and "hold" that of "is over 100".
SENSES: Mapping[str, Mapping[str, Sense]] = {
    "entry": _lifecycle("content.changed", save="created updated", post="published", **_PUBLISHING),
    "field": _plain("content.changed", "change edit hold"),
    "asset": _lifecycle("asset.changed", upload="created", land="created", replace="updated", **_PUBLISHING),
    "site": _plain("site.published", "publish deploy")
    | _plain("site.publish_failed", "fail-to-publish")
    | _plain("site.down", "down crash unreadable")
    | _plain("site.up", "recover"),
    "publish": _plain("site.published", "occur succeed finish complete publish land") | _FAILING,
    "build": _plain("site.published", "publish deploy") | _FAILING,
    "domain": _plain("domain.added", "create connect") | _plain("domain.removed", "delete disconnect"),
    "form": _lifecycle("form.changed", **_PUBLISHING)
    | _plain("form.submitted", "submit send post complete arrive"),
    "definition": _plain("form.changed", "change edit"),
    "submission": _plain("form.submitted", "occur submit send post arrive create land"),
    "answer": _plain("form.submitted", "hold"),
    "schema": _lifecycle("schema.changed"),
    "locale": _lifecycle("locale.changed", enable="created", disable="deleted"),
    # With no noun, as in "German is added". "A change in German" is about entries.
    "language": _senses(
        "locale.changed", create="created", enable="created", delete="deleted", disable="deleted"
    ),
    "code": _plain("code.changed", "change edit push") | _plain("branch.merged", "merge"),
    "commit": _plain("code.changed", "occur push land arrive create"),
    "branch": _plain("branch.merged", "merge"),
    "merge": _plain("branch.merged", "occur land"),
    "routine": _senses(
        "routine.finished",
        occur="",
        finish="",
        complete="",
        fail="failed",
        crash="failed",
        succeed="quiet reported decision",
        report="reported",
        find="reported decision",
        ask="decision",
        rest="quiet",
        speak="reported decision failed",
    ),
    "watch": _WATCHED | _plain("external.broken", "break fail unreadable"),
    "value": _WATCHED | _plain("external.changed", "hold rise fall create delete"),
    # A verb with no object: "when we deploy".
    "nothing": _plain("site.published", "publish deploy")
    | _plain("code.changed", "push")
    | _plain("branch.merged", "merge"),
    # A kind by its own name: "on site.published".
    **{name: _plain(name, "occur") for name in KINDS},
}

KEYS_BY_VERB = {
    "rise": "increasedValues",
    "fall": "decreasedValues",
    "create": "addedValues",
    "delete": "removedValues",
}
"""Where an event lists the watched values that did this."""

_FOR_NEW_THINGS = (
    "create",
    "upload",
    "connect",
    "enable",
    "publish",
    "post",
    "submit",
    "send",
    "push",
    "merge",
    "land",
)
_NEW_BY_NATURE = ("publish", "submission", "commit", "merge")


def sense_of(sort: str, verb: str, *, is_new: bool = False) -> Sense | None:
    """`None` if such a thing does not do that. No event tells that an edited or deleted thing is new."""
    senses = SENSES[sort]
    if not is_new or sort in _NEW_BY_NATURE:
        return senses.get(verb)
    if verb in ("occur", "arrive"):
        return senses.get(verb) or senses.get("create")
    return senses.get(verb) if verb in _FOR_NEW_THINGS else None
