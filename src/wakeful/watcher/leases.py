"""Due pages are leased in batches, a host at a time. A page whose lease runs out is due again."""

from collections.abc import Sequence
from datetime import timedelta

import sqlalchemy as sa

from wakeful.store.columns import Time
from wakeful.store.tables import pages
from wakeful.store.transactions import Reader, Transaction

BATCH = 25
LEASE = timedelta(minutes=15)

_NOW = sa.bindparam("now", type_=Time)
_IS_DUE = sa.and_(
    pages.c.due_at <= _NOW, sa.or_(pages.c.leased_until.is_(None), pages.c.leased_until <= _NOW)
)
_DUE_HOSTS = (
    sa.select(pages.c.host).where(_IS_DUE).group_by(pages.c.host).order_by(sa.func.min(pages.c.due_at))
)
_DUE_PAGES = (
    sa.select(pages.c.id)
    .where(_IS_DUE, pages.c.host == sa.bindparam("host"))
    .order_by(pages.c.due_at)
    .limit(BATCH)
    .with_for_update(skip_locked=True)
)
_LEASE = pages.update().where(pages.c.id.in_(sa.bindparam("ids", expanding=True)))


def due_hosts(db: Reader) -> Sequence[str]:
    """Those that have waited longest come first."""
    return db.scalars(_DUE_HOSTS, now=db.now)


def lease_pages(tx: Transaction, host: str) -> Sequence[str]:
    page_ids = tx.scalars(_DUE_PAGES, now=tx.now, host=host)
    tx.execute(_LEASE, ids=page_ids, leased_until=tx.now + LEASE)
    return page_ids


def give_back(tx: Transaction, page_ids: Sequence[str]) -> None:
    tx.execute(_LEASE, ids=page_ids, leased_until=None)


def end_all_leases(tx: Transaction) -> None:
    """For the start of the one server, when nobody else can hold any."""
    tx.execute(pages.update().where(pages.c.leased_until.is_not(None)), leased_until=None)
