"""Whether another source has told of a change already. Each source can tell of one change only once."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from wakeful.projects.secrets import digest
from wakeful.store.tables import tellings
from wakeful.store.transactions import Transaction
from wakeful.triggers.events import Event
from wakeful.triggers.locales import normal_locale

NAMED_BY = {
    "site.published": (),
    "site.publish_failed": (),
    "site.down": (),
    "site.up": (),
    "code.changed": ("commit",),
    "branch.merged": ("sourceBranch",),
    "domain.added": ("hostname",),
    "domain.removed": ("hostname",),
    "locale.changed": ("locale", "action"),
}
"""The fields on which two sources agree. Any other kind must be the same in all its fields."""

MOMENTS = timedelta(minutes=10)
"""How far apart two sources tell of one change."""
KEPT = timedelta(days=30)
"""A poll may have been off for this long, and then find what a hook has told."""


@dataclass
class _Telling:
    seq: int
    commit: str | None
    sources: list[str]
    seen_at: datetime


def told_by_others(
    tx: Transaction, project_id: str, source: str, fresh: Sequence[Event], since: datetime | None
) -> set[str]:
    """The ids of the events that tell nothing new. The rest are noted."""
    of_project = tellings.c.project_id == project_id
    tx.execute(tellings.delete().where(of_project, tellings.c.seen_at < tx.now - KEPT))
    signed = [(event, _signature(event)) for event in fresh]
    earliest = since or tx.now - MOMENTS
    # A commit is made once, however late a source finds it.
    commits = [signature for event, signature in signed if event.on == "code.changed" and _commit(event)]
    others = list({signature for _, signature in signed} - set(commits))
    query = tellings.select().where(of_project).order_by(tellings.c.seq)
    known = defaultdict(list)
    for row in (
        *tx.all_in(query, tellings.c.signature, commits),
        *tx.all_in(query.where(tellings.c.seen_at >= earliest), tellings.c.signature, others),
    ):
        known[row.signature].append(_Telling(row.seq, row.commit, row.sources, row.seen_at))

    echoes, new = set(), []
    for event, signature in signed:
        commit = _commit(event)
        same = (one for one in known[signature] if source not in one.sources and _agree(one.commit, commit))
        if telling := next(same, None):
            echoes.add(event.id)
            telling.sources.append(source)
            told = {"sources": telling.sources, "commit": telling.commit or commit}
            tx.execute(sa.update(tellings).where(tellings.c.seq == telling.seq).values(told))
        else:
            new.append({"signature": signature, "commit": commit, "sources": [source]})
    tx.insert_all(tellings, [{"project_id": project_id, "seen_at": tx.now, **row} for row in new])
    return echoes


def _signature(event: Event) -> str:
    fields = dict(event.fields)
    if "locale" in fields:
        fields["locale"] = normal_locale(fields["locale"])
    names = NAMED_BY.get(event.on)
    if names is not None and all(fields.get(name) for name in names):
        fields = {name: fields[name] for name in names}
    branch = (event.branch or "").removeprefix("refs/heads/")
    return digest(json.dumps([event.on, branch, fields], sort_keys=True))


def _commit(event: Event) -> str | None:
    return str(event.fields.get("commit", "")).lower() or None


def _agree(one: str | None, other: str | None) -> bool:
    """A source may not know the commit, or may shorten it."""
    return one is None or other is None or one.startswith(other) or other.startswith(one)
