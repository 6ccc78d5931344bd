"""Starts a project: its built-in agents, and its first check."""

from wakeful.errors import Invalid
from wakeful.fetch.urls import host_of
from wakeful.library.catalog import installed_library
from wakeful.library.upgrades import furnish, given_ids, routine_key
from wakeful.projects.projects import (
    ProjectFields,
    allow_host,
    create_project,
    get_project,
    project_id_for_site,
)
from wakeful.routines.routines import change_routine
from wakeful.routines.runs import run_by_hand
from wakeful.store.transactions import Transaction

_FIRST_CHECKS = ("broken-links", "monitoring")


def adopt_site(tx: Transaction, url: str, timezone: str) -> str:
    """The project of a site that the operator named. One that is new gets its first check."""
    known = project_id_for_site(tx, url)
    project_id = known or create_project(
        tx, ProjectFields(name=host_of(url), site_url=url, timezone=timezone)
    )
    allow_host(tx, project_id, host_of(url))
    if not known:
        furnish(tx, project_id, installed_library())
        start_first_check(tx, project_id)
    return project_id


def start_first_check(tx: Transaction, project_id: str) -> None:
    if get_project(tx, project_id).site_url is None:
        raise Invalid("A first check needs the site's address.", field="siteUrl")
    ids = given_ids(tx, project_id)
    for check in _FIRST_CHECKS:
        change_routine(tx, ids[routine_key(check)], {"paused": False})
    run_by_hand(tx, ids[routine_key(_FIRST_CHECKS[0])])
