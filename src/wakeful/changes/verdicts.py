"""Once a change is published, its findings are checked again. That starts no run."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from wakeful.changes import trees
from wakeful.changes.changes import tell
from wakeful.changes.fixes import as_questions, judged, snapshot_of
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference
from wakeful.projects.repository.mirrors import Mirror
from wakeful.routines.checking import Checking
from wakeful.store.database import Database
from wakeful.store.tables import changes, events, projects
from wakeful.store.transactions import Reader, Row, Transaction

FOLLOWED_FOR = timedelta(days=30)
AFTER_AN_OUTAGE = timedelta(minutes=30)


@dataclass(frozen=True)
class Published:
    change: Row
    seq: int
    """Of the publish."""
    is_certain: bool
    """False for a publish that may have come just before the merge, which can show only a fix."""

    @property
    def findings(self) -> list[Finding]:
        return [Finding.parse(finding) for finding in self.change.findings]


async def published(db: Database, mirror: Mirror, change: Row) -> Published | None:
    """If the latest publish holds the change, and has not been checked."""
    publish = await db.read(_latest_publish, change)
    if publish is None:
        return None
    holds = None
    if commit := publish.body.get("commit"):
        if not await trees.has_commit(mirror, commit):
            await mirror.fetch()
        holds = await trees.is_in(mirror, change.merge_commit, commit)
    if holds is False:
        return None
    return Published(change, publish.seq, is_certain=holds or publish.seq > change.merged_seq)


def _latest_publish(db: Reader, change: Row) -> "Row | None":
    main = db.get(projects, change.project_id).main_branch
    query = sa.select(events.c.seq, events.c.body).where(
        events.c.project_id == change.project_id,
        events.c.kind == "site.published",
        events.c.seq > change.checked_seq,
        events.c.body["branch"].as_string().in_([main, f"refs/heads/{main}"]),
    )
    return db.first(query.order_by(events.c.seq.desc()).limit(1))


async def check(db: Database, checking: Checking, project_id: str, due: Sequence[Published]) -> None:
    """One crawl serves them all."""
    findings = as_questions([finding for one in due for finding in one.findings])
    # Some faults, such as an outdated translation, show only against what the routine remembers.
    memory: dict[str, str] = {}
    for one in due:
        snapshot = await db.read(snapshot_of, project_id, one.change.routine_id)
        memory |= snapshot.memory if snapshot else {}
    found = await checking.once(project_id, sorted({one.check for one in findings}), findings, memory)
    for one in due:
        await db.write(_record, one, found)


def _record(tx: Transaction, one: Published, found: Difference) -> None:
    change = tx.get_locked(changes, one.change.id)
    verdict, words = judged(one.findings, found)
    is_down = not (found.pages or found.blocked)
    is_news = verdict == "fixed" or (one.is_certain and change.verdict is None)
    # What is not known is said once.
    if is_news and (verdict or change.trouble != words):
        then = "" if verdict == "fixed" else " Wakeful will look again."
        tell(tx, change, words + then)
        tx.update(changes, change.id, verdict=verdict, trouble=None if verdict else words)
    if verdict == "fixed" or tx.now > change.merged_at + FOLLOWED_FOR:
        tx.update(changes, change.id, awaits=None)
    elif is_down:
        tx.update(changes, change.id, due_at=tx.now + AFTER_AN_OUTAGE)
    else:
        tx.update(changes, change.id, checked_seq=one.seq, due_at=None)
