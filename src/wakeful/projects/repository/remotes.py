"""Where a project's repository is, and what opens it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from wakeful.projects.secrets import Vault
from wakeful.store.transactions import Row


@dataclass(frozen=True)
class Remote:
    address: str
    branch: str
    path: Path | None
    """If it is on this machine."""
    token: str | None = field(default=None, repr=False)


def remote_of(project: Row, vault: Vault) -> Remote:
    path = local_path(project.repository)
    return Remote(str(path or project.repository), project.main_branch, path)


def local_path(address: str) -> Path | None:
    """None for an address on another machine."""
    if address.startswith("file://"):
        return Path(unquote(urlsplit(address).path)).resolve()
    if re.match(r"[^/]+:", address):
        return None
    # pathlib would raise for a `~name` that is nobody's.
    return Path(os.path.expanduser(address)).resolve()  # noqa: PTH111
