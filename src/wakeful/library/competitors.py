"""What the project's watches saw since the routine's last run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from pydantic import JsonValue

from wakeful.chats.needs import connection_for, raise_need
from wakeful.chats.turns import Turn
from wakeful.checks.findings import Excerpt, Finding, Severity, finding_id
from wakeful.checks.verdicts import Verdict
from wakeful.prose import clipped, counted
from wakeful.routines.inventory import watch_names
from wakeful.shapes import Shape
from wakeful.store.database import Database
from wakeful.store.tables import events, posts, watches
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.naming import value_name

CHECK = "competitors"
FIRST_LOOK_BACK = timedelta(days=7)
EXCERPTS = 8
EXCERPT_CHARACTERS = 1500
LINES_KEPT = 30


class _Place(Shape):
    """The last event and the last post that were told."""

    event: int = 0
    post: int = 0


@dataclass
class _Seen:
    """On one watch."""

    values: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    """As each was at the last run, and as it is now."""
    edits: int = 0
    latest_edits: list[str] = field(default_factory=list)
    posts: int = 0
    latest_posts: list[str] = field(default_factory=list)

    def add_change(self, event: dict[str, Any]) -> None:
        for key, sides in event["values"].items():
            self.values[key] = self.values.get(key, (sides["before"], None))[0], sides["after"]
        if not event["values"]:
            self.edits += 1
            changed = [line for line in event["diff"].split("\n") if line.startswith(("+", "-"))]
            self.latest_edits = [*changed, *self.latest_edits][:LINES_KEPT]

    def add_post(self, post: Row) -> None:
        self.posts += 1
        line = " ".join(filter(None, [post.title, post.link, clipped(post.text, 200)]))
        self.latest_posts = [line, *self.latest_posts][:LINES_KEPT]

    def news(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each rule, with its words and its evidence."""
        if values := [_value_line(key, *sides) for key, sides in self.values.items() if sides[0] != sides[1]]:
            yield "values-changed", f"{counted(len(values), 'value')} changed", values[:LINES_KEPT]
        # A feed's changed text is its new posts over again.
        if self.posts:
            words = counted(self.posts, "new post or page", "new posts or pages")
            yield "new-posts", words, self.latest_posts
        elif self.edits:
            often = f" {self.edits:,} times" if self.edits > 1 else ""
            yield "text-changed", f"the text changed{often}", self.latest_edits


async def check_competitors(db: Database, turn: Turn, memory: JsonValue) -> Verdict:
    if verdict := await db.read(_since, turn.project_id, _Place.parse(memory) if memory else None):
        return verdict
    await db.write(_ask_for_a_watch, turn)
    return Verdict(memory=memory)


def _ask_for_a_watch(tx: Transaction, turn: Turn) -> None:
    tx.lock_project(turn.project_id)
    how = f"Add a rival's prices, feed or sitemap under [Watches](/projects/{turn.project_id}/watches)."
    raise_need(tx, turn, "connection", connection_for(CHECK), "Watch a competitor", {"how": how})


def _since(db: Reader, project_id: str, last: _Place | None) -> Verdict | None:
    """None if the project has no watch."""
    watching = db.all(
        sa.select(*watches.c["id", "url", "broken_by"]).where(watches.c.project_id == project_id)
    )
    if not watching:
        return None
    seen, place = _gather(db, project_id, last or _first_place(db, project_id))
    names = watch_names(db, project_id, [one.id for one in watching if one.id in seen or one.broken_by])
    verdict = Verdict(memory=place.to_json())
    for watch in (one for one in watching if one.id in names):
        name = names[watch.id]
        for rule, words, lines in seen[watch.id].news():
            verdict.notices.append(_finding(watch, rule, "advice", f"{name}: {words}.", lines, place))
            text = clipped("\n".join(clipped(line, 400) for line in lines), EXCERPT_CHARACTERS)
            verdict.excerpts.append(Excerpt(about=f"On a watched page, {words}", url=watch.url, text=text))
        if watch.broken_by:
            message = f"{name} can no longer be read."
            verdict.unverified.append(_finding(watch, "unreadable", "warning", message, [], _Place()))
    del verdict.excerpts[EXCERPTS:]
    return verdict


def _gather(db: Reader, project_id: str, last: _Place) -> tuple[defaultdict[str, _Seen], _Place]:
    seen: defaultdict[str, _Seen] = defaultdict(_Seen)
    last_event, last_post = last.event, last.post
    changes = sa.select(*events.c["seq", "body"]).where(*_changes_of(project_id), events.c.seq > last.event)
    for event in db.stream(changes.order_by(events.c.seq)):
        seen[event.body["watchId"]].add_change(event.body)
        last_event = event.seq
    found = posts.select().where(posts.c.project_id == project_id, posts.c.seq > last.post)
    for post in db.stream(found.order_by(posts.c.seq)):
        seen[post.watch_id].add_post(post)
        last_post = post.seq
    return seen, _Place(event=last_event, post=last_post)


def _first_place(db: Reader, project_id: str) -> _Place:
    since = db.now - FIRST_LOOK_BACK
    event = sa.select(sa.func.max(events.c.seq)).where(*_changes_of(project_id), events.c.received_at < since)
    post = sa.select(sa.func.max(posts.c.seq)).where(
        posts.c.project_id == project_id, posts.c.found_at < since
    )
    return _Place(event=db.scalar(event) or 0, post=db.scalar(post) or 0)


def _changes_of(project_id: str) -> tuple[sa.ColumnElement[bool], ...]:
    return events.c.project_id == project_id, events.c.kind == "external.changed"


def _value_line(key: str, before: str | None, after: str | None) -> str:
    if before is None or after is None:
        return f"{value_name(key)}: " + (f"{after} (new)" if before is None else f"gone (was {before})")
    return f"{value_name(key)}: {before} → {after}"


def _finding(
    watch: Row, rule: str, severity: Severity, message: str, lines: Sequence[str], place: _Place
) -> Finding:
    return Finding(
        id=finding_id(CHECK, rule, watch.id, f"{place.event}/{place.post}"),
        check=CHECK,
        rule=rule,
        severity=severity,
        message=message,
        evidence=clipped("; ".join(clipped(line, 300) for line in lines), EXCERPT_CHARACTERS),
        pages=[watch.url],
    )
