"""Keeps calls that run at the same time from passing a budget together."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from wakeful.chats.turns import Turn
from wakeful.projects.budgets import SpentBudget, spent_budget
from wakeful.store.database import Database

_LEAST_GUESS = 0.05


class OutOfBudget(Exception):
    def __init__(self, spent: SpentBudget) -> None:
        self.spent = spent


@dataclass
class Account:
    last_cost: float = 0
    promised: list[float] = field(default_factory=list)
    """A guess at the cost of each call that is under way."""
    changed: asyncio.Condition = field(default_factory=asyncio.Condition)


class Purse:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._accounts: defaultdict[str, Account] = defaultdict(Account)

    @asynccontextmanager
    async def paying(self, turn: Turn, routine_budget: float) -> AsyncIterator[Account]:
        """Near the end of a budget, calls go one at a time, so only the last can pass it. Charge inside."""
        account = self._accounts[turn.project_id]
        payer = (turn.project_id, turn.thread_id if turn.kind == "run" else None, routine_budget)
        async with account.changed:
            while spent := await self._db.read(spent_budget, *payer, promised=sum(account.promised)):
                if not (account.promised and spent.owner == "project"):
                    raise OutOfBudget(spent)
                await account.changed.wait()
            account.promised.append(guess := max(2 * account.last_cost, _LEAST_GUESS))
        try:
            yield account
        finally:
            await asyncio.shield(self._settle(account, guess))

    async def _settle(self, account: Account, guess: float) -> None:
        async with account.changed:
            account.promised.remove(guess)
            account.changed.notify_all()
