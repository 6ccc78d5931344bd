"""Taking what is due from the outbox, and recording how its sending went."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from wakeful.chats.needs import ask_for_a_connection, withdraw_need
from wakeful.chats.notifications.letters import MOST_SHOWN, Bundle, Note
from wakeful.chats.notifications.outbox import WAITING
from wakeful.chats.notifications.timing import ATTEMPTS, PAUSES, SPACING, due_at
from wakeful.prose import escaped, escaped_with_code
from wakeful.store.tables import outbox, projects, recipients
from wakeful.store.transactions import Reader, Row, Transaction

_WAITING_SINCE = (
    sa.select(outbox.c.created_at)
    .where(outbox.c.recipient_id == recipients.c.id, WAITING)
    .order_by(outbox.c.seq)
    .limit(1)
    .scalar_subquery()
)
_WITH_SOMETHING_WAITING = (
    sa.select(recipients, projects.c.timezone, _WAITING_SINCE.label("waiting_since"))
    .join_from(recipients, projects)
    .where(_WAITING_SINCE.is_not(None))
)


@dataclass(frozen=True)
class Delivery:
    recipient: Row
    bundle: Bundle
    through: int
    """It stands for all that waits for the recipient, up to this `seq`."""


def due_recipients(db: Reader) -> list[Row]:
    return [row for row in db.all(_WITH_SOMETHING_WAITING) if _is_due(db, row)]


def due_delivery(db: Reader, recipient_id: str) -> Delivery | None:
    recipient = db.first(_WITH_SOMETHING_WAITING.where(recipients.c.id == recipient_id))
    if recipient is None or not _is_due(db, recipient):
        return None
    last = sa.select(sa.func.max(outbox.c.seq))
    through = db.scalar(last.where(outbox.c.recipient_id == recipient_id, WAITING)) or 0
    taken = _taken(recipient_id, through)
    shown = sa.select(*outbox.c["seq", "agent_name", "title", "text", "link"]).where(taken)
    pressing_first = shown.order_by(outbox.c.kind == "reports", outbox.c.seq)
    notes = [Note(*row) for row in db.all(pressing_first.limit(MOST_SHOWN))]
    heading = outbox.c["agent_name", "title"]
    tally = db.all(sa.select(*heading, sa.func.count()).where(taken).group_by(*heading))
    counts = {(agent, title): count for agent, title, count in tally}
    name = db.get(projects, recipient.project_id).name
    bundle = Bundle(name, notes, counts, is_digest=recipient.digest_hour is not None)
    return Delivery(recipient, bundle, through) if counts else None


def record_delivery(tx: Transaction, delivery: Delivery, error: str | None) -> None:
    recipient, taken = delivery.recipient, _taken(delivery.recipient.id, delivery.through)
    if not record_attempt(tx, recipient, error) and error:
        return
    change = outbox.update().where(taken)
    tx.execute(change.values(attempts=outbox.c.attempts + 1, error=error))
    if error is None:
        tx.execute(change.values(state="sent", sent_at=tx.now, text=""))
        tx.update(recipients, recipient.id, sent_at=tx.now)
        return
    if tx.execute(change.where(outbox.c.attempts >= ATTEMPTS).values(state="failed", text="")):
        _ask_to_mend(tx, recipient, error)
    attempts = tx.scalar(sa.select(sa.func.max(outbox.c.attempts)).where(taken))
    tx.update(recipients, recipient.id, retry_at=tx.now + (PAUSES[attempts - 1] if attempts else SPACING))


def record_attempt(tx: Transaction, recipient: Row, error: str | None) -> bool:
    """False if its URL was replaced meanwhile, of which the attempt says nothing."""
    if tx.get_locked(recipients, recipient.id).sealed_url != recipient.sealed_url:
        return False
    tx.update(recipients, recipient.id, tried_at=tx.now, error=error)
    if error is None:
        tx.update(recipients, recipient.id, retry_at=None)
        stop_asking_to_mend(tx, recipient)
    return True


def stop_asking_to_mend(tx: Transaction, recipient: Row) -> None:
    withdraw_need(tx, recipient.project_id, _need_key(recipient))


def _ask_to_mend(tx: Transaction, recipient: Row, error: str) -> None:
    how = (
        f"Wakeful gave up after {ATTEMPTS} attempts through {escaped(recipient.label)}. "
        f"{escaped_with_code(error)} Then send a test under "
        f"[Settings](/projects/{recipient.project_id}/settings#notifications)."
    )
    title = f"Notifications do not reach {recipient.name}"
    ask_for_a_connection(tx, recipient.project_id, _need_key(recipient), title, how)


def _need_key(recipient: Row) -> str:
    return f"connection/{recipient.id}"


def _is_due(db: Reader, row: Row) -> bool:
    due = due_at(row.waiting_since, row.sent_at, row.digest_hour, ZoneInfo(row.timezone))
    return bool(max(due, row.retry_at or due) <= db.now)


def _taken(recipient_id: str, through: int) -> sa.ColumnElement[bool]:
    return sa.and_(outbox.c.recipient_id == recipient_id, WAITING, outbox.c.seq <= through)
