"""Findings as each run left them. A list reads a short form, and all pages are unpacked only on request."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from wakeful.chats.turns import Turn
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.fetch.urls import site_url
from wakeful.store.tables import coverages, occurrences, projects, routines
from wakeful.store.transactions import Reader, Row, Transaction

FIRST_PAGES = 5

_CURRENT = occurrences.join(coverages, occurrences.c.run_id == coverages.c.run_id)


class Occurrence(NamedTuple):
    finding: Finding
    """With its first few pages."""
    is_verified: bool
    page_count: int
    packed_pages: bytes


def occurrences_of(found: Difference, snapshot: Snapshot) -> list[Occurrence]:
    """The snapshot says what is open, and the difference has the details."""
    open_ids = {finding.id for finding, _ in snapshot.open}
    # One that has spread is also new, but with only the pages that it has spread to.
    whole = {one.id: one for one in (*found.new, *found.still_open) if one.id in open_ids}
    unverified = {one.id: one for one in found.unverified if one.id not in whole}
    return [_occurrence(one, one.id in whole) for one in (*whole.values(), *unverified.values())]


def _occurrence(finding: Finding, is_verified: bool) -> Occurrence:
    packed = zlib.compress(to_json([(page, finding.details.get(page, "")) for page in finding.pages]), 1)
    return Occurrence(finding.shortened(FIRST_PAGES), is_verified, len(finding.pages), packed)


def unpacked(packed_pages: bytes) -> list[list[str]]:
    """Each page's address and detail."""
    pages: list[list[str]] = from_json(zlib.decompress(packed_pages), cache_strings=False)
    return pages


def save_occurrences(tx: Transaction, turn: Turn, url: str, seen: Sequence[Occurrence]) -> None:
    """They do not count until the run completes."""
    if tx.first(sa.select(occurrences.c.run_id).where(occurrences.c.run_id == turn.id).limit(1)):
        return
    query = occurrences.select().select_from(_CURRENT)
    query = query.where(coverages.c.routine_id == turn.thread_id, coverages.c.site_url == url)
    before = {(row.finding_id, row.is_verified): row for row in tx.all(query)}
    rows = []
    for one in seen:
        row = {
            **one._asdict(),
            "run_id": turn.id,
            "routine_id": turn.thread_id,
            "finding_id": one.finding.id,
            "finding": one.finding.to_json(),
            "severity": one.finding.severity,
            "since": tx.now,
        }
        if old := before.get((one.finding.id, one.is_verified)):
            row["since"] = old.since
            if _is_only_carried_over(one, old):
                row |= {"finding": old.finding, "packed_pages": old.packed_pages}
        rows.append(row)
    tx.insert_all(occurrences, rows)


def _is_only_carried_over(now: Occurrence, old: Row) -> bool:
    """What a run could not check again comes from the snapshot, which has no details."""
    earlier = Finding.parse(old.finding)
    return bool(earlier.details) and now.finding == earlier.model_copy(update={"details": {}})


def forget_occurrences(tx: Transaction, run_id: str) -> None:
    tx.execute(occurrences.delete().where(occurrences.c.run_id == run_id))


def forget_fixed(tx: Transaction, project_id: str, finding_ids: Iterable[str]) -> None:
    """What one routine saw fixed does not stay open because another has not run since."""
    runs = sa.select(coverages.c.run_id).join_from(coverages, routines)
    theirs = occurrences.c.run_id.in_(runs.where(routines.c.project_id == project_id))
    for finding_id in finding_ids:
        tx.execute(
            occurrences.delete().where(
                theirs, occurrences.c.finding_id == finding_id, occurrences.c.is_verified
            )
        )


def of_the_site(db: Reader, project_id: str) -> sa.ColumnElement[bool]:
    """Coverages of the project's present address. Those of a former one say nothing about it."""
    url = db.get(projects, project_id).site_url
    return sa.and_(
        routines.c.project_id == project_id, coverages.c.site_url == (site_url(url) if url else "")
    )


def current_occurrences(
    db: Reader, project_id: str, *columns: sa.ColumnElement[Any]
) -> "sa.Select[*tuple[Any, ...]]":
    """Of two occurrences of one finding, the one to believe comes last."""
    joined = _CURRENT.join(routines, routines.c.id == coverages.c.routine_id)
    query = sa.select(*columns).select_from(joined).where(of_the_site(db, project_id))
    return query.order_by(occurrences.c.is_verified, coverages.c.checked_at, routines.c.seq)
