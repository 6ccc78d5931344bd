"""Where a project's repository is, and what opens it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from wakeful.errors import Invalid

Kind = Literal["path", "https", "ssh", "git"]

_PORTS = {"https": 443, "http": 80, "ssh": 22, "git": 9418}
# Narrower than what git takes, so that Wakeful and git cannot read different hosts in one address.
_HOST = r"(?P<host>[A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:.]+\])"
_URL = re.compile(
    rf"(?P<scheme>(?i:https?|ssh|git))://(?:(?P<user>[^/\s]*)@)?{_HOST}(?::(?P<port>[0-9]{{1,5}}))?/[^?#]*"
)
_SCP = re.compile(rf"(?:\w[\w.+-]*@)?{_HOST}:(?![:-]|//)[^@]+")
_FORMS = (
    "Give a folder's whole path, or an address such as https://github.com/you/site.git "
    "or git@github.com:you/site.git."
)


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


@dataclass(frozen=True)
class Login:
    username: str | None
    token: str = field(repr=False)


@dataclass(frozen=True)
class Remote:
    address: str
    branch: str
    path: Path | None
    """If it is on this machine."""
    origin: Origin | None = None
    """If it is not."""
    login: Login | None = None
    key: str | None = field(default=None, repr=False)

    @property
    def token(self) -> str | None:
        return self.login.token if self.login else None

    @property
    def kind(self) -> Kind:
        kinds: dict[str, Kind] = {"http": "https", "https": "https", "ssh": "ssh", "git": "git"}
        return kinds[self.origin.scheme] if self.origin else "path"


def remote_at(address: str, branch: str) -> Remote:
    """With no credentials yet. The error never repeats the address, which may hold one."""
    if address.isprintable():
        if path := local_path(address):
            return Remote(str(path), branch, path)
        if (url := _URL.fullmatch(address)) and int(url["port"] or 0) < 2**16:
            scheme = url["scheme"].lower()
            if url["user"] is None or (scheme == "ssh" and re.fullmatch(r"\w[\w.+-]*", url["user"])):
                origin = Origin(scheme, url["host"].lower(), int(url["port"] or _PORTS[scheme]))
                return Remote(scheme + address[len(scheme) :], branch, None, origin)
        elif short := _SCP.fullmatch(address):
            return Remote(address, branch, None, Origin("ssh", short["host"].lower(), _PORTS["ssh"]))
    raise Invalid(f"This is not a repository's address. {_FORMS}")


def without_login(pasted: str) -> tuple[str, Login | None]:
    """The address as it may be shown, and what stood before its `@`."""
    address = pasted.strip()
    url = _URL.fullmatch(address)
    if not url or url["user"] is None or not url["scheme"].lower().startswith("http"):
        return address, None
    name, _, password = map(unquote, url["user"].partition(":"))
    # A name alone is how GitHub takes a token.
    login = Login(name or None, password) if password else Login(None, name) if name else None
    return address[: url.start("user")] + address[url.start("host") :], login


def local_path(address: str) -> Path | None:
    """None for an address on another machine."""
    if address.startswith("file:///"):
        address = unquote(urlsplit(address).path)
    # pathlib would raise for a `~name` that is nobody's, and for a loop of links.
    whole = os.path.expanduser(address)  # noqa: PTH111
    return Path(os.path.realpath(whole)) if whole.startswith("/") and "\0" not in whole else None
