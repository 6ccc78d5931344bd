"""What a check is made of. Its module defines one `EXAMINER`, and the registry names the module."""

from collections.abc import Awaitable, Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import JsonValue

from wakeful.checks.blocks import Block
from wakeful.checks.findings import Excerpt, Finding
from wakeful.checks.indexing import Index
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.site import Site
from wakeful.checks.visits import Crawl

Note = TypeVar("Note")


@dataclass(frozen=True)
class Evidence(Generic[Note]):
    site: Site
    crawl: Crawl
    notes: Mapping[str, Note]
    """What the check's `read` made of each page, by URL."""
    index: Index
    blocks_of: Callable[[str], list[Block]]
    """A page's own text, from disk."""
    memory: JsonValue = None
    """What the check kept last time. None on its first run."""
    changed: Set[str] = frozenset()
    """The pages that are new or differ in any way since the routine's last run."""
    beside: Sequence[str] = ()
    """The checks of the same run, to which a cause may be left."""
    probed: Any = None
    """What the check's `probe` gave."""


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    """Faults. Each stays open until it is fixed."""
    notices: list[Finding] = field(default_factory=list)
    """Changes. Each is told once, and is never open or fixed."""
    unverified: list[Finding] = field(default_factory=list)
    undecided: set[str] = field(default_factory=set)
    """Targets that were not seen to work, and rules that could not be applied. Their findings stay open."""
    of_addresses: Set[str] = frozenset()
    """Rules about what leads to an address. Their findings can be fixed while it still gives no page."""
    excerpts: list[Excerpt] = field(default_factory=list)
    """What a model needs for its part. Only a routine with instructions gets them."""
    memory: JsonValue = None


@dataclass(frozen=True)
class Examiner(Generic[Note]):
    """`read` and `conclude` are pure. `read` may run in a thread."""

    conclude: Callable[[Evidence[Note]], Verdict]
    read: Callable[[Page], Note] | None = None
    """Takes what the check needs from a page, which is then let go. The note may be pickled."""
    probe: Callable[[Prober, Evidence[Note]], Awaitable[object]] | None = None
    """Makes a few requests of its own after the crawl."""
    needs_index: bool = True
    """Whether it uses `index`, `blocks_of` or the sitemaps."""
    needs_targets: bool = False
    """Whether the crawl must also try files and outside links."""
