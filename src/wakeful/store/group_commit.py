"""Requests that arrive together share a transaction, and each is answered after it has committed."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from wakeful.errors import WakefulError
from wakeful.store.database import Database
from wakeful.store.transactions import Transaction

Item = TypeVar("Item")
Result = TypeVar("Result")

GROUP_SIZE = 200


class GroupCommit(Generic[Item, Result]):
    """`change` takes the items of one key, such as a project's id, and gives a result for each.

    With `linger`, a group waits that many seconds for more, which suits items that nobody is waiting on.
    """

    def __init__(
        self,
        db: Database,
        change: Callable[[Transaction, str, Sequence[Item]], Sequence[Result]],
        linger: float = 0,
    ) -> None:
        self._linger = linger
        self._db = db
        self._change = change
        self._waiting: dict[str, list[tuple[Item, asyncio.Future[Result]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def submit(self, key: str, item: Item) -> Result:
        if key not in self._waiting:
            self._waiting[key] = []
            task = asyncio.create_task(self._drain(key))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting[key].append((item, answer))
        return await answer

    async def _drain(self, key: str) -> None:
        waiting = self._waiting[key]
        if self._linger:
            await asyncio.sleep(self._linger)
        while group := waiting[:GROUP_SIZE]:
            del waiting[:GROUP_SIZE]
            await self._commit(key, group)
        del self._waiting[key]

    async def _commit(self, key: str, group: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._db.write(self._change, key, [item for item, _ in group])
        except Exception as error:
            if len(group) > 1 and not isinstance(error, WakefulError):
                # One item may be to blame, and it must not take the others with it.
                for member in group:
                    await self._commit(key, [member])
                return
            for _, answer in group:
                if not answer.done():
                    answer.set_exception(error)
            return
        for (_, answer), result in zip(group, results, strict=True):
            if not answer.done():
                answer.set_result(result)
