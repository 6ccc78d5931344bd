"""Gives a project its built-in agent, and runs its first check."""

import tomllib
from importlib.resources import files

from wakeful.chats.agents import AgentFields, create_agent
from wakeful.errors import Invalid
from wakeful.fetch.urls import host_of
from wakeful.projects.projects import (
    ProjectFields,
    allow_host,
    create_project,
    get_project,
    project_id_for_site,
)
from wakeful.routines.routines import RoutineFields, create_routine
from wakeful.routines.runs import run_by_hand
from wakeful.store.transactions import Transaction


def adopt_site(tx: Transaction, url: str, timezone: str) -> str:
    """The project of a site that the operator named. One that is new gets its first check."""
    known = project_id_for_site(tx, url)
    project_id = known or create_project(
        tx, ProjectFields(name=host_of(url), site_url=url, timezone=timezone)
    )
    allow_host(tx, project_id, host_of(url))
    if not known:
        start_first_check(tx, project_id)
    return project_id


def start_first_check(tx: Transaction, project_id: str) -> None:
    project = get_project(tx, project_id)
    if project.site_url is None:
        raise Invalid("A first check needs the site's address.", field="siteUrl")
    described = tomllib.loads((files(__package__) / "seo.toml").read_text(encoding="utf-8"))
    routines = described.pop("routines")
    agent = create_agent(tx, project_id, AgentFields.parse(described))
    routine_ids = []
    for routine in routines:
        routine["schedule"]["timezone"] = project.timezone
        routine_ids.append(create_routine(tx, agent.id, RoutineFields.parse(routine)).id)
    run_by_hand(tx, routine_ids[0])
