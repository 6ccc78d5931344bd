"""What every hook does with a delivery: refuses a repeat or a flood, and logs what became of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Generic, Literal, TypeVar

import sqlalchemy as sa
from pydantic import Field

from wakeful.errors import Conflict, TooBusy, WakefulError
from wakeful.projects.secrets import digest
from wakeful.routines.runs import backlog_is_full, room_in_backlog
from wakeful.shapes import Instant, Shape, when_set
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import deliveries, hooks
from wakeful.store.transactions import Reader, Row, Transaction

T = TypeVar("T")

MINUTE = timedelta(minutes=1)
KEPT_OF_EACH_RESULT = 100
"""Of the deliveries that were not accepted."""

_OF_HOOK = deliveries.c.hook_id == sa.bindparam("hook_id")
_RUN_FOR_KEY = sa.select(deliveries.c.key, deliveries.c.run_id).where(
    _OF_HOOK, deliveries.c.key.in_(sa.bindparam("keys", expanding=True))
)
_LAST_MINUTE = sa.select(sa.func.count(), sa.func.min(deliveries.c.received_at)).where(
    _OF_HOOK, deliveries.c.result == "accepted", deliveries.c.received_at > sa.bindparam("since")
)


class LoggedDelivery(Shape):
    result: Literal["accepted", "ignored", "duplicate", "refused"]
    reason: str | None = Field(description="Why it was refused or ignored, or which events it made.")
    run_id: str | None
    received_at: Instant


@dataclass(frozen=True)
class Delivery(Generic[T]):
    key: str | None
    payload: T


@dataclass(frozen=True)
class Taken:
    result: Literal["accepted", "ignored"]
    reason: str | None = None
    run_id: str | None = None


class Delivered(Shape):
    duplicate: bool
    run_id: str | None = when_set("From a routine's hook.")
    ignored: str | None = when_set("Why a source hook made no event of it.")


def list_deliveries(db: Reader, hook_id: str, paging: Paging) -> Page[LoggedDelivery]:
    db.get(hooks, hook_id)
    return page_of(db, deliveries.select().where(deliveries.c.hook_id == hook_id), paging, LoggedDelivery.of)


def answer_all(
    tx: Transaction,
    hook: Row,
    arrivals: Sequence[Delivery[T] | WakefulError],
    take: Callable[[T], Taken],
    closed: WakefulError | None = None,
) -> list[Delivered | WakefulError]:
    """Answer and log each arrival. One that is an error was refused before it came here."""
    keys = [digest(one.key) if isinstance(one, Delivery) and one.key else None for one in arrivals]
    asked = list(filter(None, keys))
    known = (
        {row.key: row.run_id for row in tx.all(_RUN_FOR_KEY, hook_id=hook.id, keys=asked)} if asked else {}
    )
    room, when_full = (0, closed) if closed else _room(tx, hook)
    answers: list[Delivered | WakefulError] = []
    log: list[dict[str, object]] = []

    def note(result: str, reason: str | None, run_id: str | None = None, key: str | None = None) -> None:
        line = {"result": result, "reason": reason, "run_id": run_id, "key": key}
        log.append({"hook_id": hook.id, "received_at": tx.now, **line})

    for arrival, key in zip(arrivals, keys, strict=True):
        if key in known:
            answers.append(Delivered(duplicate=True, run_id=known[key]))
            note("duplicate", None, known[key])
        elif isinstance(arrival, WakefulError) or room <= 0:
            # Its key is not kept, so that it can be sent again.
            answers.append(arrival if isinstance(arrival, WakefulError) else when_full)
            note("refused", str(answers[-1]))
        else:
            taken = take(arrival.payload)
            room -= taken.result == "accepted"
            ignored = taken.reason if taken.result == "ignored" else None
            answers.append(Delivered(duplicate=False, run_id=taken.run_id, ignored=ignored))
            note(taken.result, taken.reason, taken.run_id, key)
            if key:
                known[key] = taken.run_id
    tx.insert_all(deliveries, log)
    for result in {line["result"] for line in log} - {"accepted"}:
        _trim_log(tx, hook.id, str(result))
    return answers


def _room(tx: Transaction, hook: Row) -> tuple[int, WakefulError]:
    """How many more deliveries the hook takes now, and what the next one is told."""
    if hook.paused:
        return 0, Conflict("The hook is paused. Turn it on, and send this again.")
    taken, oldest = tx.all(_LAST_MINUTE, hook_id=hook.id, since=tx.now - MINUTE)[0]
    backlog = room_in_backlog(tx, hook.project_id)
    if backlog < hook.per_minute - taken:
        return backlog, backlog_is_full()
    wait = ceil(((oldest or tx.now) + MINUTE - tx.now).total_seconds())
    too_fast = f"This hook takes {hook.per_minute:,} a minute. Send this again in {wait} s."
    return hook.per_minute - taken, TooBusy(too_fast, retry_after=wait)


def _trim_log(tx: Transaction, hook_id: str, result: str) -> None:
    alike = sa.and_(deliveries.c.hook_id == hook_id, deliveries.c.result == result)
    kept = (
        sa.select(deliveries.c.seq).where(alike).order_by(deliveries.c.seq.desc()).limit(KEPT_OF_EACH_RESULT)
    )
    tx.execute(deliveries.delete().where(alike, deliveries.c.seq.not_in(kept)))
