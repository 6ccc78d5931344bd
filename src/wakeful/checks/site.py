"""What to check, and how far to go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wakeful.checks.search.figures import Figures

MAX_PAGES = 2000


@dataclass(frozen=True)
class Site:
    url: str
    max_pages: int = MAX_PAGES
    external: bool = True
    """Whether links to other hosts are tried."""
    exclude: Sequence[str] = ()
    """Starts of paths that are never fetched. `*` stands for anything."""
    staging: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Sent to the origin of `url` only."""
    allow_private: frozenset[str] = frozenset()
    chromium: str | None = None
    search: Figures | None = field(default=None, repr=False)
