"""What a check is made of. Its module defines one `EXAMINER`, and the registry names the module."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import JsonValue

from wakeful.checks.findings import Finding
from wakeful.checks.pages import Page
from wakeful.checks.site import Site
from wakeful.checks.visits import Crawl

Note = TypeVar("Note")


@dataclass(frozen=True)
class Evidence(Generic[Note]):
    site: Site
    crawl: Crawl
    notes: Mapping[str, Note]
    """What the check's `read` made of each page, by URL."""
    memory: JsonValue
    """What the check kept last time. None on its first run."""


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    """Faults. Each stays open until it is fixed."""
    notices: list[Finding] = field(default_factory=list)
    """Changes. Each is told once, and is never open or fixed."""
    unverified: list[Finding] = field(default_factory=list)
    undecided: set[str] = field(default_factory=set)
    """Targets that were not seen to work, so an earlier finding about one is not fixed."""
    memory: JsonValue = None


@dataclass(frozen=True)
class Examiner(Generic[Note]):
    """Two pure functions. Either may run in a thread."""

    conclude: Callable[[Evidence[Note]], Verdict]
    read: Callable[[Page], Note] | None = None
    """Takes what the check needs from a page, which is then let go."""
    needs_targets: bool = False
    """Whether the crawl must also try files and outside links."""
