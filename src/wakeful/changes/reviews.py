"""Does what a person's review calls for, and what is left of it after a crash, a merge or a publish."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from wakeful.changes import states, trees, verdicts
from wakeful.changes.changes import HANDED_OVER, Change, get_change, latest_event, open_changes
from wakeful.changes.drafts import Draft
from wakeful.changes.landing import Landing
from wakeful.changes.merges import conflict_in, merged_onto
from wakeful.changes.proposals import Proposal
from wakeful.changes.proposing import committed
from wakeful.errors import Conflict, DatabaseUnavailable, NotFound, WakefulError
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import Mirror, Mirrors
from wakeful.routines.checking import Checking
from wakeful.store.columns import new_id
from wakeful.store.database import Database
from wakeful.store.tables import changes, events, projects
from wakeful.store.transactions import Reader, Row, Transaction

log = logging.getLogger(__name__)

_HAS_NEWS = sa.exists().where(
    events.c.project_id == changes.c.project_id,
    events.c.kind == changes.c.awaits,
    events.c.seq > changes.c.seen_seq,
)
_DUE = sa.select(changes.c.id, changes.c.project_id).where(
    changes.c.awaits > "", sa.or_(changes.c.due_at <= sa.bindparam("now"), _HAS_NEWS)
)


class Reviews:
    def __init__(
        self,
        db: Database,
        mirrors: Mirrors,
        checking: Checking,
        allow_private: Collection[str],
        poll_repository: Callable[[str], object],
    ) -> None:
        self._db = db
        self._mirrors = mirrors
        self._checking = checking
        self._allow_private = allow_private
        self._poll_repository = poll_repository
        self._looking: dict[str, asyncio.Task[None]] = {}
        """By project."""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        await self._db.write(_resume)
        try:
            yield
        finally:
            for task in self._looking.values():
                task.cancel()
            await self.settled()

    async def approve(self, change_id: str, revision: int) -> Change:
        await self._db.write(states.approve, change_id, revision)
        await self._move_on(change_id, ["merging"])
        return await self._db.read(get_change, change_id)

    async def revise(self, change_id: str, words: str) -> Change:
        """The agent starts from the change on the newest main, less its edits to files that conflict."""
        change, project = await self._db.read(_with_its_project, change_id)
        await self._db.read(states.require_waiting, change)
        proposal = Proposal.parse(change.proposal)
        async with self._mirrors.opened(project) as mirror:
            main = await _fetched(mirror)
            tree, conflicts = await merged_onto(mirror, main, proposal)
            theirs = await trees.entries_of(mirror, main)
            tree = await trees.tree_with(mirror, tree, {path: theirs.get(path) for path in conflicts})
            draft = Draft(
                change_id, new_id("revise"), change.routine_id, proposal.model_copy(update={"base": main})
            )
            draft = await committed(self._db, mirror, project.id, draft, tree)
        trouble = conflict_in(conflicts) if conflicts else None
        await self._db.write(states.ask_for_changes, draft, change.revision, words, trouble)
        return await self._db.read(get_change, change_id)

    async def close_stranded(self, project_id: str) -> None:
        """Once the connection has changed. Another address of the same repository strands none."""
        project = await self._db.read(Reader.get, projects, project_id)
        lost = await self._db.read(open_changes, project_id)
        if lost and project.repository:
            async with self._mirrors.opened(project) as mirror:
                try:
                    main = await mirror.fetch()
                except WakefulError:
                    # The poll tells of that.
                    return
                lost = [
                    one for one in lost if not await trees.are_related(mirror, one.proposal["commit"], main)
                ]
        for change in lost:
            await self._db.write(states.stranded, change.id)

    async def sweep(self) -> None:
        due = defaultdict(list)
        for row in await self._db.read(lambda db: db.all(_DUE, now=db.now)):
            due[row.project_id].append(row.id)
        self._looking = {project_id: task for project_id, task in self._looking.items() if not task.done()}
        for project_id in due.keys() - self._looking.keys():
            self._looking[project_id] = asyncio.create_task(self._look(project_id, due[project_id]))

    async def settled(self) -> None:
        await asyncio.gather(*self._looking.values(), return_exceptions=True)

    async def _look(self, project_id: str, change_ids: Sequence[str]) -> None:
        # The project may have been deleted. The next sweep tells of a database that is away.
        with suppress(NotFound, DatabaseUnavailable):
            place = await self._db.read(latest_event, project_id)
            # If it fails or is cut short, this brings the next look.
            await self._db.write(_look_again_later, change_ids, place)
            try:
                for change_id in change_ids:
                    await self._move_on(change_id, ["merging", *HANDED_OVER])
                await self._check(project_id, change_ids)
            except WakefulError as error:
                log.info("The changes of %s wait: %s", project_id, error)
            except Exception:
                log.exception("Following the changes of %s met a fault in Wakeful.", project_id)

    async def _move_on(self, change_id: str, from_states: Collection[str]) -> None:
        change, project = await self._db.read(_with_its_project, change_id)
        if change.state not in from_states:
            return
        try:
            async with self._mirrors.opened(project) as mirror:
                # A second click, or the sweep, has waited here for the first.
                change = await self._db.read(Reader.get, changes, change_id)
                landing = Landing(self._db, mirror, change, self._allow_private)
                if change.state in from_states:
                    await (landing.land() if change.state == "merging" else landing.follow())
        except DatabaseUnavailable:
            raise
        except WakefulError as error:
            await self._db.write(states.could_not_land, change_id, str(error))
        if (await self._db.read(Reader.get, changes, change_id)).state == "merged":
            self._poll_repository(project.id)

    async def _check(self, project_id: str, change_ids: Sequence[str]) -> None:
        due = []
        for change_id in change_ids:
            change, project = await self._db.read(_with_its_project, change_id)
            if change.state == "merged" and change.awaits:
                async with self._mirrors.opened(project) as mirror:
                    publish = await verdicts.published(self._db, mirror, change)
                if publish:
                    due.append(publish)
                else:
                    await self._db.write(Transaction.update, changes, change_id, due_at=None)
        if due:
            await verdicts.check(self._db, self._checking, project_id, due)


async def _fetched(mirror: Mirror) -> str:
    try:
        return await mirror.fetch()
    except GitFailed as failure:
        raise Conflict(f"The repository cannot be read. {failure}") from None


def _with_its_project(db: Reader, change_id: str) -> tuple[Row, Row]:
    change = db.get(changes, change_id)
    return change, db.get(projects, change.project_id)


def _resume(tx: Transaction) -> None:
    """A stop may have cut a look short."""
    tx.execute(changes.update().where(changes.c.awaits > "", changes.c.due_at > tx.now), due_at=tx.now)


def _look_again_later(tx: Transaction, change_ids: Sequence[str], place: int) -> None:
    later = {"seen_seq": place, "due_at": tx.now + states.LOOK_EVERY}
    tx.execute(changes.update().where(changes.c.id.in_(change_ids)).values(later))
