"""Whose work a commit, a merge or a publish is."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from wakeful.changes.changes import HANDED_OVER
from wakeful.changes.proposals import ROUTINE_TRAILER, branch_of
from wakeful.changes.publishes import Unpublished, is_commit, load_unpublished
from wakeful.store.tables import changes
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.events import Actor, Event

CHANGES_KNOWN = 500

PUBLISHES = ("site.published", "site.publish_failed")
_KINDS = frozenset({"code.changed", "branch.merged", *PUBLISHES})
# git indents the messages that it squashes.
_TRAILER = re.compile(rf"^[ \t]*{ROUTINE_TRAILER}: (\S{{1,100}})[ \t\r]*$", re.M)
_MERGE = re.compile(r"Merged? (?:[\w-]+ ){1,3}(?:#\d+ from )?'?(?:[\w.-]+/){0,3}(wakeful/\w+)")
_NUMBER = re.compile(r" \([#!](\d{1,9})\)$")
_LATEST = (
    sa.select(
        *changes.c["id", "routine_id", "state", "commits", "blobs", "pull_request", "merged_seq"],
        changes.c.proposal["title"].as_string().label("title"),
    )
    .where(changes.c.project_id == sa.bindparam("project_id"))
    .order_by(changes.c.seq.desc())
    .limit(CHANGES_KNOWN)
)


@dataclass(frozen=True)
class Authors:
    """What a project's agents have proposed, to know it again however it was merged."""

    changes: Sequence[Row] = ()

    def of(self, commit: str, message: str, blobs: Mapping[str, str | None] | None = None) -> Actor | None:
        """None for a person's commit. `blobs` has each changed path's new blob id, or None if it went."""
        # Only until it is on main: whoever makes the same edit after a revert makes it for themselves.
        squashed = (one for one in self.changes if one.state in HANDED_OVER and blobs and one.blobs == blobs)
        return self.of_words(commit, message, blobs or ()) or _actor(next(squashed, None))

    def of_words(self, commit: str, message: str, paths: Collection[str]) -> Actor | None:
        if known := self.with_commit(commit):
            return _actor(known)
        subject = message.partition("\n")[0].strip()
        if trailer := _TRAILER.search(message):
            # Some hosts quote the whole message that they revert.
            return None if subject.startswith('Revert "') else Actor("routine", trailer[1])
        if merge := _MERGE.match(subject):
            return self.of_branch(merge[1])
        return _actor(next((one for one in self.changes if _is_squashed_as(one, subject, paths)), None))

    def of_branch(self, branch: str) -> Actor | None:
        return _actor(next((one for one in self.changes if branch_of(one.id) == branch), None))

    def with_commit(self, commit: str) -> "Row | None":
        return next((one for one in self.changes if any(is_commit(commit, own) for own in one.commits)), None)


def _is_squashed_as(change: Row, subject: str, paths: Collection[str]) -> bool:
    if change.pull_request and (number := _NUMBER.search(subject)):
        return bool(change.pull_request["number"] == int(number[1])) and not subject.startswith('Revert "')
    is_same = _NUMBER.sub("", subject) == change.title and all(path in change.blobs for path in paths)
    return change.state in HANDED_OVER and is_same


def _actor(change: "Row | None") -> Actor | None:
    return Actor("routine", change.routine_id) if change and change.routine_id else None


def load_authors(db: Reader, project_id: str) -> Authors:
    return Authors([row for row in db.all(_LATEST, project_id=project_id) if row.commits])


def attributed(tx: Transaction, project_id: str, arrived: Sequence[Event]) -> list[Event]:
    """The events, with a routine as the actor of those that tell of its work."""
    kinds = {event.on for event in arrived}
    if kinds.isdisjoint(_KINDS):
        return list(arrived)
    authors = load_authors(tx, project_id)
    unpublished = None if kinds.isdisjoint(PUBLISHES) else load_unpublished(tx, project_id, authors.changes)
    told = []
    for event in arrived:
        actor = _author_of(event, authors, unpublished) if event.actor.type != "routine" else None
        told.append(replace(event, actor=actor) if actor else event)
        if unpublished:
            unpublished.add(told[-1])
    return told


def _author_of(event: Event, authors: Authors, unpublished: Unpublished | None) -> Actor | None:
    fields = event.fields
    commit = fields.get("commit", "")
    if event.on == "code.changed":
        return authors.of_words(commit, fields.get("message", ""), fields.get("paths", ()))
    if event.on == "branch.merged":
        return authors.of_branch(fields.get("sourceBranch", ""))
    if unpublished and event.on in PUBLISHES and commit:
        return _actor(authors.with_commit(commit)) or unpublished.author_of(commit)
    return unpublished.only_author() if unpublished and event.on == "site.published" else None
