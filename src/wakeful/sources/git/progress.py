"""What happened to the main branch between two of its commits."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from wakeful.changes.authorship import Authors
from wakeful.projects.repository.mirrors import Mirror
from wakeful.sources.git.history import EMPTY_TREE, Change, Log, blobs_of, read_changes, read_log, tree_of
from wakeful.sources.git.ledger import News
from wakeful.sources.git.merges import branch_differences, fast_forwards_at, merged_branches
from wakeful.sources.git.steps import (
    MOST_STEPS,
    Step,
    Work,
    actor_of,
    own_trees,
    steps_along,
    way_from,
    work_of,
)
from wakeful.triggers.events import Actor

MOST_UNMERGED = 1000
"""The newest commits of other branches, among which the original of a squash is looked for."""


@dataclass(frozen=True)
class Stage:
    news: list[News]
    """Of its commits and merges."""
    changes: list[Change]
    work: Work


@dataclass(frozen=True)
class Tips:
    """The other branches' commits, by name."""

    earlier: Mapping[str, str]
    now: Mapping[str, str]

    @property
    def names(self) -> dict[str, str]:
        return {tip: name for tips in (self.earlier, self.now) for name, tip in tips.items()}


async def read_progress(
    mirror: Mirror, old: str | None, head: str, tips: Tips, authors: Authors
) -> list[Stage] | None:
    """None if the mirror lacks `old`."""
    old_tree = await tree_of(mirror, old) if old else EMPTY_TREE
    if old_tree is None:
        return None
    log = await read_log(mirror, [head, f"^{old}"] if old else [head])
    way = way_from(old, head, log)
    steps = steps_along(way or [], old_tree, log)
    net = Step((old_tree, await tree_of(mirror, head) or EMPTY_TREE), list(log.commits.values()))
    told = steps if 0 < len(steps) <= MOST_STEPS else [net]
    trees = own_trees(log) | {step.commits[-1].id: step.trees for step in steps}
    differences = await read_changes(mirror, {*trees.values(), *(step.trees for step in told)})
    changes = {commit: differences[trees[commit]] if commit in trees else [] for commit in log.commits}
    actors = await asyncio.to_thread(_actors, log, steps, changes, authors)

    if way is None:
        work, changed = work_of(net, changes, actors), differences[net.trees]
        message = (await read_log(mirror, [head], "--max-count=1")).commits[head].message
        news = [_code(head, message, changed, _one_actor(work, changed))] if changed else []
        return [Stage(news, changed, work)]
    arrivals = await _arrivals(mirror, head, log, tips, changes)
    merged = merged_branches(head, log, mirror.remote.branch, tips.names, arrivals)
    stages = []
    for step in told:
        news = []
        for commit in step.commits:
            actor = actors[commit.id]
            news.append(_code(commit.id, commit.message, changes[commit.id], actor))
            news += [
                News("branch.merged", {"sourceBranch": name}, actor) for name in merged.get(commit.id, ())
            ]
        stages.append(Stage(news, differences[step.trees], work_of(step, changes, actors)))
    return stages


def _actors(
    log: Log, steps: list[Step], changes: Mapping[str, list[Change]], authors: Authors
) -> dict[str, Actor]:
    """A merge that brings nothing but one routine's work is that routine's, whoever made it."""
    actors = {commit.id: actor_of(commit, changes[commit.id], authors) for commit in log.commits.values()}
    for step in steps:
        if len((merge := step.commits[-1]).parents) > 1:
            actor = _one_actor(work_of(step, changes, actors), changes[merge.id])
            actors[merge.id] = actor if actor.type == "routine" else actors[merge.id]
    return actors


def _one_actor(work: Work, changes: list[Change]) -> Actor:
    actors = {work.at(path) for path in blobs_of(changes)}
    return actors.pop() if len(actors) == 1 else Actor()


def _code(commit: str, message: str, changes: list[Change], actor: Actor) -> News:
    return News("code.changed", {"commit": commit, "message": message, "paths": [*blobs_of(changes)]}, actor)


async def _arrivals(
    mirror: Mirror, head: str, log: Log, tips: Tips, changes: Mapping[str, list[Change]]
) -> dict[str, list[str]]:
    """By commit, the branches that were fast-forwarded or squashed."""
    arrivals = defaultdict(list)
    # A branch that is first seen on a commit of the main one may as well have just been started there.
    for name, tip in tips.earlier.items():
        arrivals[tip].append(name)
    if path := mirror.remote.path:
        for tip, name in await asyncio.to_thread(fast_forwards_at, path, mirror.remote.branch):
            arrivals[tip].append(name)
    if names := tips.names:
        unmerged = await read_log(mirror, [*names, f"^{head}"], f"--max-count={MOST_UNMERGED}")
        branches = dict(branch_differences(unmerged, names))
        added = await read_changes(mirror, branches)
        by_work = {frozenset(blobs_of(added[pair]).items()): name for pair, name in branches.items()}
        for commit in log.commits.values():
            work = frozenset(blobs_of(changes[commit.id]).items())
            if work and work in by_work and len(commit.parents) == 1:
                arrivals[commit.id].append(by_work[work])
    return arrivals
