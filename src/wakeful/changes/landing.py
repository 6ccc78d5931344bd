"""Takes an approved change to the repository, and follows it until it is on main. Nothing is forced."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from wakeful.changes import states, trees
from wakeful.changes.changes import PullRequest
from wakeful.changes.merges import conflict_in, merged_onto
from wakeful.changes.owners import has_main_checked_out, identity_of
from wakeful.changes.proposals import CHANGE_TRAILER, Proposal, branch_of, commit_message
from wakeful.changes.pull_requests import PullRequests
from wakeful.changes.settings import get_settings
from wakeful.errors import Conflict, WakefulError
from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.mirrors import Mirror
from wakeful.store.database import Database
from wakeful.store.transactions import Row

ATTEMPTS = 5
COMMITS_SEARCHED = 30


@dataclass(frozen=True)
class Landing:
    db: Database
    mirror: Mirror
    change: Row
    allow_private: Collection[str]

    @cached_property
    def _proposal(self) -> Proposal:
        return Proposal.parse(self.change.proposal)

    @property
    def _branch(self) -> str:
        return branch_of(self.change.id)

    async def land(self) -> None:
        main = await self.mirror.fetch()
        for _ in range(ATTEMPTS):
            try:
                return await self._land_on(main)
            except GitFailed:
                # Someone else's push may have come first, or ours may have arrived with its answer lost.
                tried, main = main, await self.mirror.fetch()
                if main == tried:
                    raise
        raise WakefulError("Other pushes kept coming first. Approve it again.")

    async def follow(self) -> None:
        if await self._noticed_on(await self.mirror.fetch()) or self.change.state != "pull_request":
            return
        pull_requests = await self._pull_requests()
        standing = await pull_requests.of_branch(self._branch) if pull_requests else None
        if standing and standing.merged_as:
            await self._merged_as(standing.merged_as)
        elif standing and not standing.is_open:
            await self.db.write(states.closed_unmerged, self.change.id)

    async def _land_on(self, main: str) -> None:
        if await self._noticed_on(main):
            return
        tree, conflicts = await merged_onto(self.mirror, main, self._proposal)
        if conflicts:
            raise Conflict(conflict_in(conflicts))
        files = await trees.files_between(self.mirror, main, tree)
        if not files:
            await self.db.write(states.merged, self.change.id, main)
            return
        pull_requests = await self._pull_requests()
        head = await self._head(main, tree, merges=pull_requests is None)
        if not (pull_requests or await has_main_checked_out(self.mirror)):
            await self._push(head, self.mirror.remote.branch)
            await self.db.write(states.merged, self.change.id, head)
            return
        await self._push(await self._after_earlier_pushes(head), self._branch)
        pull_request: PullRequest | None = None
        if pull_requests:
            text = commit_message("Proposed by an agent in Wakeful.", self.change.id, self.change.routine_id)
            pull_request = await pull_requests.open(self._branch, self._proposal.title, text)
        blobs = {file.path: file.blob for file in files}
        await self.db.write(states.handed_over, self.change.id, blobs, pull_request)

    async def _head(self, main: str, tree: str, *, merges: bool) -> str:
        proposal = self._proposal
        if not await trees.is_in(self.mirror, proposal.base, main):
            return await self._commit(tree, [main], proposal.title)
        if merges and main != proposal.base:
            return await self._commit(tree, [main, proposal.commit], f"Merge branch '{self._branch}'")
        return proposal.commit

    async def _after_earlier_pushes(self, head: str) -> str:
        """An approval that failed later on may have left the branch there, and it is not overwritten."""
        there = await self.mirror.reach("ls-remote", refs=(f"refs/heads/{self._branch}",))
        pushed = there.decode().partition("\t")[0]
        if pushed not in self.change.commits or await trees.is_in(self.mirror, pushed, head) is not False:
            return head
        return await self._commit(f"{head}^{{tree}}", [head, pushed], self._proposal.title)

    async def _commit(self, tree: str, parents: list[str], subject: str) -> str:
        message = commit_message(subject, self.change.id, self.change.routine_id)
        who = await identity_of(self.db, self.change.project_id, self.mirror)
        commit = await trees.commit_tree(self.mirror, tree, parents, message, who)
        await self.db.write(states.note_commit, self.change.id, commit)
        return commit

    async def _push(self, commit: str, branch: str) -> None:
        try:
            await self.mirror.reach("push", "--quiet", refs=(f"{commit}:refs/heads/{branch}",))
        except GitFailed as failure:
            remedy = "Approve it again once that is mended. A protected branch needs pull requests."
            raise GitFailed(
                f"The push to {branch} was refused: {str(failure).rstrip('.')}. {remedy}"
            ) from None

    async def _noticed_on(self, main: str) -> bool:
        """Whether it is there already, merged, rebased or squashed."""
        if not await trees.has_commit(self.mirror, self._proposal.commit):
            raise WakefulError(
                "Wakeful's copy of the repository has lost it. Reject it, and ask for a new one."
            )
        search = ("log", "--first-parent", "--format=%H%n%B", "-z", f"{self._proposal.base}..{main}", "--")
        logged = (await self.mirror.git(*search, *self._proposal.blobs)).decode(errors="replace")
        for entry in logged.split("\0")[-2::-1][-COMMITS_SEARCHED:]:
            commit, _, message = entry.partition("\n")
            if f"{CHANGE_TRAILER}: {self.change.id}" in message or await self._adds_nothing_to(commit):
                await self._merged_as(commit)
                return True
        return False

    async def _adds_nothing_to(self, commit: str) -> bool:
        tree, conflicts = await merged_onto(self.mirror, commit, self._proposal)
        return not (conflicts or await trees.files_between(self.mirror, commit, tree))

    async def _merged_as(self, commit: str) -> None:
        # A commit that holds other work too is the person's, and so is one made before the approval.
        if self.change.state != "merging" and await trees.has_commit(self.mirror, f"{commit}^"):
            files = await trees.files_between(self.mirror, f"{commit}^", commit)
            if all(file.path in self._proposal.blobs for file in files):
                await self.db.write(states.note_commit, self.change.id, commit)
        await self.db.write(states.merged, self.change.id, commit)

    async def _pull_requests(self) -> PullRequests | None:
        host = (await self.db.read(get_settings, self.change.project_id)).pull_requests
        return PullRequests(host, self.mirror.remote, self.allow_private) if host else None
