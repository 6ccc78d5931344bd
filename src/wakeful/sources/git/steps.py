"""The states that the main branch went through, so that each change to it is told once, with its author."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from wakeful.changes.authorship import Authors
from wakeful.sources.git.history import EMPTY_TREE, Change, Commit, Log, Trees, blobs_of
from wakeful.triggers.events import Actor

MOST_STEPS = 100
"""Past this, the net difference is told."""


@dataclass(frozen=True)
class Step:
    trees: Trees
    commits: list[Commit]
    """Those that it brought, ending with its own. None if the branch was only wound back."""


@dataclass(frozen=True)
class Work:
    """Who did a step."""

    actor: Actor
    by_path: Mapping[str, Actor]

    def at(self, *paths: str) -> Actor:
        return next((self.by_path[path] for path in paths if path in self.by_path), self.actor)


def way_from(old: str | None, head: str, log: Log) -> list[Commit] | None:
    """The commits that lead from `old` to `head`. None if history was rewritten.

    After `git pull` has made a merge, the way leads through its second parent.
    """
    came_from: dict[str | None, str | None] = {old: None}
    for commit in log.commits.values():
        parents: Sequence[str | None] = commit.parents or [None]
        for parent in parents:
            if parent in came_from:
                came_from[commit.id] = parent
                break
    if head not in came_from:
        return None
    way: list[Commit] = []
    at: str | None = head
    while at and at != old:
        way.append(log.commits[at])
        at = came_from[at]
    return way[::-1]


def steps_along(way: list[Commit], old_tree: str, log: Log) -> list[Step]:
    order = {commit: place for place, commit in enumerate(log.commits)}
    left, steps = dict(log.commits), []
    for commit, trees in zip(way, pairwise([old_tree, *(commit.tree for commit in way)]), strict=True):
        brought, waiting = [], [commit.id]
        while waiting:
            if found := left.pop(waiting.pop(), None):
                brought.append(found)
                waiting += found.parents
        steps.append(Step(trees, sorted(brought, key=lambda one: order[one.id])))
    return steps


def own_trees(log: Log) -> dict[str, Trees]:
    """What to compare for each commit that is no merge."""
    return {
        commit.id: (log.tree(commit.parents[0]) if commit.parents else EMPTY_TREE, commit.tree)
        for commit in log.commits.values()
        if len(commit.parents) < 2
    }


def actor_of(commit: Commit, changes: list[Change], authors: Authors) -> Actor:
    known = authors.of(commit.id, commit.message, blobs_of(changes))
    return known or Actor("person", commit.email[:200] or None)


def work_of(step: Step, changes: Mapping[str, list[Change]], actors: Mapping[str, Actor]) -> Work:
    """A file that both a person and a routine have changed is the person's. `changes` are by commit."""
    touched = defaultdict(list)
    for commit in step.commits:
        if len(commit.parents) < 2:
            for path in blobs_of(changes[commit.id]):
                touched[path].append(actors[commit.id])
    by_path = {
        path: next((one for one in reversed(all_) if one.type == "person"), all_[-1])
        for path, all_ in touched.items()
    }
    last = step.commits[-1] if step.commits else None
    # What no commit accounts for was done by whoever merged, or by whoever rewrote history.
    return Work(actors[last.id] if last and len(last.parents) > 1 else Actor(), by_path)
