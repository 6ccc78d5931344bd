"""Turns changed files into news, and keeps count of what the repository holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wakeful.shapes import Shape
from wakeful.sources.git.files import Contents, Entry, Thing, media_type
from wakeful.sources.git.history import Change, File
from wakeful.sources.git.steps import Work
from wakeful.triggers.entries import changed_fields
from wakeful.triggers.events import Actor

Readings = Mapping[File, Contents | str]
"""What each file holds, or why it cannot be read."""

_NOTHING = Contents()
_NAMED_BY = {"schema": "contentType", "form": "formId", "locale": "locale"}


class News(NamedTuple):
    on: str
    fields: dict[str, Any]
    actor: Actor = Actor()


class Broken(Shape):
    why: str
    last_good: tuple[str, str] | None = None
    """The path and the blob with which it is compared once it is mended."""


class _Edit(NamedTuple):
    before: Contents
    after: Contents
    actor: Actor
    has_moved: bool


class Ledger:
    def __init__(self, counts: Mapping[str, int], broken: Mapping[str, Broken]) -> None:
        self.counts = Counter(counts)
        """How many files have a part in each thing, by `kind:name`."""
        self.broken = dict(broken)

    def take(self, changes: Sequence[Change], old: Readings, new: Readings, work: Work) -> list[News]:
        """For one step. `old` and `new` read its two sides."""
        edits, assets = list[_Edit](), list[News]()
        for change in changes:
            was, now = (file if file and file.is_plain else None for file in change)
            actor = work.at(*(file.path for file in (now, was) if file))
            assets += _asset(was, now, actor)
            if broken := was and self.broken.pop(was.path, None):
                was = File(*broken.last_good) if broken.last_good else None
            before, after = _read(old, was), _read(new, now)
            if now and isinstance(after, str):
                self.broken[now.path] = Broken(why=after, last_good=was[:2] if was else None)
            elif isinstance(after, Contents):
                has_moved = bool(was and now and was.path != now.path)
                edits.append(_Edit(_NOTHING if isinstance(before, str) else before, after, actor, has_moved))
        return [*self._things(edits), *_entries(edits), *assets]

    def _things(self, edits: Sequence[_Edit]) -> Iterator[News]:
        before, after = defaultdict[Thing, list[str]](list), defaultdict[Thing, list[str]](list)
        actors: dict[Thing, Actor] = {}
        for edit in edits:
            for side, contents in ((before, edit.before), (after, edit.after)):
                for thing, written in contents.things.items():
                    side[thing].append(written)
                    is_changed = edit.before.things.get(thing) != edit.after.things.get(thing)
                    if is_changed and (thing not in actors or edit.actor.type == "person"):
                        actors[thing] = edit.actor
        changed = {}
        for thing in actors:
            key = ":".join(thing)
            had = self.counts[key]
            has = self.counts[key] = max(0, had + len(after[thing]) - len(before[thing]))
            if bool(had) != bool(has):
                changed[thing] = "created" if has else "deleted"
            elif before[thing] and after[thing] and set(before[thing]) != set(after[thing]):
                changed[thing] = "updated"
        # The rest of a script changes with each type that comes or goes.
        if any(kind == "schema" and name for kind, name in changed):
            changed.pop(("schema", ""), None)
        for (kind, name), action in changed.items():
            if kind == "domain":
                on = "domain.added" if action == "created" else "domain.removed"
                yield News(on, {"hostname": name}, actors[kind, name])
            else:
                fields = {_NAMED_BY[kind]: name or None, "action": action}
                yield News(f"{kind}.changed", fields, actors[kind, name])


def _read(readings: Readings, file: File | None) -> Contents | str:
    return readings.get(file, _NOTHING) if file else _NOTHING


def _entries(edits: Sequence[_Edit]) -> Iterator[News]:
    """git takes a file that was both moved and rewritten for two, but its entry is one."""
    gone = {edit.before.entry.key: edit for edit in edits if edit.before.entry and not edit.after.entry}
    for edit in edits:
        if new := edit.after.entry:
            earlier = edit if edit.before.entry else gone.pop(new.key, edit)
            if fields := _difference(earlier.before.entry, new, edit.has_moved or earlier is not edit):
                yield News("content.changed", _names(new) | fields, edit.actor)
    for edit in gone.values():
        if old := edit.before.entry:
            deleted = {"action": "deleted", "changedFields": [], "entry": old.fields}
            yield News("content.changed", _names(old) | deleted, edit.actor)


def _difference(old: Entry | None, new: Entry, has_moved: bool) -> dict[str, Any] | None:
    if old is None:
        return {"action": "created", "changedFields": list(new.fields), "entry": new.fields}
    patch = new.fields | dict.fromkeys(name for name in old.fields if name not in new.fields)
    changed = changed_fields(old.fields, patch)
    if has_moved and "path" not in changed:
        changed.append("path")
    action = "updated" if old.is_draft == new.is_draft else "unpublished" if new.is_draft else "published"
    return {"action": action, "changedFields": changed, "entry": patch} if changed else None


def _names(entry: Entry) -> dict[str, Any]:
    return {"contentType": entry.content_type, "entryId": entry.entry_id, "locale": entry.locale}


def _asset(old: File | None, new: File | None, actor: Actor) -> Iterator[News]:
    was, now = (file if file and media_type(file.path) else None for file in (old, new))
    if was != now and (file := now or was):
        action = "updated" if was and now else "created" if now else "deleted"
        fields = {"name": file.path.rpartition("/")[2], "mimeType": media_type(file.path), "action": action}
        yield News("asset.changed", fields, actor)
