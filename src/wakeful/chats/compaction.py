"""Folds the older part of a long chat into a summary. It is a turn of its own, so nobody waits for it."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from wakeful.chats.briefs import Brief, Line
from wakeful.chats.conclusions import Completion, Job
from wakeful.chats.context import TALK_CHARACTERS, TALK_MESSAGES, latest_talk, size_of
from wakeful.chats.live import Limits, LiveTurn
from wakeful.chats.prompts import prompt
from wakeful.chats.turns import Turn, has_a_turn, open_turn
from wakeful.errors import WakefulError
from wakeful.models.fences import fenced
from wakeful.projects.models import Models
from wakeful.prose import clipped
from wakeful.store.tables import agents
from wakeful.store.transactions import Reader, Row, Transaction

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind

log = logging.getLogger(__name__)

SUMMARY_CHARACTERS = 6000
_SPEAKERS = {"person": "Owner", "reply": "Agent", "tool": "Done"}


def compact_if_long(tx: Transaction, agent_id: str) -> None:
    """Well before the context is full, so that nothing falls out of it unsummarised."""
    agent, thread_id = tx.get(agents, agent_id), f"{agent_id}/summary"
    talk = latest_talk(tx, agent)
    is_long = len(talk) > TALK_MESSAGES * 0.6 or sum(map(size_of, talk)) > TALK_CHARACTERS * 0.6
    # A message that still waits for its answer must stay word for word.
    if is_long and _older_part(talk) and not has_a_turn(tx, agent_id) and not has_a_turn(tx, thread_id):
        open_turn(tx, "summary", project_id=agent.project_id, agent_id=agent_id, thread_id=thread_id)


def _older_part(newest_first: Sequence[Row]) -> Sequence[Row]:
    """All but a fifth of the context, which stays word for word. Oldest first."""
    sizes = accumulate(map(size_of, newest_first[: TALK_MESSAGES // 5]))
    kept = max(2, sum(size <= TALK_CHARACTERS // 5 for size in sizes))
    return newest_first[kept:][::-1]


class Compaction:
    def __init__(self, models: Models, mind: Callable[[], "Mind"]) -> None:
        self._models = models
        self._mind = mind

    def job(self, db: Reader, turn: Turn) -> Job:
        agent = db.get(agents, turn.agent_id)
        older, model = _older_part(latest_talk(db, agent)), self._models.name_for(agent.model)
        if not (older and model):
            raise WakefulError("There is nothing to summarise, or no model to do it.")
        share = max(TALK_CHARACTERS // len(older), 4000)
        said = [agent.summary, *(f"{_SPEAKERS[row.kind]}: {clipped(row.text, share)}" for row in older)]
        lines = [Line("user", fenced("\n\n".join(filter(None, said)), turn.fence))]
        brief = Brief(model, prompt("summary"), lines, Limits(steps=3))
        return Job(partial(self._perform, brief, older[-1].seq), may_think=True)

    async def _perform(self, brief: Brief, through: int, live: LiveTurn) -> Completion:
        async with live.within(brief.limits):
            return partial(_keep, summary=await self._mind().summarise(live.turn, brief), through=through)

    def title(self, db: Reader, turn: Turn) -> None:
        return None

    def failed(self, tx: Transaction, turn: Turn, cause: str) -> None:
        log.warning("A long chat was not summarised. That is tried again after its next reply. %s", cause)

    def stepped_aside(self, tx: Transaction, turn: Turn, *, waiting: bool) -> None:
        """Nothing waits on a summary."""


def _keep(tx: Transaction, turn: Turn, summary: str, through: int) -> None:
    tx.update(agents, turn.agent_id, summary=clipped(summary, SUMMARY_CHARACTERS), summary_through=through)
