"""A routine's hook: one delivery, one run, with the payload as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Literal

import sqlalchemy as sa
from pydantic import Field

from wakeful.errors import Conflict, NotAuthorised, TooBusy, WakefulError
from wakeful.projects.secrets import digest, is_secret, new_secret
from wakeful.routines.runs import Wake, backlog_is_full, room_in_backlog, start_run
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import deliveries, hooks, routines
from wakeful.store.transactions import Reader, Row, Transaction

MINUTE = timedelta(minutes=1)
KEPT_OF_EACH_RESULT = 100
"""Of the deliveries that started no run."""

_OF_HOOK = deliveries.c.hook_id == sa.bindparam("hook_id")
_DIGEST = sa.select(hooks.c.secret_digest).where(hooks.c.id == sa.bindparam("id"))
_RUN_FOR_KEY = sa.select(deliveries.c.key, deliveries.c.run_id).where(
    _OF_HOOK, deliveries.c.key.in_(sa.bindparam("keys", expanding=True))
)
_LAST_MINUTE = sa.select(sa.func.count(), sa.func.min(deliveries.c.received_at)).where(
    _OF_HOOK, deliveries.c.result == "accepted", deliveries.c.received_at > sa.bindparam("since")
)


class HookFields(Shape):
    per_minute: int = Field(60, ge=1, le=1_000_000)


class Hook(HookFields):
    id: str
    routine_id: str
    created_at: Instant


class LoggedDelivery(Shape):
    result: Literal["accepted", "duplicate", "refused"]
    reason: str | None
    run_id: str | None
    received_at: Instant


@dataclass(frozen=True)
class Delivery:
    key: str | None
    payload: object


class Delivered(Shape):
    duplicate: bool
    run_id: str | None


def create_hook(tx: Transaction, routine_id: str, fields: HookFields) -> tuple[Hook, str]:
    """The hook, and its secret, which cannot be read again."""
    owners = {"routine_id": routine_id, "project_id": tx.get_locked(routines, routine_id).project_id}
    secret = new_secret()
    hook_id = tx.create(hooks, "hok", secret_digest=digest(secret), **owners, **dict(fields))
    return Hook.of(tx.get(hooks, hook_id)), secret


def rotate_secret(tx: Transaction, hook_id: str) -> tuple[Hook, str]:
    hook, secret = tx.get(hooks, hook_id), new_secret()
    tx.update(hooks, hook_id, secret_digest=digest(secret))
    return Hook.of(hook), secret


def delete_hook(tx: Transaction, hook_id: str) -> None:
    tx.get_locked(routines, tx.get(hooks, hook_id).routine_id)
    tx.execute(hooks.delete().where(hooks.c.id == hook_id))


def list_hooks(db: Reader, routine_id: str, paging: Paging) -> Page[Hook]:
    db.get(routines, routine_id)
    return page_of(db, hooks.select().where(hooks.c.routine_id == routine_id), paging, Hook.of)


def list_deliveries(db: Reader, hook_id: str, paging: Paging) -> Page[LoggedDelivery]:
    db.get(hooks, hook_id)
    return page_of(db, deliveries.select().where(deliveries.c.hook_id == hook_id), paging, LoggedDelivery.of)


def opens_hook(db: Reader, hook_id: str, secret: str) -> bool | None:
    """Whether this is the hook's secret; None if there is no such hook."""
    known = db.scalar(_DIGEST, id=hook_id)
    return None if known is None else is_secret(secret, known)


def wrong_secret() -> NotAuthorised:
    return NotAuthorised(
        "The hook or its secret is wrong. Send the secret as `Authorization: Bearer SECRET`."
    )


def deliver(
    tx: Transaction, hook_id: str, arrivals: Sequence[Delivery | WakefulError]
) -> list[Delivered | WakefulError]:
    """Answer and log each arrival. One that is an error was refused before it came here."""
    hook = tx.get(hooks, hook_id)
    routine = tx.get_locked(routines, hook.routine_id)
    keys = [digest(arrival.key) for arrival in arrivals if isinstance(arrival, Delivery) and arrival.key]
    known = {row.key: row.run_id for row in tx.all(_RUN_FOR_KEY, hook_id=hook_id, keys=keys)} if keys else {}
    room, when_full = _room(tx, hook, routine)
    wake = Wake(kind="webhook", hook_id=hook_id)
    answers: list[Delivered | WakefulError] = []
    log: list[dict[str, object]] = []
    for arrival in arrivals:
        answer: Delivered | WakefulError
        key = digest(arrival.key) if isinstance(arrival, Delivery) and arrival.key else None
        if isinstance(arrival, WakefulError):
            answer = arrival
        elif key in known:
            answer = Delivered(duplicate=True, run_id=known[key])
        elif room <= 0:
            answer = when_full
        else:
            room -= 1
            answer = Delivered(duplicate=False, run_id=start_run(tx, routine, wake, payload=arrival.payload))
            if key:
                known[key] = answer.run_id
        answers.append(answer)
        log.append({"hook_id": hook_id, "received_at": tx.now, **_logged(answer, key)})
    tx.insert_all(deliveries, log)
    for result in {line["result"] for line in log} - {"accepted"}:
        _trim_log(tx, hook_id, str(result))
    return answers


def _room(tx: Transaction, hook: Row, routine: Row) -> tuple[int, WakefulError]:
    """How many more deliveries the hook takes now, and what the next one is told."""
    if routine.paused:
        return 0, Conflict("The routine is paused. Turn it on, and send this again.")
    taken, oldest = tx.all(_LAST_MINUTE, hook_id=hook.id, since=tx.now - MINUTE)[0]
    backlog = room_in_backlog(tx, routine.project_id)
    if backlog < hook.per_minute - taken:
        return backlog, backlog_is_full()
    wait = ceil(((oldest or tx.now) + MINUTE - tx.now).total_seconds())
    too_fast = f"This hook takes {hook.per_minute:,} a minute. Send this again in {wait} s."
    return hook.per_minute - taken, TooBusy(too_fast, retry_after=wait)


def _logged(answer: Delivered | WakefulError, key: str | None) -> dict[str, object]:
    """Only an accepted delivery keeps its key, so a refused one can be sent again."""
    if isinstance(answer, WakefulError):
        return {"result": "refused", "reason": str(answer), "run_id": None, "key": None}
    if answer.duplicate:
        return {"result": "duplicate", "reason": None, "run_id": answer.run_id, "key": None}
    return {"result": "accepted", "reason": None, "run_id": answer.run_id, "key": key}


def _trim_log(tx: Transaction, hook_id: str, result: str) -> None:
    alike = sa.and_(deliveries.c.hook_id == hook_id, deliveries.c.result == result)
    kept = (
        sa.select(deliveries.c.seq).where(alike).order_by(deliveries.c.seq.desc()).limit(KEPT_OF_EACH_RESULT)
    )
    tx.execute(deliveries.delete().where(alike, deliveries.c.seq.not_in(kept)))
