"""Each thing that a turn did, with its time, tokens and cost."""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sa

from wakeful.chats.turns import Turn
from wakeful.projects.budgets import charge
from wakeful.prose import clipped
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import steps, turns
from wakeful.store.transactions import Reader, Transaction

KEPT_CHARACTERS = 50_000


class Step(Shape):
    kind: Literal["check", "model", "tool"]
    name: str
    input: str | None = None
    output: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    started_at: Instant
    ended_at: Instant


def record_step(tx: Transaction, turn: Turn, key: str, step: Step) -> None:
    """A turn that resumes after a crash passes its finished steps again. The key counts each once."""
    tx.lock_project(turn.project_id)
    if tx.first(sa.select(steps.c.seq).where(steps.c.turn_id == turn.id, steps.c.key == key)):
        return
    texts = {"input": step.input, "output": step.output}
    kept = {name: text and clipped(text, KEPT_CHARACTERS) for name, text in texts.items()}
    tx.insert(steps, turn_id=turn.id, key=key, **(dict(step) | kept))
    if step.kind == "model":
        _pay(tx, turn, step.input_tokens, step.output_tokens, step.cost, "model_calls")


def pay_for_a_search(tx: Transaction, turn: Turn, input_tokens: int, output_tokens: int, cost: float) -> None:
    _pay(tx, turn, input_tokens, output_tokens, cost, "searches")


def _pay(tx: Transaction, turn: Turn, input_tokens: int, output_tokens: int, cost: float, count: str) -> None:
    charge(tx, turn.project_id, turn.thread_id if turn.kind == "run" else None, "turn", cost)
    totals = turns.update().values(
        **{count: turns.c[count] + 1},
        input_tokens=turns.c.input_tokens + input_tokens,
        output_tokens=turns.c.output_tokens + output_tokens,
        cost=turns.c.cost + cost,
    )
    tx.execute(totals.where(turns.c.id == turn.id))


def checks_costs(db: Reader, turn_id: str) -> Sequence[float]:
    return db.scalars(sa.select(steps.c.cost).where(steps.c.turn_id == turn_id, steps.c.kind == "check"))


def steps_of(db: Reader, turn_id: str) -> list[Step]:
    return [
        Step.of(row) for row in db.all(steps.select().where(steps.c.turn_id == turn_id).order_by(steps.c.seq))
    ]
