"""Secrets: made at random, stored as digests, or sealed when they must be read again."""

import hashlib
import hmac
import os
import secrets
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from wakeful.errors import WakefulError


def new_secret() -> str:
    return secrets.token_hex(24)


def digest(secret: str) -> str:
    """A fast hash is enough: our secrets are random, so there is no list of likely ones to try."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def is_secret(given: str, known_digest: str) -> bool:
    return hmac.compare_digest(digest(given), known_digest)


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    draft = path.with_name(path.name + ".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def kept_secret(path: Path, fresh: str) -> str:
    """The secret in a file, which is `fresh` if there was none."""
    if not path.exists():
        write_private(path, fresh)
    return path.read_text().strip()


class Vault:
    """Seals with a key that is kept beside the database and never in it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "secret.key"
        self._fernet = Fernet(kept_secret(self._path, Fernet.generate_key().decode()))

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str:
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            raise WakefulError(
                f"A stored secret was sealed with another key than {self._path.name} in the data folder. "
                "Put the old file back, or enter the secret again."
            ) from None
