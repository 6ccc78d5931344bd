"""What is offered to a person or a model, and the trial on the page that comes before."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from wakeful.errors import Invalid
from wakeful.fetch.responses import Response
from wakeful.fetch.urls import origin_of
from wakeful.prose import clipped
from wakeful.shapes import Shape
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Missing, Reading, Unreadable
from wakeful.watcher.reading.spec import Rows, Spec

Kind = Literal["plans", "products", "product", "offers", "table", "feed", "section", "value", "whole"]
Extract = Mapping[str, str | Rows]

_VALUES_SHOWN = 48
_LINES_SHOWN = 36
_LONGEST_SHOWN = 300
_MOST_TRIALS = 8


class Proposal(Shape):
    spec: Spec
    values: dict[str, str] = {}
    """The first few dozen, as are `lines`."""
    lines: list[str] = []


class Candidate(Proposal):
    label: str
    """What it is, for a person: "3 plans with prices"."""
    name: str
    """For the watch: "Rival pricing"."""


class Repair(Proposal):
    told: list[str]
    """Plain sentences that say what was replaced by what."""


@dataclass(frozen=True)
class Idea:
    """A way to watch a page that has not been tried yet."""

    kind: Kind
    label: str
    select: str | None = None
    extract: Extract = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)
    url: str | None = None
    """If it is another address that would be watched."""
    about: str = ""
    """Its heading and names, which a person's words may mention."""
    weight: float = 0
    """How much better than others of its kind it looks, from -1 to 1."""


def candidates_from(
    ideas: Iterable[tuple[Idea, str]], response: Response, base: Spec, most: int
) -> list[Candidate]:
    """Of the ideas, each with its name, those that work on the page and read something new."""
    found: list[Candidate] = []
    for idea, name in islice(ideas, _MOST_TRIALS):
        candidate = _candidate(idea, name, response, base)
        if candidate and all(_gist(candidate) != _gist(other) for other in found):
            found.append(candidate)
        if len(found) == most:
            break
    return found


def _candidate(idea: Idea, name: str, response: Response, base: Spec) -> Candidate | None:
    try:
        if idea.url:
            return Candidate(spec=_for_address(base, idea.url), label=idea.label, name=name)
        spec = spec_for(idea, base)
    except Invalid:
        return None
    reading = tried(response, spec)
    if reading is None or (idea.extract and not reading.values):
        return None
    return Candidate(spec=spec, label=idea.label, name=name, **preview(reading))


def spec_for(idea: Idea, base: Spec) -> Spec:
    ignore = list(dict.fromkeys([*base.ignore, *idea.ignore]))
    return revised(base, select=idea.select, extract=dict(idea.extract), ignore=ignore)


def revised(spec: Spec, **changes: object) -> Spec:
    """A copy in which an empty change unsets its field. Raises `Invalid`."""
    kept = {name: getattr(spec, name) for name in spec.model_fields_set - changes.keys()}
    return Spec.parse(kept | {name: value for name, value in changes.items() if value})


def tried(response: Response, spec: Spec) -> Reading | None:
    try:
        return read(response, spec)
    except (Missing, Unreadable):
        return None


def preview(reading: Reading) -> dict[str, Any]:
    values = islice(reading.values.items(), _VALUES_SHOWN)
    lines = reading.lines or [entry.title or entry.link for entry in reading.entries] or reading.parts
    return {
        "values": {key: clipped(value, _LONGEST_SHOWN) for key, value in values},
        "lines": [clipped(line, _LONGEST_SHOWN) for line in lines[:_LINES_SHOWN]],
    }


def _for_address(base: Spec, url: str) -> Spec:
    # A person gave their headers and cookies for one site, and a page may link to a feed on any.
    private = {} if origin_of(url) == origin_of(base.url) else {"headers": None, "cookies": None}
    return revised(base, url=url, select=None, extract=None, ignore=None, **private)


def _gist(candidate: Candidate) -> object:
    return candidate.spec.url, list(candidate.values.values()), [] if candidate.values else candidate.lines
