"""Which items of one type there are, and when each was modified, in as few requests as will do.

No request filters by time. WordPress would compare it with local times, which jump when the clocks change.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from wakeful.sources.wordpress.items import Item, Known, seconds_of
from wakeful.sources.wordpress.rest import Answer, Declined, Rest

PER_PAGE = 100
MOST_ITEMS = 50_000
_AS_CHEAP_AS_THE_TOP = 3 * PER_PAGE
_WIDEST_OFFSET = int(timedelta(hours=14).total_seconds())
_MOST_STEPS_BACK = 50


@dataclass(frozen=True)
class Listing:
    modified: dict[int, int]
    """By id."""
    total: int
    """As WordPress counts, which is with the files of drafts, though it does not list those."""
    at: int
    is_whole: bool


class Collection:
    def __init__(self, rest: Rest, route: str) -> None:
        self._rest = rest
        self._route = route
        self._per_page = PER_PAGE

    async def latest(self, known: Mapping[int, Known], total: int, since: int) -> Listing:
        """The top of the list, if all that happened `since` must be in it. Otherwise the whole."""
        if total <= _AS_CHEAP_AS_THE_TOP:
            return await self.whole()
        top = await self._page(orderby="modified")
        # A scheduled post goes live with the time of its last edit.
        modified = _modified(top.data) | _modified((await self._page(orderby="date")).data)
        adds_up = top.total == total + len(modified.keys() - known.keys())
        if adds_up and _reaches_back(top.data, known) and await self._is_older(top.data[-1], since):
            return Listing(modified, _total(top), int(top.sent_at.timestamp()), is_whole=False)
        return await self.whole()

    async def whole(self) -> Listing:
        """By id, since pages in the order of a time that many items share would overlap and leave gaps."""
        first = await self._page(orderby="id")
        modified, total, page, steps_back = _modified(first.data), _total(first), 1, 0
        if total > MOST_ITEMS:
            raise Declined(f"There are {total:,} of them, and Wakeful follows {MOST_ITEMS:,} at most.", 200)
        while page * self._per_page < min(total, MOST_ITEMS):
            try:
                answer = await self._page(orderby="id", page=page + 1)
            except Declined as refusal:
                if refusal.status != 400:
                    raise
                # The list has shrunk, and no longer has this page.
                answer = await self._page(orderby="id")
                if answer.total is None:
                    break
            if answer.total is None and _modified(answer.data).keys() <= modified.keys():
                break
            modified |= _modified(answer.data)
            gone = 0 if answer.total is None else total - answer.total
            total = page * self._per_page + _total(answer) if answer.total is None else answer.total
            if gone > 0 and steps_back < _MOST_STEPS_BACK:
                # Items went meanwhile, so others have moved up into pages that were read.
                page, steps_back = max(page - ceil(gone / self._per_page), 0), steps_back + 1
            else:
                page += 1
        return Listing(modified, total, int(first.sent_at.timestamp()), is_whole=True)

    async def items(self, ids: Sequence[int], fields: str, total: int) -> AsyncIterator[list[Item]]:
        """Those of them that are still public."""
        at_a_time = self._per_page
        for start in range(0, len(ids), at_a_time):
            some = ids[start : start + at_a_time]
            answer = await self._page(include=",".join(map(str, some)), _fields=fields)
            if any(item["id"] not in some for item in answer.data):
                break
            yield answer.data
        else:
            return
        # A plug-in or a cache drops `include`, so they must be picked out of the whole list.
        wanted = set(ids[start:])
        for page in range(ceil(min(total, MOST_ITEMS) / at_a_time)):
            answer = await self._page(orderby="id", page=page + 1, _fields=fields)
            yield [item for item in answer.data if item["id"] in wanted]
            wanted -= {item["id"] for item in answer.data}
            if not wanted or answer.pages == page + 1:
                return

    async def is_deleted(self, item_id: int) -> bool:
        """Without a password, WordPress answers alike for a draft and for what is in the trash."""
        try:
            data = (await self._rest.get(f"{self._route}/{item_id}", _fields="status")).data
        except Declined as refusal:
            return refusal.status in (404, 410)
        return isinstance(data, dict) and data.get("status") == "trash"

    async def _is_older(self, item: Item, since: int) -> bool:
        """Whether every edit made `since` is listed before it. The list is in the order of local time."""
        local = seconds_of(item.get("modified"))
        if seconds_of(item.get("modified_gmt")) >= since:
            return False
        if local < since - _WIDEST_OFFSET:
            return True
        try:
            hours = float((await self._rest.get("", _fields="gmt_offset")).data["gmt_offset"])
        except (Declined, LookupError, TypeError, ValueError):
            return False
        return local < since + hours * 3600

    async def _page(self, **query: str | int) -> Answer:
        usual: dict[str, str | int] = {"per_page": self._per_page, "_fields": "id,modified,modified_gmt"}
        # WPML lists one language unless it is told otherwise.
        answer = await self._rest.get(self._route, **usual | query, order="desc", wpml_language="all")
        items = answer.data
        if not isinstance(items, list) or not all(
            isinstance(item, dict) and isinstance(item.get("id"), int) for item in items
        ):
            raise Declined(f"WordPress's answer for {self._route} is not a list of items.", 200)
        if answer.total and answer.pages and answer.pages > ceil(answer.total / self._per_page):
            # A host may allow shorter pages than WordPress does.
            self._per_page = max(len(items), ceil(answer.total / answer.pages))
        return answer


def _reaches_back(top: Sequence[Item], known: Mapping[int, Known]) -> bool:
    """Whether it ends on an item that has not changed. An import keeps its old times."""
    last = known.get(top[-1]["id"]) if top else None
    return last is not None and last.modified == seconds_of(top[-1].get("modified_gmt"))


def _modified(items: Sequence[Item]) -> dict[int, int]:
    return {item["id"]: seconds_of(item.get("modified_gmt")) for item in items}


def _total(answer: Answer) -> int:
    """A proxy may drop the header. A full page then promises one more item."""
    return len(answer.data) + (len(answer.data) == PER_PAGE) if answer.total is None else answer.total
