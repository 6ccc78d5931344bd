"""What a turn has edited so far. Nobody is asked to review it unless the turn completes."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from wakeful.changes.proposals import Proposal
from wakeful.chats.turns import UNFINISHED, Turn
from wakeful.store.tables import drafts, messages, turns
from wakeful.store.transactions import Reader, Transaction


@dataclass(frozen=True)
class Draft:
    change_id: str
    message_key: str
    routine_id: str | None
    proposal: Proposal
    diff: str = ""
    edits: dict[str, str] = field(default_factory=dict)


def load_draft(db: Reader, turn: Turn) -> Draft | None:
    theirs = drafts.c.turn_id == turn.id
    if turn.kind == "chat":
        began_it = sa.exists().where(messages.c.key == drafts.c.message_key, messages.c.turn_id == turn.id)
        theirs = sa.or_(theirs, began_it)
    row = db.first(drafts.select().where(theirs))
    if row is None:
        return None
    proposal = Proposal.parse(row.proposal)
    return Draft(row.change_id, row.message_key, row.routine_id, proposal, row.diff, row.edits)


def save_draft(tx: Transaction, turn_id: str, draft: Draft) -> None:
    tx.get_locked(turns, turn_id)
    drop_draft(tx, draft.change_id)
    tx.insert(drafts, **vars(draft) | {"turn_id": turn_id, "proposal": draft.proposal.to_json()})


def drop_draft(tx: Transaction, change_id: str) -> None:
    tx.execute(drafts.delete().where(drafts.c.change_id == change_id))


def is_being_revised(db: Reader, change_id: str) -> bool:
    at_work = sa.select(turns.c.id).join_from(drafts, turns).where(turns.c.state.in_(UNFINISHED))
    return db.first(at_work.where(drafts.c.change_id == change_id)) is not None
