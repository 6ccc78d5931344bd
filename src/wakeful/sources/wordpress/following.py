"""What has become of the items of one type since the last look."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from wakeful.errors import Invalid
from wakeful.fetch.urls import resolve_if_valid
from wakeful.projects.secrets import digest
from wakeful.shapes import Shape
from wakeful.sources.wordpress import items
from wakeful.sources.wordpress.items import MEDIA, Item, Known
from wakeful.sources.wordpress.listing import Collection
from wakeful.triggers.events import Event, parse_event

_WHOLE_EVERY_SECONDS = 86_400
"""The top of the list can hide a change, as when one old post is imported and another deleted."""
_FRESH_SECONDS = 5
_MOST_ASKED_WHY = 50


class Followed(Shape):
    route: str
    known: dict[int, Known]
    total: int
    listed_at: int
    """By the site's clock, like the next."""
    whole_at: int


@dataclass
class News:
    """Gathers one type's events. The first look's are a baseline."""

    kind: str
    origin: str
    now: datetime
    events: list[Event] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    async def follow(self, collection: Collection, route: str, old: Followed | None) -> Followed:
        known = dict(old.known) if old else {}
        if old and old.listed_at - old.whole_at < _WHOLE_EVERY_SECONDS:
            listing = await collection.latest(known, old.total, old.listed_at)
        else:
            listing = await collection.whole()
        missing = known.keys() - listing.modified.keys() if listing.is_whole else set()
        moved = {key for key, at in listing.modified.items() if key not in known or known[key].modified != at}
        doubtful = missing | moved | {key for key, one in known.items() if one.digest}
        async for some in collection.items(sorted(doubtful), items.fields_to_ask(self.kind), listing.total):
            await asyncio.to_thread(self._take, some, known, listing.at)
            doubtful -= {item["id"] for item in some}
        for count, key in enumerate(sorted(doubtful & known.keys() - listing.modified.keys())):
            is_deleted = count < _MOST_ASKED_WHY and await collection.is_deleted(key)
            gone = known.pop(key)
            url = resolve_if_valid(self.origin, gone.url) if gone.url else None
            action = "deleted" if is_deleted else "unpublished"
            self._tell(key, items.event_of(self.kind, key, action, url or "", gone.locale))
        whole_at = old.whole_at if old and not listing.is_whole else listing.at
        return Followed(
            route=route, known=known, total=listing.total, listed_at=listing.at, whole_at=whole_at
        )

    def _take(self, some: list[Item], known: dict[int, Known], listed_at: int) -> None:
        for item in sorted(some, key=lambda item: item["id"]):
            key, url, locale = item["id"], items.url_of(item), items.locale_of(item)
            own = (
                {"mimeType": item.get("mime_type")} if self.kind == MEDIA else {"entry": items.entry_of(item)}
            )
            modified = items.seconds_of(item.get("modified_gmt"))
            said = digest(json.dumps(own.get("entry", item), sort_keys=True))[:8]
            before = known.get(key)
            is_fresh = abs(modified - listed_at) <= _FRESH_SECONDS
            path = url.removeprefix(self.origin) if url.startswith(f"{self.origin}/") else url
            known[key] = Known(modified, path, locale, said if is_fresh else "")
            if before is None or before.modified != modified or before.digest not in ("", said):
                action = "updated" if before else "created" if self.kind == MEDIA else "published"
                self._tell(key, items.event_of(self.kind, key, action, url, locale) | own)

    def _tell(self, key: int, event: dict[str, Any]) -> None:
        try:
            self.events.append(parse_event(event, self.now))
        except Invalid as fault:
            self.notes.append(f"The {self.kind} {key} was left out. {fault}")
