"""What an inspection is asked for. Several askers share one crawl."""

from pathlib import Path

from wakeful.checks.site import Site
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.shapes import Shape

Result = tuple[Difference, Snapshot]


class Wish(Shape):
    names: list[str]
    previous: Snapshot | None = None

    def snapshot_of(self, url: str) -> Snapshot:
        """One of another address says nothing about this one."""
        return self.previous if self.previous and self.previous.url == url else Snapshot(url=url)


class Order(Shape):
    site: Site
    wishes: list[Wish]
    shelf: Path | None = None
    """A folder in which the notes on each page are kept for the next crawl."""
    after_publish: bool = False
    """Only pages whose hash has changed are read again, and only their outside links are tried."""
