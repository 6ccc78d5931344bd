"""What a provider's adapter is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from wakeful.sources.providers.payloads import Payload
from wakeful.triggers.wording import quoted

Headers = Mapping[str, str]
"""By lower-case name."""
Draft = dict[str, Any]
"""An event's JSON, still to be validated."""
Entries = Literal["as given", "whole", "whole in every locale"]


@dataclass(frozen=True)
class Post:
    path: str
    """As the sender saw it, before any proxy."""
    headers: Headers
    body: bytes
    received_at: datetime


@dataclass(frozen=True)
class Signature:
    header: str
    fits: Callable[[str, Post, str], bool]
    """Takes the header's value, the post and the secret."""


@dataclass(frozen=True)
class Told:
    events: Sequence[Draft]
    note: str | None = None
    """For the log."""
    channel: str = ""
    """A provider that tells of one change in two ways counts as two sources, so that it is one event."""


@dataclass(frozen=True)
class Provider:
    title: str
    tell: Callable[[Headers, Payload], Told]
    name_delivery: Callable[[Headers, Payload], str] = lambda headers, payload: ""
    signature: Signature | None = None
    token_header: str | None = None
    """Where it sends the secret itself, if not as a bearer."""
    secret_prefix: str = ""
    may_repeat_itself: bool = False
    """Whether the same body can be news twice. If not, a body names a delivery that has no id."""
    entries: Entries = "as given"
    is_git_host: bool = False
    is_public: bool = False
    """Whether its secret is in a web page, for browsers to post to."""
    per_minute: int = 6000


class Ignored(Exception):
    """A good delivery that maps to nothing. The message says why."""


def unknown_type(name: str) -> Ignored:
    return Ignored(f"Wakeful makes no event of {quoted(name)}." if name else "It names no type of event.")


def draft(kind: str, **fields: object) -> Draft:
    """A field that the sender left empty is left out."""
    return {"on": kind, **{name: value for name, value in fields.items() if value not in ("", None)}}


def one(kind: str, **fields: object) -> Told:
    return Told([draft(kind, **fields)])
