"""A project's source hooks."""

import sqlalchemy as sa

from wakeful.store.tables import hooks
from wakeful.store.transactions import Reader

_HOSTS = ("netlify", "vercel")


def has_deploy_hook(db: Reader, project_id: str) -> bool:
    """A git host's hook counts only once it has told of a publish, since many never will."""
    tells = sa.or_(hooks.c.source.in_(_HOSTS), hooks.c.has_published)
    return db.first(sa.select(hooks.c.id).where(hooks.c.project_id == project_id, tells)) is not None
