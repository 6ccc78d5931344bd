"""Secrets: made at random, stored as digests, or sealed when they must be read again."""

import hashlib
import hmac
import secrets
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from wakeful.data_folder import kept_secret
from wakeful.errors import WakefulError


def new_secret() -> str:
    return secrets.token_hex(24)


def digest(secret: str) -> str:
    """A fast hash is enough: our secrets are random, so there is no list of likely ones to try."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def is_secret(given: str, known_digest: str) -> bool:
    return hmac.compare_digest(digest(given), known_digest)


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
