"""The data folder's own files: the lock that one server holds, and the note by which commands find it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wakeful.errors import WakefulError

TOKEN_FILE = "token"
SERVER_FILE = "server.json"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Two servers on one folder would each resume the other's runs."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "server.lock").open("w")
    except OSError as error:
        raise WakefulError(
            f"The data folder {folder} cannot be used: {error.strerror}. Choose another with --data."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WakefulError(
                f"Another Wakeful is serving {folder}. Stop it, or choose another folder with --data."
            ) from None
        yield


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
