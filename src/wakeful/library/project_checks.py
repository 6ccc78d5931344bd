"""The checks that need a project and no crawl."""

from wakeful.projects.models import Models
from wakeful.routines.checking import ProjectCheck
from wakeful.store.database import Database


def project_checks(db: Database, models: Models) -> dict[str, ProjectCheck]:
    return {}
