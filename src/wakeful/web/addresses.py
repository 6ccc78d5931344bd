"""Where the app and the hook receiver are reached."""

from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import urlsplit


def local_url(host: str, port: int) -> str:
    """The address at which this machine reaches a listener of its own."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


@dataclass(frozen=True)
class Addresses:
    local: str
    app: str
    hooks: str

    @property
    def is_secure(self) -> bool:
        return self.app.startswith("https://")

    @cached_property
    def _names(self) -> set[str | None]:
        return {"localhost", urlsplit(self.local).hostname, urlsplit(self.app).hostname}

    def allows_host(self, header: str) -> bool:
        """A stranger's page can point a name of its own at this server. It cannot do that with an address."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False

    def allows_origin(self, origin: str, host_header: str) -> bool:
        return origin in (f"http://{host_header}", "/".join(self.app.lower().split("/")[:3]))

    def hook(self, hook_id: str) -> str:
        return f"{self.hooks}/hooks/{hook_id}"

    def sign_in(self, code: str) -> str:
        return f"{self.app}/sign-in/{code}"
