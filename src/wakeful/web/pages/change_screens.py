"""A project's changes, and one of them with its diff."""

from wakeful.changes.changes import get_change, list_changes
from wakeful.changes.settings import get_settings
from wakeful.store.transactions import Reader
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, in_frame

router = ScreenRouter()


@router.screen("/projects/{id}/review")
def changes(db: Reader, visit: Visit, id: str) -> Drawing:
    listed = list_changes(db, id, visit.paging)
    return in_frame(db, visit, "changes/list", id, changes=listed, settings=get_settings(db, id))


@router.screen("/changes/{id}")
def change(db: Reader, visit: Visit, id: str) -> Drawing:
    found = get_change(db, id)
    return in_frame(db, visit, "changes/change", found.project_id, change=found)
