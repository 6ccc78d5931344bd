"""The new entries of watched feeds and sitemaps, kept so that a routine can read them later."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import posts, watches
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.watcher.reading.readings import Entry

KEPT = 5000


class Post(Shape):
    watch_id: str
    title: str
    link: str
    date: str | None
    text: str
    found_at: Instant


def add_posts(tx: Transaction, watch: Row, entries: Sequence[Entry]) -> None:
    if not entries:
        return
    about = {"project_id": watch.project_id, "watch_id": watch.id, "found_at": tx.now}
    # A feed lists its newest first, and so do we.
    rows = [
        about | {"title": e.title, "link": e.link, "date": e.date, "text": e.text} for e in entries[:KEPT]
    ]
    tx.insert_all(posts, rows[::-1])
    own = posts.c.watch_id == watch.id
    too_old = sa.select(posts.c.seq).where(own).order_by(posts.c.seq.desc()).offset(KEPT).limit(1)
    tx.execute(posts.delete().where(own, posts.c.seq <= too_old.scalar_subquery()))


def list_posts(db: Reader, watch_id: str, paging: Paging, since: datetime | None = None) -> Page[Post]:
    db.get(watches, watch_id)
    return _page(db, posts.c.watch_id == watch_id, paging, since)


def list_project_posts(
    db: Reader, project_id: str, paging: Paging, since: datetime | None, until: datetime
) -> Page[Post]:
    return _page(db, sa.and_(posts.c.project_id == project_id, posts.c.found_at <= until), paging, since)


def _page(db: Reader, which: sa.ColumnElement[bool], paging: Paging, since: datetime | None) -> Page[Post]:
    query = posts.select().where(which)
    return page_of(db, query.where(posts.c.found_at > since) if since else query, paging, Post.of)
