"""A watch is one project's wish to hear of changes to a page."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.needs import connection_for, withdraw_need
from wakeful.errors import Conflict, Invalid, faults_under
from wakeful.fetch.guard import refuse_private
from wakeful.fetch.urls import origin_of, site_url
from wakeful.projects.secrets import Vault
from wakeful.routines.inventory import watch_name
from wakeful.routines.routines import RoutineFields, create_routine, delete_routine
from wakeful.shapes import Instant, Name, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, pages, projects, routines, watches
from wakeful.store.transactions import Reader, Row, Transaction, not_found
from wakeful.watcher.history import readings_in_history
from wakeful.watcher.pages import allowed_host_for, join_page, release_readings, settle_page, whole_spec
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.results import LEAST_MINUTES, Result

HIDDEN = "(hidden)"
_SECRET_PARTS = ("headers", "cookies")
_WATCHES = sa.select(
    watches, *pages.c["title", "result", "reason", "checked_at", "due_at", "failing_since", "fallback_until"]
).join_from(watches, pages)


class WatchFields(Shape):
    spec: Spec
    name: Name | None = Field(None, description="Default: the page's title.")
    every_minutes: int = Field(24 * 60, ge=LEAST_MINUTES, le=366 * 24 * 60)
    paused: bool = False


class NewWatch(WatchFields):
    agent_id: str | None = Field(
        None, description="Also make a routine that tells this agent of each change."
    )


class Watch(Shape):
    id: str
    project_id: str
    routine_id: str | None = Field(description="The routine that was made with it.")
    name: str
    spec: dict[str, Any] = Field(description=f"The values of its headers and cookies read `{HIDDEN}`.")
    every_minutes: int
    paused: bool
    result: Result | None = Field(description="Of the page's last check.")
    reason: str | None = Field(description="Why that check failed, or which parts of a list did.")
    broken: bool = Field(description="Whether it has emitted external.broken, and not been read since.")
    failing_since: Instant | None
    checked_at: Instant | None
    changed_at: Instant | None
    next_check_at: Instant | None
    on_fallback: bool
    fallback_fetches: int
    fallback_cost: float = Field(description="In dollars, so far.")
    created_at: Instant


@dataclass(frozen=True)
class Keeping:
    """What saving a watch needs from the operator."""

    vault: Vault
    allow_private: frozenset[str]


def create_watch(tx: Transaction, keeping: Keeping, project_id: str, new: NewWatch) -> Watch:
    tx.lock_project(project_id)
    columns = _spec_columns(tx, keeping, project_id, new.spec) | _own_columns(new)
    watch_id = tx.create(watches, "wch", project_id=project_id, **columns)
    settle_page(tx, columns["page_id"])
    _tell_agent(tx, watch_id, new.agent_id)
    withdraw_need(tx, project_id, connection_for("competitors"))
    return get_watch(tx, watch_id)


def change_watch(tx: Transaction, keeping: Keeping, watch_id: str, patch: Mapping[str, Any]) -> Watch:
    """A new spec takes a new baseline. The history stays."""
    row = tx.get_locked(watches, watch_id)
    new = NewWatch.parse(
        {"spec": row.spec, "name": row.name, "everyMinutes": row.every_minutes, "paused": row.paused, **patch}
    )
    columns = _own_columns(new)
    if "spec" in patch and (spec := _with_kept_secrets(keeping.vault, row, new.spec)):
        columns |= _spec_columns(tx, keeping, row.project_id, spec) | {"reading_id": None, "broken_by": None}
    tx.update(watches, watch_id, **columns)
    for page_id in sorted({row.page_id, columns.get("page_id", row.page_id)}):
        settle_page(tx, page_id)
    release_readings(tx, [row.reading_id])
    _tell_agent(tx, watch_id, new.agent_id)
    return get_watch(tx, watch_id)


def delete_watch(tx: Transaction, watch_id: str) -> None:
    """The routine that was made with it goes too, unless a person has made more of that."""
    row = tx.get_locked(watches, watch_id)
    reading_ids = [row.reading_id, *readings_in_history(tx, watch_id)]
    tx.execute(watches.delete().where(watches.c.id == watch_id))
    settle_page(tx, row.page_id)
    release_readings(tx, reading_ids)
    routine = row.routine_id and tx.get(routines, row.routine_id)
    if routine and not (routine.revision or routine.instructions or routine.checks or routine.schedule):
        try:
            delete_routine(tx, routine.id)
        except Conflict:
            raise Conflict("The watch's routine is reporting a change. Try again in a moment.") from None


def get_watch(db: Reader, watch_id: str) -> Watch:
    if row := db.first(_WATCHES.where(watches.c.id == watch_id)):
        return _watch(db, row)
    raise not_found(watches, watch_id)


def list_watches(db: Reader, project_id: str, paging: Paging) -> Page[Watch]:
    db.get(projects, project_id)
    return page_of(
        db, _WATCHES.where(watches.c.project_id == project_id), paging, lambda row: _watch(db, row)
    )


def _watch(db: Reader, row: Row) -> Watch:
    return Watch.of(
        row,
        name=watch_name(row.name, row.title, row.url),
        broken=row.broken_by is not None,
        next_check_at=None if row.paused else row.due_at,
        on_fallback=row.fallback_until is not None and row.fallback_until > db.now,
    )


def _own_columns(fields: WatchFields) -> dict[str, Any]:
    return {"name": fields.name, "every_minutes": fields.every_minutes, "paused": fields.paused}


def _spec_columns(tx: Transaction, keeping: Keeping, project_id: str, spec: Spec) -> dict[str, Any]:
    if not allowed_host_for(tx, project_id, spec.url):
        with faults_under("spec.url"):
            refuse_private(site_url(spec.url), keeping.allow_private)
    secrets = {part: getattr(spec, part) for part in _SECRET_PARTS if getattr(spec, part)}
    return {
        "page_id": join_page(tx, project_id, spec),
        "url": spec.url,
        "spec": spec.as_given() | {part: dict.fromkeys(named, HIDDEN) for part, named in secrets.items()},
        "sealed_spec": keeping.vault.seal(json.dumps(secrets)) if secrets else None,
        "spec_keys": _keys_of(spec),
    }


def _keys_of(spec: Spec) -> list[str]:
    keys = []
    for name, rows in spec.extract.items():
        if isinstance(rows, str):
            keys.append(name)
        else:
            keys += [f"{name}[*].{field}" for field in rows.value_fields]
    return keys


def _with_kept_secrets(vault: Vault, watch: Row, spec: Spec) -> Spec | None:
    """The spec with the stored value for each that was sent back hidden. None if that is the old spec."""
    has_hidden = any(HIDDEN in getattr(spec, part).values() for part in _SECRET_PARTS)
    old = whole_spec(vault, watch) if has_hidden else Spec.stored(watch.spec)
    given = spec.as_given()
    for part in _SECRET_PARTS:
        for name in [name for name, value in getattr(spec, part).items() if value == HIDDEN]:
            # A secret was given for the old site alone.
            if name not in getattr(old, part) or origin_of(old.url) != origin_of(spec.url):
                raise Invalid("No value is stored for this site. Enter it.", field=f"spec.{part}.{name}")
            given[part][name] = getattr(old, part)[name]
    whole = Spec.parse(given)
    return None if json.dumps(whole.to_json()) == json.dumps(old.to_json()) else whole


def _tell_agent(tx: Transaction, watch_id: str, agent_id: str | None) -> None:
    """Make the routine that reports each change in an agent's chat."""
    if agent_id is None:
        return
    watch = get_watch(tx, watch_id)
    if tx.get(agents, agent_id).project_id != watch.project_id:
        raise Invalid("This agent belongs to another project.", field="agentId")
    if watch.routine_id and tx.get(routines, watch.routine_id).agent_id == agent_id:
        return
    clause = {"on": "external.changed", "where": [{"field": "watchId", "op": "eq", "value": watch_id}]}
    trigger = {"text": f"when {watch.name} changes", "rule": {"version": 1, "when": [clause]}}
    fields = RoutineFields.parse({"name": watch.name, "batchSeconds": 0, "event": trigger})
    tx.update(watches, watch_id, routine_id=create_routine(tx, agent_id, fields).id)
