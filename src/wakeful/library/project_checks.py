"""The checks that need a project and no crawl."""

from functools import partial

from wakeful.library.competitors import check_competitors
from wakeful.library.visibility.asking import check_visibility
from wakeful.projects.models import Models
from wakeful.routines.checking import ProjectCheck
from wakeful.store.database import Database


def project_checks(db: Database, models: Models) -> dict[str, ProjectCheck]:
    return {
        "competitors": partial(check_competitors, db),
        "ai-visibility": partial(check_visibility, db, models),
    }
