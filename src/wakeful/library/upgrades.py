"""Gives projects the built-in agents, and later what is new in them. What a person did to them stays."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wakeful.chats.agents import AgentFields, change_agent, create_agent
from wakeful.chats.skill_folders import SkillFolder
from wakeful.chats.skills import MAX_SKILLS, save_skill, summaries_of
from wakeful.library.catalog import Library
from wakeful.projects.secrets import digest
from wakeful.routines.routines import RoutineFields, change_routine, create_routine
from wakeful.shapes import Shape
from wakeful.store.database import Database
from wakeful.store.tables import agents, built_ins, editions, projects, routines, skills
from wakeful.store.transactions import Reader, Row, Transaction

_Digests = Mapping[str, str]


async def upgrade_projects(db: Database, library: Library) -> None:
    for project_id in await db.read(_behind, library.edition):
        await db.write(furnish, project_id, library)


def furnish(tx: Transaction, project_id: str, library: Library) -> None:
    """A project with no site gets nothing."""
    tx.lock_project(project_id)
    project = tx.get(projects, project_id)
    if project.site_url is None:
        return
    gifts = _Gifts(tx, project_id)
    for agent in library.agents:
        if agent_id := gifts.agent(agent.key, agent.fields):
            for check, routine in agent.routines(project.timezone).items():
                gifts.routine(routine_key(check), agent_id, routine)
            for skill in agent.skills:
                gifts.skill(f"{agent.key}/{skill.name}", agent_id, skill)
    tx.upsert(built_ins, gifts.rows)
    tx.upsert(editions, [{"project_id": project_id, "digest": library.edition}])


def routine_key(check: str) -> str:
    return f"routine:{check}"


def given_ids(db: Reader, project_id: str) -> dict[str, str]:
    """By key, also of what has since been deleted."""
    return {key: row.thing_id for key, row in _given(db, project_id).items()}


class _Gifts:
    """What is given to one project. `rows` is the record of it, for the next upgrade."""

    def __init__(self, tx: Transaction, project_id: str) -> None:
        self._tx = tx
        self._project_id = project_id
        self._earlier = _given(tx, project_id)
        self.rows: list[dict[str, object]] = []

    def agent(self, key: str, wanted: AgentFields) -> str | None:
        """Its id, unless it was deleted."""
        if key not in self._earlier:
            return self._note(key, create_agent(self._tx, self._project_id, wanted).id, _digests(wanted))
        return self._update(key, agents, wanted, change_agent)

    def routine(self, key: str, agent_id: str, wanted: RoutineFields) -> None:
        if key not in self._earlier:
            self._note(key, create_routine(self._tx, agent_id, wanted).id, _digests(wanted))
        else:
            self._update(key, routines, wanted, change_routine)

    def skill(self, key: str, agent_id: str, wanted: SkillFolder) -> None:
        if key in self._earlier:
            row = self._row(key, skills)
            may_save = row is not None and _digests_of_files(row.files) == self._earlier[key].given
        else:
            taken = [row.name for row in summaries_of(self._tx, agent_id)]
            may_save = wanted.name not in taken and len(taken) < MAX_SKILLS
        if may_save:
            self._note(key, save_skill(self._tx, agent_id, wanted).id, _digests_of_files(wanted.files))

    def _update(
        self,
        key: str,
        table: sa.Table,
        wanted: Shape,
        change: Callable[[Transaction, str, dict[str, Any]], object],
    ) -> str | None:
        if (row := self._row(key, table)) is None:
            return None
        given, now, new = self._earlier[key].given, _digests(type(wanted).of(row)), _digests(wanted)
        values = wanted.to_json()
        edited = {name for name in values if now.get(name) not in (given.get(name), new.get(name))}
        stale = [name for name in values if name not in edited and now.get(name) != new.get(name)]
        if stale:
            change(self._tx, row.id, {name: values[name] for name in stale})
        kept = {name: one for name, one in given.items() if name in edited}
        return self._note(key, row.id, {name: one for name, one in new.items() if name not in edited} | kept)

    def _row(self, key: str, table: sa.Table) -> "Row | None":
        return self._tx.first(table.select().where(table.c.id == self._earlier[key].thing_id))

    def _note(self, key: str, thing_id: str, given: _Digests) -> str:
        self.rows.append({"project_id": self._project_id, "key": key, "thing_id": thing_id, "given": given})
        return thing_id


def _digests(fields: Shape) -> _Digests:
    """Defaults are left out, so that a field which a later version adds counts as not edited."""
    values = fields.model_dump(mode="json", exclude_defaults=True, exclude={"paused"})
    return {name: _digest(value) for name, value in values.items()}


def _digests_of_files(files: Mapping[str, str]) -> _Digests:
    return {"files": _digest(files)}


def _digest(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))[:16]


def _given(db: Reader, project_id: str) -> dict[str, Row]:
    return {row.key: row for row in db.all(built_ins.select().where(built_ins.c.project_id == project_id))}


def _behind(db: Reader, edition: str) -> Sequence[str]:
    is_current = sa.exists().where(editions.c.project_id == projects.c.id, editions.c.digest == edition)
    return db.scalars(sa.select(projects.c.id).where(projects.c.site_url.is_not(None), ~is_current))
