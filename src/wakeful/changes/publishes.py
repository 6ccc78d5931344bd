"""Who has changed main since the last publish, for a publish that does not say whose work it holds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from wakeful.store.tables import events, projects
from wakeful.store.transactions import Reader, Row
from wakeful.triggers.events import Actor, Event

EVENTS_READ = 500
SHORTEST_COMMIT = 7

_EDITS = ("code.changed", "content.changed", "asset.changed", "schema.changed", "form.changed")


def is_commit(given: str, whole: str) -> bool:
    return len(given) >= SHORTEST_COMMIT and whole.startswith(given.lower())


@dataclass
class Unpublished:
    main: Collection[str]
    """Its names."""
    published: Collection[str]
    """Commits of changes that a publish has brought out before a source told of them."""
    authors: set[str | None]
    """Routines' ids, and None for anyone else."""
    commits: dict[str, Actor] = field(default_factory=dict)
    """The routines'."""

    def add(self, event: Event) -> None:
        routine_id = event.actor.id if event.actor.type == "routine" else None
        commit = event.fields.get("commit")
        if routine_id and commit:
            self.commits[commit.lower()] = event.actor
        if event.branch not in self.main:
            return
        if event.on == "site.published":
            self.authors.clear()
        elif event.on in _EDITS and (routine_id is None or (commit and commit not in self.published)):
            self.authors.add(routine_id)

    def author_of(self, commit: str) -> Actor | None:
        return next((actor for whole, actor in self.commits.items() if is_commit(commit, whole)), None)

    def only_author(self) -> Actor | None:
        [routine_id] = self.authors if len(self.authors) == 1 else [None]
        return Actor("routine", routine_id) if routine_id else None


def load_unpublished(db: Reader, project_id: str, changes: Sequence[Row]) -> Unpublished:
    branch = db.get(projects, project_id).main_branch
    main = (branch, f"refs/heads/{branch}")
    newest = (
        sa.select(events.c.seq, events.c.body)
        .where(events.c.project_id == project_id, events.c.body["branch"].as_string().in_(main))
        .order_by(events.c.seq.desc())
    )
    last = db.first(newest.where(events.c.kind == "site.published").limit(1))
    since = last.seq if last else 0
    merged = [change for change in changes if change.state == "merged"]
    unpublished = Unpublished(
        main,
        published={commit for change in merged if change.merged_seq < since for commit in change.commits},
        authors={change.routine_id for change in merged if change.merged_seq >= since},
    )
    # Without changes, only a trailer can make a commit a routine's, and content need not be read.
    for kind in _EDITS if changes else _EDITS[:1]:
        rows = db.all(newest.where(events.c.kind == kind, events.c.seq > since).limit(EVENTS_READ))
        for row in rows:
            unpublished.add(Event.from_json(row.body))
        if len(rows) == EVENTS_READ or not changes:
            unpublished.authors.add(None)
    return unpublished
