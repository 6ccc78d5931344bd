"""What one look at a page saw, and what differs between two."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wakeful.errors import WakefulError
from wakeful.fetch.text import shown_lines

Form = Literal["html", "json", "feed", "sitemap", "pdf", "text"]


class Missing(WakefulError):
    """The page is there, but a selector of the spec finds nothing in it."""


class Unreadable(WakefulError):
    """The body is empty, damaged, or of a kind that cannot be watched."""


class NeedsScripts(Unreadable):
    """The page is an empty shell until a browser runs its scripts."""


class Entry(NamedTuple):
    """One post of a feed, or one page of a sitemap."""

    key: str
    title: str
    link: str
    date: str | None
    """RFC 3339, in UTC."""
    text: str


@dataclass(frozen=True)
class Reading:
    form: Form
    text: str
    """The watched part after ignores. Read it through `lines`, since it may hold marks of structure."""
    title: str = ""
    values: dict[str, str] = field(default_factory=dict)
    """As the page wrote them, by key: `plans[Lite].price`."""
    entries: list[Entry] = field(default_factory=list)
    """Those that the feed or sitemap has now. They are not kept in a snapshot."""
    parts: list[str] = field(default_factory=list)
    """The addresses that an OPML list or a sitemap index names."""
    seen: dict[str, list[str]] = field(default_factory=dict)
    """By the address of each feed or sitemap, the keys of the entries that it is known to have had."""

    @property
    def lines(self) -> list[str]:
        """As a person reads them, in the page's order."""
        return shown_lines(self.text)


class Sides(NamedTuple):
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Change:
    values: dict[str, Sides]
    added: int
    removed: int
    diff: str
    """Lines that begin with `- `, `+ ` or, for context, two spaces. It is cut to a readable length."""
    entries: list[Entry] = field(default_factory=list)
    """The new ones."""

    @property
    def kind(self) -> Literal["content", "values"]:
        return "values" if self.values else "content"
