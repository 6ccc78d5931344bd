"""What makes an entry the same one as before.

No one field will do. Some feeds make new guids with each build, some give every entry the same link or guid,
and titles and dates get edited. So an entry has several marks, and one that it shares with a neighbour does
not count.
"""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

from wakeful.watcher.addresses import essence
from wakeful.watcher.reading.readings import Entry


class _Traits(NamedTuple):
    guid: str
    link: str
    title: str
    date: str


def page_key(url: str) -> str:
    return _digest(essence(url))


def identified(entries: list[Entry]) -> list[Entry]:
    """Turns each key from the feed's own guid, which may be empty, into ours. Repeats are dropped."""
    distinct = {_traits(entry): entry for entry in entries}
    guids = Counter(traits.guid for traits in distinct)
    links = Counter(traits.link for traits in distinct)
    marks = [
        _marks(traits, own_guid=guids[traits.guid] == 1, own_link=links[traits.link] == 1)
        for traits in distinct
    ]
    uses = Counter(mark for some in marks for mark in some)
    return [
        entry._replace(key=".".join([mark for mark in some if uses[mark] == 1] or [_digest(*traits)]))
        for (traits, entry), some in zip(distinct.items(), marks, strict=True)
    ]


def _traits(entry: Entry) -> _Traits:
    guid = entry.key or entry.link
    return _Traits(
        guid=essence(guid) if guid.startswith(("http://", "https://")) else guid,
        link=essence(entry.link),
        title=entry.title or entry.text,
        date=entry.date or "",
    )


def _marks(traits: _Traits, *, own_guid: bool, own_link: bool) -> list[str]:
    guid, link, title, date = traits
    # Without the host, so that it outlasts a site's move to another domain.
    path = re.sub(r"^[^/?#]*", "", link)
    marks = [_digest("whole", path, title, date)]
    if guid and own_guid:
        marks.append(_digest("guid", guid))
    if link and own_link:
        marks.append(_digest("titled", link, title))
        if date:
            marks.append(_digest("dated", link, date))
    elif not (guid and own_guid):
        marks.append(_digest("titled", link, title))
    return marks


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=7).hexdigest()
