"""The screen of a chat."""

from wakeful.changes.changes import get_change
from wakeful.chats.agents import get_agent
from wakeful.chats.messages import list_messages
from wakeful.chats.needs import get_need
from wakeful.chats.replies import is_answering
from wakeful.routines.routines import list_routines
from wakeful.store.transactions import Reader
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, of_agent

router = ScreenRouter()


@router.screen("/agents/{id}")
def chat(db: Reader, visit: Visit, id: str) -> Drawing:
    messages = list_messages(db, id, visit.paging)
    # A question that is raised again has several messages, and its form goes with the latest.
    asked_in = {one.need_id: one.id for one in messages.items[::-1] if one.need_id and one.kind != "person"}
    needs = {one.need_id: get_need(db, one.need_id) for one in messages.items if one.need_id}
    reviewed = [need for need in needs.values() if need.kind == "change"]
    return of_agent(
        db,
        visit,
        "chat/chat",
        get_agent(db, id),
        messages=messages,
        is_latest=visit.paging.cursor is None,
        needs=needs,
        changes={need.id: get_change(db, need.detail["changeId"]) for need in reviewed},
        asked_in=asked_in,
        routines=list_routines(db, id, ALL).items[::-1],
        is_answering=is_answering(db, id),
    )
