"""An agent's skills."""

from collections.abc import Sequence

import sqlalchemy as sa

from wakeful.chats.skill_folders import SkillFolder
from wakeful.errors import Conflict, Invalid
from wakeful.prose import listed
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, skills
from wakeful.store.transactions import Reader, Row, Transaction

MAX_SKILLS = 50

_OF_AGENT = skills.c.agent_id == sa.bindparam("agent_id")
_SUMMARIES = sa.select(*skills.c["id", "name", "description"]).where(_OF_AGENT).order_by(skills.c.name)


class Skill(Shape):
    id: str
    agent_id: str
    name: str
    description: str
    paths: list[str]
    created_at: Instant


def save_skill(tx: Transaction, agent_id: str, folder: SkillFolder) -> Skill:
    """It replaces the agent's skill of the same name."""
    agent = tx.get_locked(agents, agent_id)
    ids = {row.name: row.id for row in summaries_of(tx, agent_id)}
    values = {**vars(folder), "paths": list(folder.files)}
    if skill_id := ids.get(folder.name):
        tx.update(skills, skill_id, **values)
    elif len(ids) >= MAX_SKILLS:
        raise Conflict(f"An agent may have {MAX_SKILLS} skills. Delete one first.")
    else:
        skill_id = tx.create(skills, "skl", project_id=agent.project_id, agent_id=agent_id, **values)
    return Skill.of(tx.get(skills, skill_id))


def delete_skill(tx: Transaction, skill_id: str) -> None:
    tx.get_locked(skills, skill_id)
    tx.execute(skills.delete().where(skills.c.id == skill_id))


def list_skills(db: Reader, agent_id: str, paging: Paging) -> Page[Skill]:
    db.get(agents, agent_id)
    query = sa.select(*skills.c["seq", *Skill.model_fields]).where(skills.c.agent_id == agent_id)
    return page_of(db, query, paging, Skill.of)


def summaries_of(db: Reader, agent_id: str) -> Sequence[Row]:
    return db.all(_SUMMARIES, agent_id=agent_id)


def files_of(db: Reader, agent_id: str, name: str) -> dict[str, str]:
    query = sa.select(skills.c.files).where(_OF_AGENT, skills.c.name == name)
    if files := db.scalar(query, agent_id=agent_id):
        return dict(files)
    names = [row.name for row in summaries_of(db, agent_id)]
    raise Invalid(f"There is no such skill. The skills are {listed(names)}.", field="name")


def all_files_of(db: Reader, agent_id: str) -> dict[str, str]:
    """Each skill's files, under its name."""
    rows = db.all(sa.select(*skills.c["name", "files"]).where(_OF_AGENT), agent_id=agent_id)
    return {f"{row.name}/{path}": text for row in rows for path, text in row.files.items()}
