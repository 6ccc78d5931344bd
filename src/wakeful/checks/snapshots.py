"""What one inspection hands to the next, and how the two differ."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field, JsonValue
from pydantic_core import from_json, to_json

from wakeful.checks.findings import Excerpt, Finding
from wakeful.shapes import Shape


class Snapshot(Shape):
    """A finding's pages are stored as positions in `pages`, since one footer link can be on all of them."""

    url: str
    pages: list[str] = Field(default_factory=list)
    """What the next crawl visits again, even if nothing links there any more."""
    digests: list[str] = Field(default_factory=list)
    """The hash of each of those pages."""
    open: list[tuple[Finding, list[int]]] = Field(default_factory=list)
    endless: list[str] = Field(default_factory=list)
    """Kinds of address that went on without end, so that the next crawl does not go further down them."""
    memory: dict[str, str] = Field(default_factory=dict)
    """Each check's own, by its name. It is JSON as text, a fraction of the size of its objects."""

    def remembered(self, check: str) -> JsonValue:
        value: JsonValue = from_json(self.memory.get(check, "null"))
        return value

    def holding(self, findings: Iterable[Finding]) -> Self:
        """A copy with these as the open findings."""
        positions = {url: position for position, url in enumerate(self.pages)}
        packed = [
            (
                finding.model_copy(update={"pages": [], "details": {}}),
                [positions.setdefault(url, len(positions)) for url in finding.pages],
            )
            for finding in findings
        ]
        return self.model_copy(update={"open": packed, "pages": list(positions)})

    def findings(self) -> list[Finding]:
        return [
            finding.model_copy(update={"pages": [self.pages[position] for position in positions]})
            for finding, positions in self.open
        ]


def as_memory(value: JsonValue) -> str:
    return to_json(value).decode()


class Difference(Shape):
    new: list[Finding] = Field(default_factory=list)
    fixed: list[Finding] = Field(default_factory=list)
    still_open: list[Finding] = Field(default_factory=list)
    unverified: list[Finding] = Field(default_factory=list)
    excerpts: list[Excerpt] = Field(default_factory=list)
    pages: int = 0
    pages_changed: int | None = None
    """Since the last run, if there was one."""
    capped: bool = False
    blocked: str | None = None
    """How to let Wakeful in, if the site kept it out."""

    @property
    def changed(self) -> bool:
        """Whether there is something to tell. A blocked crawl is never quiet."""
        return bool(self.new or self.fixed or self.blocked)
