"""Reads what the watched feeds and sitemaps have brought since the routine last ran."""

from datetime import datetime

import sqlalchemy as sa

from wakeful.chats.tools import Done, Shown
from wakeful.prose import clipped
from wakeful.store.paging import Page, Paging
from wakeful.store.tables import turns
from wakeful.store.transactions import Reader
from wakeful.tools.tool import Use, tool
from wakeful.watcher.posts import Post, list_project_posts

AT_A_TIME = 25
CHARACTERS = 1500


@tool(
    in_chat=None,
    in_run="allow",
    acts=False,
    is_useful=lambda _, now: bool(now.assignment and now.assignment.has_watches),
)
async def read_new_posts(use: Use, cursor: str = "") -> Done:
    """Read the entries that watched feeds and sitemaps have added since this routine's last run."""
    paging = Paging.parse({"limit": AT_A_TIME, "cursor": cursor or None})
    page = await use.db.read(_since_the_last_run, use.turn.id, paging)
    onward = f"Next cursor: {page.next}" if page.next else "That is all." if page.items else "Nothing is new."
    return Done("\n\n".join([*map(_post, page.items), onward]), Shown(title="Read the new posts"))


def _since_the_last_run(db: Reader, run_id: str, paging: Paging) -> Page[Post]:
    """From start to start, so that each post falls to one run. A run that failed has read nothing."""
    run = db.get(turns, run_id)
    since: datetime | None = db.scalar(
        sa.select(turns.c.started_at)
        .where(turns.c.thread_id == run.thread_id, turns.c.state == "completed", turns.c.model_calls > 0)
        .order_by(turns.c.seq.desc())
        .limit(1)
    )
    return list_project_posts(db, run.project_id, paging, since, run.started_at)


def _post(post: Post) -> str:
    return "\n".join(filter(None, [post.title, post.link, post.date, clipped(post.text, CHARACTERS)]))
