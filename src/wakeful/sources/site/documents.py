"""Asks for a document again. A difference is believed only if it is still there on asking once more."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from wakeful.fetch.client import Fetcher, FetchError, Response
from wakeful.fetch.validators import Validator, validator_of
from wakeful.projects.secrets import digest
from wakeful.shapes import Shape
from wakeful.sources.site.marks import RESTLESS, Difference, Marks, Reading, difference, pack, steady, unpack

TICK_SECONDS = 1.1
"""After this long, whatever shows the time to the second shows another."""
_MOST_LOOSE = 1000
_AT_ONCE = 4
_SECONDS_FOR_ALL = 90


class Document(Shape):
    """What is kept of it between looks."""

    marks: str = ""
    loose: list[str] = []
    """The keys that come and go between requests, the latest first."""
    has_wavered: bool = False
    locales: list[str] = []
    links: dict[str, str] = {}
    validator: Validator | None = None


@dataclass(frozen=True)
class Form:
    read: Callable[[Response, datetime], Reading | None]
    first_reads: int = 1
    later_reads: int = 2


@dataclass(frozen=True)
class Revisit:
    document: Document | None
    """As it was before, if it could not be read."""
    difference: Difference = field(default_factory=Difference)
    was_read: bool = True


class Visitor:
    """The requests of one look."""

    def __init__(self, fetcher: Fetcher, now: datetime) -> None:
        self._fetcher = fetcher
        self._now = now
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._deadline = asyncio.get_running_loop().time() + _SECONDS_FOR_ALL

    async def get(self, url: str, validator: Validator | None = None) -> Response:
        async def conditions(_: str) -> Mapping[str, str]:
            return validator.conditions if validator else {}

        return await self._fetcher.get(url, prepare=conditions)

    async def try_to_get(self, url: str, validator: Validator | None = None) -> Response | None:
        async with self._slots:
            try:
                is_late = asyncio.get_running_loop().time() > self._deadline
                return None if is_late else await self.get(url, validator)
            except FetchError:
                return None

    async def revisit(self, url: str, form: Form, old: Document | None) -> Revisit:
        return await self.confirm(url, form, old, await self.try_to_get(url, old.validator if old else None))

    async def confirm(self, url: str, form: Form, old: Document | None, answer: Response | None) -> Revisit:
        """What `answer` and as many more as it takes agree on."""
        unread = Revisit(old, was_read=False)
        if answer is None:
            return unread
        if old and _is_unchanged(answer, old.validator):
            return Revisit(old)
        known, loose = (unpack(old.marks), old.loose) if old else ({}, [])
        readings: list[Reading] = []
        while True:
            reading = await self._read(form, answer)
            # A document that has suddenly nothing at all is a fault of the server's.
            if reading is None or (known and not reading.marks and not reading.links):
                return unread
            readings.append(reading)
            validator = _validator(answer)
            found = await asyncio.to_thread(difference, known, loose, [one.marks for one in readings])
            most = _reads_needed(form, readings, found, is_first=old is None)
            if not found or len(readings) >= most:
                break
            if len(readings) == most - 1 and not (found.added or found.removed):
                await asyncio.sleep(TICK_SECONDS)
            answer = await self.try_to_get(url, validator)
            if answer is None:
                return unread
            if answer.status == 304:
                break
        document = await asyncio.to_thread(_kept, old, known, readings, validator, bool(found))
        return Revisit(document, found if old else Difference())

    async def _read(self, form: Form, answer: Response) -> Reading | None:
        if not answer.ok or answer.is_challenge:
            return None
        return await asyncio.to_thread(form.read, answer, answer.sent_at or self._now)


def _reads_needed(form: Form, readings: Sequence[Reading], found: Difference, is_first: bool) -> int:
    """More of a document that varies, where a rotating part can stay, or stay away, by chance."""
    if all(reading == readings[0] for reading in readings):
        return form.first_reads if is_first else form.later_reads
    return form.later_reads if found.added or found.altered else 2 * form.later_reads


def _is_unchanged(answer: Response, validator: Validator | None) -> bool:
    return answer.status == 304 or (answer.ok and _validator(answer) == validator)


def _validator(answer: Response) -> Validator:
    validator = validator_of(answer)
    # An ETag is often made of the file's time, and is then no better than that time.
    etag = validator.etag if validator.modified or "Last-Modified" not in answer.headers else None
    locales = sorted(link["hreflang"] for link in answer.links if "hreflang" in link)
    return validator._replace(etag=etag, digest=digest(" ".join([validator.digest, *locales])))


def _kept(
    old: Document | None, known: Marks, readings: Sequence[Reading], validator: Validator, has_changed: bool
) -> Document:
    marks = steady([reading.marks for reading in readings], known)
    wavers = any(key not in marks or marks[key] == RESTLESS != value for key, value in known.items())
    if old and wavers and not has_changed and not old.has_wavered:
        # In the middle of a deploy some servers have the new site. That must not be learned as noise.
        return old.model_copy(update={"has_wavered": True, "validator": None})
    was_loose = dict.fromkeys(old.loose if old else [])
    loose = {key: None for one in readings for key in one.marks if key not in marks or key in was_loose}
    in_all = frozenset.intersection(*(reading.locales for reading in readings))
    in_any = frozenset.union(*(reading.locales for reading in readings))
    return Document(
        marks=pack({key: value for key, value in marks.items() if key not in loose}),
        loose=list(loose | was_loose)[:_MOST_LOOSE],
        has_wavered=old is not None and old.has_wavered and not (has_changed or wavers),
        locales=sorted(in_all | in_any.intersection(old.locales if old else [])),
        links=dict(readings[-1].links),
        validator=validator,
    )
