"""The `image-seo` check: alt text, the names of linked images, and dimensions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Excerpt, Severity
from wakeful.checks.search.telling import shortlist
from wakeful.checks.seo.editions import without_locale
from wakeful.checks.seo.images import Flaw, flaws_of
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped
from wakeful.shapes import Shape

_NAMED = 5
_EXCERPTS = 5
_SIZE = "dimensions-missing"

Flaws = tuple[Flaw, ...] | None
Sightings = dict[str, Flaw]
"""Of one image's flaw, by page."""


def _rule(severity: Severity, lack: str, fix: str) -> Rule:
    return Rule(
        severity, f"An image on {{page}} {lack}.", f"An image on each of {{count}} pages {lack}.", fix
    )


_DESCRIBE = 'Say in alt what the image shows, or write alt="" if it is only decoration.'
_RULES = {
    "alt-missing": _rule("error", "has no alt text", _DESCRIBE),
    "link-unnamed": _rule("error", "is a link with no name", "Say in the image's alt where the link leads."),
    "alt-file-name": _rule("warning", "has a file name as its alt text", _DESCRIBE),
    "alt-filler": _rule("warning", "has alt text that says nothing", _DESCRIBE),
    "alt-in-title": _rule("advice", "has a title but no alt text", _DESCRIBE),
    _SIZE: _rule(
        "advice",
        "has no dimensions",
        "Set width and height, unless a stylesheet does, so that the page does not shift as it loads.",
    ),
}


class Memory(Shape):
    named: dict[str, list[str]] = {}
    """By rule, the images that have a finding of their own."""
    grouped: list[str] = []
    """The rules that have a finding for the other images."""
    first: list[str] = []
    """The images that a model was to get first."""


def conclude(evidence: Evidence[Flaws]) -> Verdict:
    causes, before = Causes("image-seo", _RULES), Memory.model_validate(evidence.memory or {})
    named: dict[str, list[str]] = {}
    grouped: list[str] = []
    first: dict[str, Sightings] = {}
    for rule, images in _sightings(evidence).items():
        ranked = sorted(images, key=lambda image: (-len(images[image]), image))
        named[rule] = _named(rule, ranked, images, before)
        if len(named[rule]) < len(ranked):
            grouped.append(rule)
        for image in ranked:
            cause = image if image in named[rule] else ""
            for url, flaw in images[image].items():
                target = flaw.image if cause or len(images) == 1 else None
                causes.add(rule, url, _shown(flaw, evidence), cause=cause, target=target)
        if rule != _SIZE:
            first |= {image: images[image] for image in ranked[:_EXCERPTS] if image}
    excerpts = list(islice(_excerpts(first, before, evidence), _EXCERPTS))
    memory = Memory(named=named, grouped=grouped, first=list(first))
    return Verdict(causes.findings(), excerpts=excerpts, memory=memory.to_json())


def _named(rule: str, ranked: list[str], images: dict[str, Sightings], before: Memory) -> list[str]:
    """Many images that are on one page each have one cause: the template that shows them."""
    earlier = before.named.get(rule, ())
    # An image that left the others' finding for one of its own would seem to be new.
    has_room = rule != _SIZE and rule not in before.grouped
    apart = [
        image
        for image in filter(None, ranked)
        if image in earlier or (has_room and (len(ranked) <= _NAMED or len(images[image]) > 1))
    ]
    return shortlist(apart, earlier, _NAMED)


def _sightings(evidence: Evidence[Flaws]) -> dict[str, dict[str, Sightings]]:
    found: dict[str, dict[str, Sightings]] = {rule: defaultdict(dict) for rule in _RULES}
    for url, flaws in evidence.notes.items():
        if flaws and not (evidence.index.profiles[url].forwards or evidence.index.twin_of(url)):
            for flaw in flaws:
                found[flaw.rule][_identity(flaw)].setdefault(url, flaw)
    return found


def _identity(flaw: Flaw) -> str:
    """A logo is one image, though each language's folder has a copy and each build a new `?v=`."""
    file, _, query = flaw.image.partition("?")
    is_version = query.partition("=")[0] in ("v", "ver", "version")
    return flaw.image and without_locale(file if is_version else flaw.image)


def _shown(flaw: Flaw, evidence: Evidence[Flaws]) -> str:
    address = path_of(flaw.image) if evidence.crawl.owns(flaw.image) else flaw.image
    return f"{clipped(address, 180) or 'an inline image'} {flaw.detail.strip()}".rstrip()


def _excerpts(images: dict[str, Sightings], before: Memory, evidence: Evidence[Flaws]) -> Iterator[Excerpt]:
    for image, sightings in images.items():
        url, flaw = next(iter(sightings.items()))
        if image in before.first and evidence.changed.isdisjoint(sightings):
            continue
        blocks = [block.text for block in evidence.blocks_of(url)]
        place = next((n for n, text in enumerate(blocks) if flaw.cue and flaw.cue[:30] in text), None)
        near = blocks[max(place - 1, 0) : place + 2] if place is not None else [flaw.cue, *blocks[:2]]
        lines = (
            f"Image: {clipped(flaw.image, 400)} {flaw.detail}".rstrip(),
            f"Page title: {evidence.index.profiles[url].title}",
            f"Text around it: {' '.join(clipped(text, 250) for text in near if text)}",
        )
        yield Excerpt(about="An image that needs alt text", url=url, text="\n".join(lines))


EXAMINER = Examiner(conclude, flaws_of)
