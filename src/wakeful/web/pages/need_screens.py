"""Everything that needs a person, and the three ways through the decisions."""

from collections.abc import Sequence

import sqlalchemy as sa

from wakeful.chats.messages import Message
from wakeful.chats.needs import Need, list_needs
from wakeful.errors import Invalid
from wakeful.prose import listed
from wakeful.store.tables import messages
from wakeful.store.transactions import Reader
from wakeful.web.pages.frames import ALL
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, in_frame

router = ScreenRouter()

_CONFIDENT = 0.8
_WAYS = {"grouped": "Grouped", "triage": "Triage", "one": "One at a time"}


@router.screen("/projects/{id}/needs-you")
def needs_you(db: Reader, visit: Visit, id: str) -> Drawing:
    way, agent_id = visit.query.get("way", "grouped"), visit.query.get("agent", "")
    if way not in _WAYS:
        raise Invalid(f"There is no such way. The ways are {listed(list(_WAYS))}.", field="way")
    page = list_needs(db, id, ALL, agent_id)
    # The oldest come first, so that a new one moves nothing that a person is reading.
    needs = page.items[::-1]
    decisions = [need for need in needs if need.kind == "decision"]
    return in_frame(
        db,
        visit,
        f"needs/{way}",
        id,
        way=way,
        ways=_WAYS,
        agent_id=agent_id,
        has_more=page.next is not None,
        others=sorted((need for need in needs if need.kind != "decision"), key=lambda need: need.kind),
        decisions=decisions,
        reports=_reports(db, decisions),
        confident=_CONFIDENT,
        skipped=visit.query.get("skipped", "").split(),
    )


def _reports(db: Reader, decisions: Sequence[Need]) -> dict[str, Message]:
    """The latest message that asked each."""
    latest = (
        sa.select(sa.func.max(messages.c.seq))
        .where(messages.c.need_id.in_([need.id for need in decisions]))
        .group_by(messages.c.need_id)
    )
    return {
        row.need_id: Message.of(row) for row in db.all(messages.select().where(messages.c.seq.in_(latest)))
    }
