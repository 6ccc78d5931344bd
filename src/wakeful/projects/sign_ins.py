"""Signing in: a link works once, and becomes a session."""

from datetime import timedelta

import sqlalchemy as sa

from wakeful.errors import NotAuthorised
from wakeful.projects.secrets import digest, new_secret
from wakeful.store.tables import sign_ins
from wakeful.store.transactions import Reader, Transaction

LINK_LIFE = timedelta(hours=24)
SESSION_LIFE = timedelta(days=30)


def new_link_code(tx: Transaction) -> str:
    return _grant(tx, "link", LINK_LIFE)


def sign_in(tx: Transaction, code: str) -> str:
    """Spend a link's code, and return the secret of a new session."""
    if not tx.execute(sign_ins.delete().where(_valid(tx, "link", code))):
        raise NotAuthorised(
            "This sign-in link has been used or has expired. Run `wakeful login` for a new one."
        )
    return _grant(tx, "session", SESSION_LIFE)


def is_signed_in(db: Reader, session: str) -> bool:
    return db.first(sign_ins.select().where(_valid(db, "session", session))) is not None


def sign_out(tx: Transaction, session: str) -> None:
    tx.execute(sign_ins.delete().where(_valid(tx, "session", session)))


def _grant(tx: Transaction, kind: str, life: timedelta) -> str:
    tx.execute(sign_ins.delete().where(sign_ins.c.expires_at <= tx.now))
    secret = new_secret()
    tx.insert(sign_ins, digest=digest(secret), kind=kind, expires_at=tx.now + life)
    return secret


def _valid(db: Reader, kind: str, secret: str) -> sa.ColumnElement[bool]:
    return sa.and_(
        sign_ins.c.digest == digest(secret), sign_ins.c.kind == kind, sign_ins.c.expires_at > db.now
    )
