"""The costly part of a check, as it runs in a worker process: read, compare, and pack."""

import pickle
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from wakeful.fetch.responses import Response, is_html
from wakeful.watcher.reading.comparison import compare, resemblance
from wakeful.watcher.reading.documents.entries import gathered, remembering
from wakeful.watcher.reading.packing import pack, unpack
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Change, Reading, Unreadable
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.reading.stand_ins import stand_in

KEYS_KEPT = 300
_SAME_PAGE_FROM = 0.5
_DIGITS = re.compile(r"\d[\d.,]*")
_DATA = {"feed": "a feed", "sitemap": "a sitemap", "json": "JSON", "pdf": "a PDF"}


@dataclass(frozen=True)
class Baselines:
    packed: Mapping[str, bytes]
    """Every reading that a watch of the page still compares with, by id."""
    latest: str | None
    """The id of the page's own."""


@dataclass(frozen=True)
class Examined:
    changes: Mapping[str, Change]
    """By the id of each baseline that differs."""
    packed: bytes | None
    """The page's next baseline, unless the latest will still do."""
    title: str
    value_keys: list[str]


@dataclass(frozen=True)
class Listing:
    """An OPML list or a sitemap index, whose parts are still to be fetched."""

    index: Reading


class AnotherPage(Exception):
    """What a redirect led to has little in common with the baseline."""


class StoodIn(Exception):
    """An error page or a sign-in form came with status 200. Its arguments are a result and a reason."""


def has_scripts(response: Response) -> bool:
    return is_html(response.headers) and b"<script" in response.body.lower()


def examine(response: Response, spec: Spec, baselines: Baselines, is_elsewhere: bool) -> Examined | Listing:
    reading = read(response, spec, rendered=response.is_rendered, has_baseline=baselines.latest is not None)
    if reading.parts:
        return Listing(reading)
    examined = _examined(reading, spec, baselines)
    if baselines.latest and baselines.latest in examined.changes:
        latest = unpack(baselines.packed[baselines.latest])
        if is_elsewhere and not (latest.seen and reading.seen) and not _is_the_same_page(latest, reading):
            raise AnotherPage
        if found := stand_in(latest, reading):
            raise StoodIn(*found)
    return examined


def _is_the_same_page(before: Reading, after: Reading) -> bool:
    """Two products of one shop share most of their words, and a lone price shares none with the next."""
    headings = {_DIGITS.sub("", f"{one.title} {one.lines[:1]}") for one in (before, after)}
    return len(headings) == 1 and (len(before.lines) == 1 or resemblance(before, after) >= _SAME_PAGE_FROM)


def read_part(response: Response, spec: Spec) -> bytes:
    """Pickled, since the server only carries it to `examine_parts`."""
    return pickle.dumps(read(response, spec))


def examine_parts(
    listing: Listing, parts: Mapping[str, bytes | None], spec: Spec, baselines: Baselines
) -> Examined:
    readings = {url: pickle.loads(part) if part else None for url, part in parts.items()}
    return _examined(gathered(listing.index, readings), spec, baselines)


def _examined(reading: Reading, spec: Spec, baselines: Baselines) -> Examined:
    before = {id: unpack(packed) for id, packed in baselines.packed.items()}
    changes = {id: change for id, old in before.items() if (change := compare(old, reading, spec))}
    latest = before[baselines.latest] if baselines.latest else None
    if latest and latest.form in _DATA and reading.form not in _DATA:
        # Most often an error page that was sent with status 200.
        raise Unreadable(f"The address no longer gives {_DATA[latest.form]}, but a page or plain text.")
    kept = remembering(latest, reading) if latest else reading
    is_new = latest is None or baselines.latest in changes or not kept.seen.keys() <= latest.seen.keys()
    return Examined(
        changes, pack(kept) if is_new else None, reading.title, list(islice(reading.values, KEYS_KEPT))
    )
