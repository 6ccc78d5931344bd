"""Which branches were merged into the main one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from wakeful.sources.git.history import Commit, Log, Trees

REFLOG_BYTES = 100_000

_REQUESTS = [
    re.compile(pattern, re.M)
    for pattern in (
        # Bitbucket Server, and Gitea
        r"\AMerge pull request (?:#\d+ in \S+|'.{0,300}' \(#\d+\)) from (?:[^\s:]+:)?(\S+) (?:in)?to (\S+)",
        r"^Merge in \S+ from (\S+) to (\S+)$",
        # GitHub
        r"\AMerge pull request #\d+ from [^/\s]+/(\S+)()",
        # Bitbucket Cloud, also for a squash
        r"\AMerged in (\S+) \(pull request #\d+\)()",
        # GitLab
        r"\AMerge branch '(\S+)' into '(\S+)'",
    )
]
_BY_GIT = re.compile(
    r"Merge (remote-tracking )?branch(?:es)? ('\S+'(?:(?:, | and )'\S+')*)(?: of \S+)?(?: into (\S+))?"
)
_SQUASHED = re.compile(r"^Squashed commit of the following:\s+commit ([0-9a-f]{40})", re.M)
_CHANGE = re.compile(r"^Wakeful-Change: (\w+)$", re.M)
_FAST_FORWARD = re.compile(r"^\w+ (\w+) .*\tmerge (?:origin/)?([^\s:]+): Fast-forward", re.M)


def named_in(message: str, main: str) -> list[str] | None:
    """The branches that a message says were merged into `main`. None if it is in nobody's usual words."""
    for pattern in _REQUESTS:
        if found := pattern.search(message):
            return [found[1]] if found[2] in ("", main) else []
    if found := _BY_GIT.match(message):
        names = [name.partition("/")[2] if found[1] else name for name in re.findall(r"'(\S+)'", found[2])]
        return [name for name in names if name != main] if found[3] in (None, main) else []
    return None


def merged_branches(
    head: str, log: Log, main: str, tips: Mapping[str, str], arrivals: Mapping[str, list[str]]
) -> dict[str, list[str | None]]:
    """By commit. None is a branch whose name is lost.

    `tips` has branches by their commits. `arrivals` has, by commit, those that came with no merge commit.
    """
    line = _main_line(head, log, main)
    merged: dict[str, list[str | None]] = {}
    for commit in line:
        named = named_in(commit.message, main)
        brought = [tips.get(parent) for parent in commit.parents[1:] if parent in log.commits]
        merged[commit.id] = brought if named is None else list(named)
    told = {name for names in merged.values() for name in names}
    for commit in line:
        squashed = [tips.get(tip) for tip in _SQUASHED.findall(commit.message)[:1]]
        proposed = [f"wakeful/{change}" for change in _CHANGE.findall(commit.message)]
        for name in (*arrivals.get(commit.id, ()), *squashed, *proposed):
            if name and name not in told:
                told.add(name)
                merged[commit.id].append(name)
    return merged


def _main_line(head: str, log: Log, main: str) -> list[Commit]:
    """Newest first. Both sides of a `git pull` were the main branch."""
    on_it, line = {head}, []
    for commit in reversed(log.commits.values()):
        if commit.id in on_it:
            line.append(commit)
            on_it.update(commit.parents if named_in(commit.message, main) == [] else commit.parents[:1])
    return line


def branch_differences(unmerged: Log, tips: Mapping[str, str]) -> Iterator[tuple[Trees, str]]:
    """What each branch adds to the main one. A commit that adds just that is its squash."""
    forks = defaultdict[str, set[str]](set)
    for commit in unmerged.commits.values():
        for parent in commit.parents:
            forks[commit.id] |= {parent} if parent in unmerged.boundary else forks[parent]
        if commit.id in tips:
            yield from (((unmerged.tree(fork), commit.tree), tips[commit.id]) for fork in forks[commit.id])


def fast_forwards_at(path: Path, main: str) -> list[tuple[str, str]]:
    """Commits and branches. Only a working copy's own log knows of a branch that lived between two looks."""
    reflog = path / ".git/logs/refs/heads" / main
    try:
        if not reflog.is_file():
            return []
        with reflog.open("rb") as file:
            file.seek(max(0, reflog.stat().st_size - REFLOG_BYTES))
            found = _FAST_FORWARD.findall(file.read(REFLOG_BYTES).decode(errors="replace"))
    except OSError:
        return []
    return [(commit, name) for commit, name in found if name != main and not commit.startswith(name)]
