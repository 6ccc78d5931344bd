"""What a check found."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Literal, Self

from pydantic import Field

from wakeful.shapes import Shape

Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")
OUTAGE = "outage"
"""The rule of the one finding that stands for a site that is down."""


class Finding(Shape):
    """One cause, with every page that it shows on. All text is plain, and may quote the site."""

    id: str
    check: str
    rule: str
    severity: Severity
    message: str
    fix: str = ""
    evidence: str = ""
    pages: list[str] = []
    target: str | None = None
    details: dict[str, str] = {}
    """By page, where the pages differ in what they show."""
    more_pages: int = Field(default=0, exclude_if=lambda count: not count)
    """How many a short form leaves out of `pages`."""

    def shortened(self, limit: int) -> Self:
        pages = self.pages[:limit]
        details = {page: self.details[page] for page in pages if page in self.details}
        more_pages = self.more_pages + len(self.pages) - len(pages)
        return self.model_copy(update={"pages": pages, "details": details, "more_pages": more_pages})


class Excerpt(Shape):
    """Text for a model to work on."""

    about: str
    """Our own words for what it is, such as "The changed text of a page"."""
    url: str = ""
    text: str
    is_news: bool = False
    """Whether it is worth a model's time even when no finding is new."""
    mends: tuple[str, str] | None = None
    """The rule and the page of a finding, if it is of no use once that is dismissed."""


def finding_id(check: str, *cause: str) -> str:
    """The same cause has the same id in every run, whichever pages it is on."""
    return sha256("\n".join((check, *cause)).encode()).hexdigest()[:16]


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and among equals the most widespread."""
    return sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), -len(f.pages), f.message, f.id))
