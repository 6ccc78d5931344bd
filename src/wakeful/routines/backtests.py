"""Replays a rule over a project's stored events, as the engine would have taken them. It starts nothing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import Field

from wakeful.routines.answers import has_answers
from wakeful.routines.batches import cap_lifts_at
from wakeful.routines.cases import Case, Gathered, load_cases
from wakeful.routines.entries import stored_key
from wakeful.routines.items import events_by_seq
from wakeful.routines.traces import open_clauses
from wakeful.shapes import Instant, Shape
from wakeful.store.tables import charges, events, projects, turns
from wakeful.store.transactions import Reader
from wakeful.triggers.events import Event, describe_event
from wakeful.triggers.guards import held_by
from wakeful.triggers.match import match
from wakeful.triggers.rules import Rule

MOST_EVENTS = 250_000
RUNS_SHOWN = 10
ITEMS_SHOWN = 5
COSTS_AVERAGED = 50


class WouldRun(Shape):
    at: Instant
    event_count: int
    items: list[str] = Field(description=f"The last {ITEMS_SHOWN} events, each as a line.")


class Backtest(Shape):
    runs: int
    event_ids: list[str] = Field(description="Every match, oldest first, whatever the cap.")
    replayed: int = Field(
        description=f"The stored events of the rule's kinds, up to the last {MOST_EVENTS:,}."
    )
    unsure: int = Field(description="Matches whose question has no clear answer. They start a run.")
    waiting: int = Field(description="Matches that the daily cap would still be holding.")
    cost: float | None = Field(description="In US dollars, from what runs have cost. Null before the first.")
    latest: list[WouldRun] = Field(description=f"The last {RUNS_SHOWN} runs, newest first.")
    judge_failure: str | None = Field(None, description="Why the judge, if asked, left something unanswered.")


@dataclass(frozen=True)
class Trial:
    project_id: str
    routine_id: str | None
    rule: Rule
    batch_seconds: float
    judge_model: str


class _Match(NamedTuple):
    received_at: datetime
    event_id: str
    seq: int
    item: str
    to_judge: Sequence[int]


_Batch = list[_Match]


def backtest(db: Reader, trial: Trial, unanswered: deque[Case] | None = None) -> Backtest:
    """The cases that the judge would be asked about are added to `unanswered`."""
    replayed, matches = _replay(db, trial)
    questions = [clause.judge.question for clause in trial.rule.when if clause.judge]
    is_judged = bool(questions) and (unanswered is not None or has_answers(db, trial.project_id, questions))
    sure: set[int] = set()

    def hear(batch: _Batch) -> _Batch:
        gathered = [Gathered(one.seq, one.item, one.to_judge) for one in batch]
        cases = load_cases(db, trial.project_id, trial.judge_model, trial.rule, gathered)
        if unanswered is not None:
            unanswered.extend(case for case in cases if case.unanswered)
        verdicts = {case.item: case.verdict for case in cases}
        sure.update(one.seq for one in batch if verdicts.get(one.item) == "matched")
        return [one for one in batch if verdicts.get(one.item) != "unmatched"]

    batches = list(_batches(matches, trial, hear if is_judged else list))
    window_end = db.now + timedelta(seconds=trial.batch_seconds)
    started = [(at, batch) for at, batch in batches if at <= window_end]
    kept = [one for _, batch in batches for one in batch]
    return Backtest(
        runs=len(started),
        event_ids=[one.event_id for one in kept],
        replayed=replayed,
        unsure=sum(bool(one.to_judge) and one.seq not in sure for one in kept),
        waiting=sum(len(batch) for _, batch in batches[len(started) :]),
        cost=_likely_cost(db, trial, runs=len(started), judged=sum(bool(one.to_judge) for one in matches)),
        latest=[_would_run(db, at, batch) for at, batch in reversed(started[-RUNS_SHOWN:])],
    )


def _replay(db: Reader, trial: Trial) -> tuple[int, list[_Match]]:
    rule, routine_id = trial.rule, trial.routine_id or ""
    main_branch = db.get(projects, trial.project_id).main_branch
    stored = sa.select(*events.c["seq", "body", "second_hop", "received_at"]).where(
        events.c.project_id == trial.project_id, events.c.kind.in_(rule.kinds)
    )
    replayed, matches = 0, []
    for seq, body, second_hop, received_at in db.stream(
        stored.order_by(events.c.seq.desc()).limit(MOST_EVENTS)
    ):
        replayed += 1
        event = Event.from_json(body)
        result = match(rule, event)
        if result.verdict == "unmatched":
            continue
        if not held_by(event, routine_id=routine_id, main_branch=main_branch, second_hop=second_hop):
            # Only the judge tells items apart.
            item = (rule.version > 1 and stored_key(event)) or str(seq)
            to_judge = open_clauses(rule, result) if result.to_judge else ()
            matches.append(_Match(received_at, event.id, seq, item, to_judge))
    return replayed, matches[::-1]


def _batches(
    matches: Sequence[_Match], trial: Trial, hear: Callable[[_Batch], _Batch]
) -> Iterator[tuple[datetime, _Batch]]:
    """Each run's time and matches. Runs are taken to end at once."""
    window, start = timedelta(seconds=trial.batch_seconds), 0
    latest_runs = deque[datetime](maxlen=trial.rule.runs_per_day)
    while start < len(matches):
        opened_at = matches[start].received_at
        due_at = max(opened_at + window, cap_lifts_at(latest_runs, trial.rule.runs_per_day) or opened_at)
        end = start + 1
        # Events that were committed together are in one batch, also when there is no window.
        while end < len(matches) and (
            matches[end].received_at < due_at or matches[end].received_at == opened_at
        ):
            end += 1
        if batch := hear(list(matches[start:end])):
            latest_runs.appendleft(due_at)
            yield due_at, batch
        start = end


def _would_run(db: Reader, at: datetime, batch: _Batch) -> WouldRun:
    shown = events_by_seq(db, [one.seq for one in batch[-ITEMS_SHOWN:]])
    return WouldRun(
        at=at, event_count=len(batch), items=[describe_event(shown[seq]) for seq in sorted(shown)]
    )


def _likely_cost(db: Reader, trial: Trial, *, runs: int, judged: int) -> float | None:
    whose = (
        turns.c.thread_id == trial.routine_id if trial.routine_id else turns.c.project_id == trial.project_id
    )
    a_run = _mean(db, turns, [whose, turns.c.kind == "run", turns.c.state == "completed"])
    an_answer = _mean(db, charges, [charges.c.project_id == trial.project_id, charges.c.purpose == "judge"])
    return None if a_run is None else runs * a_run + judged * (an_answer or 0)


def _mean(db: Reader, table: sa.Table, which: Iterable[Any]) -> float | None:
    costs = db.scalars(
        sa.select(table.c.cost).where(*which).order_by(table.c.seq.desc()).limit(COSTS_AVERAGED)
    )
    return sum(costs) / len(costs) if costs else None
