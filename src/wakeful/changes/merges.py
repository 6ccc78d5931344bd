"""A change on top of the newest main."""

from wakeful.changes import trees
from wakeful.changes.proposals import Proposal
from wakeful.projects.repository.mirrors import Mirror
from wakeful.prose import listed


async def merged_onto(mirror: Mirror, main: str, proposal: Proposal) -> tuple[str, list[str]]:
    """The tree, and the files that conflict."""
    if not await trees.is_in(mirror, proposal.base, main):
        # After a force push, merging the commit would bring back all that was taken out.
        return await _laid_over(mirror, main, proposal)
    tree, conflicts = await trees.merged_tree(mirror, main, proposal.commit)
    # git follows a rename, to a file that nobody has reviewed and that the routine may not change.
    strays = [
        one.path for one in await trees.files_between(mirror, main, tree) if one.path not in proposal.blobs
    ]
    return tree, list(dict.fromkeys([*conflicts, *strays]))


async def _laid_over(mirror: Mirror, main: str, proposal: Proposal) -> tuple[str, list[str]]:
    moved = [file.path for file in await trees.files_between(mirror, proposal.base, main)]
    conflicts = [path for path in proposal.blobs if any(_overlap(f"{path}/", f"{one}/") for one in moved)]
    ours = await trees.entries_of(mirror, proposal.commit)
    kept = {path: ours.get(path) for path in proposal.blobs if path not in conflicts}
    return await trees.tree_with(mirror, main, kept), conflicts


def _overlap(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def conflict_in(paths: list[str]) -> str:
    return f"It conflicts with newer work in {listed(paths[:20])}. Ask for changes, to have it made again."
