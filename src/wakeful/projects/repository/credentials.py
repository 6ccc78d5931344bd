"""A repository's token and deploy key. Both are stored sealed, and never shown."""

import json
from dataclasses import replace

from wakeful.projects.repository.remotes import Login, Remote
from wakeful.projects.secrets import Vault
from wakeful.store.tables import repository_credentials as credentials
from wakeful.store.transactions import Reader, Row, Transaction


def load_credentials(db: Reader, project_id: str) -> "Row | None":
    return db.first(credentials.select().where(credentials.c.project_id == project_id))


def with_credentials(remote: Remote, stored: "Row | None", vault: Vault) -> Remote:
    """A token goes only to the origin that it was given for."""
    if stored and remote.kind == "ssh" and stored.sealed_key:
        return replace(remote, key=vault.unseal(stored.sealed_key))
    if stored and remote.kind == "https" and stored.sealed_login:
        origin, username, token = json.loads(vault.unseal(stored.sealed_login))
        if origin == str(remote.origin):
            return replace(remote, login=Login(username, token))
    return remote


def save_login(tx: Transaction, vault: Vault, project_id: str, remote: Remote) -> None:
    login = remote.login
    sealed = vault.seal(json.dumps([str(remote.origin), login.username, login.token])) if login else None
    _save(tx, project_id, sealed_login=sealed)


def save_new_key(tx: Transaction, vault: Vault, project_id: str) -> None:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import (
        Encoding,
        NoEncryption,
        PrivateFormat,
        PublicFormat,
    )

    tx.lock_project(project_id)
    key = Ed25519PrivateKey.generate()
    private = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()).decode()
    public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
    _save(tx, project_id, sealed_key=vault.seal(private), public_key=f"{public} wakeful")


def forget_credentials(tx: Transaction, project_id: str) -> None:
    tx.execute(credentials.delete().where(credentials.c.project_id == project_id))


def _save(tx: Transaction, project_id: str, **values: str | None) -> None:
    tx.insert_new(credentials, [{"project_id": project_id}])
    tx.execute(credentials.update().where(credentials.c.project_id == project_id).values(values))
