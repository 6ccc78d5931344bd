"""Which entries of a feed or sitemap are new, and what must be remembered to tell.

An entry's key is one or more digests with dots between them (see `identity`). The entry is known if any one
was seen before. In `Reading.seen`, the key of an entry that is no longer listed has `-` in front.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from wakeful.prose import clipped, counted
from wakeful.watcher.reading.readings import Change, Entry, Reading, Unreadable

MAX_GATHERED = 250_000
MAX_TITLE = 300
_ROLLED_OFF = "-"
_MAX_ROLLED_OFF = {"feed": 2_000, "sitemap": 50_000}
_MAX_SHOWN = 50


def entry_line(entry: Entry) -> str:
    """Its title and link, for a person."""
    return f"{entry.title or clipped(entry.text, 100)} {entry.link}".strip()


def gathered(index: Reading, parts: Mapping[str, Reading | None]) -> Reading:
    """An OPML list or sitemap index with the entries of its parts. None is a part that was not read."""
    read = {
        address: part
        for address in index.parts
        if (part := parts.get(address)) and part.form in _MAX_ROLLED_OFF and not part.parts
    }
    entries = [entry for part in read.values() for entry in part.entries]
    if len(entries) > MAX_GATHERED:
        raise Unreadable(f"Its parts have over {MAX_GATHERED:,} entries together. Watch them one by one.")
    # Under the listed address, whichever one answered.
    seen = {address: [entry.key for entry in part.entries] for address, part in read.items()}
    text = "\n".join(part.text for part in read.values() if part.text)
    return replace(index, text=text or index.text, entries=entries, seen=index.seen | seen)


def compare_entries(before: Reading, after: Reading) -> Change | None:
    """None unless an entry is new."""
    new_keys: set[str] = set()
    removed = 0
    for earlier, now in _comparable(before, after):
        known, listed = _digests(earlier), _digests(now)
        new_keys.update(key for key in now if not key.startswith(_ROLLED_OFF) and not _is_among(key, known))
        removed += sum(not key.startswith(_ROLLED_OFF) and not _is_among(key, listed) for key in earlier)
    new = list({entry.key: entry for entry in after.entries if entry.key in new_keys}.values())
    if not new:
        return None
    diff = [f"+ {clipped(entry_line(entry), 600)}" for entry in new[:_MAX_SHOWN]]
    if len(new) > _MAX_SHOWN:
        diff.append(f"  … and {counted(len(new) - _MAX_SHOWN, 'more entry', 'more entries')}")
    return Change({}, added=len(new), removed=removed, diff="\n".join(diff), entries=new)


def remembering(before: Reading, after: Reading) -> Reading:
    """What to store: `after`, with what `before` knew."""
    if after.form not in _MAX_ROLLED_OFF:
        return after
    limit = _MAX_ROLLED_OFF[after.form]
    seen = _unread(before, after) | after.seen
    if _has_one_memory(after):
        own = next(iter(after.seen))
        seen[own] = seen[own] + _rolled_off(_all(before.seen), _all(seen))[:limit]
    else:
        for address, keys in after.seen.items():
            seen[address] = keys + _rolled_off(before.seen.get(address, []), keys)[:limit]
    return replace(after, seen=seen)


def _has_one_memory(reading: Reading) -> bool:
    """Pages move between the sitemaps of an index, but each feed of a list numbers its own entries."""
    return reading.form == "sitemap" or not reading.parts


def _comparable(before: Reading, after: Reading) -> list[tuple[list[str], list[str]]]:
    """Pairs of earlier and present keys. A part that is in none is taking its baseline."""
    if not _has_one_memory(after):
        return [(before.seen[part], keys) for part, keys in after.seen.items() if part in before.seen]
    never_read = set(before.parts) - before.seen.keys()
    first_seen = [key for part in never_read for key in after.seen.get(part, [])]
    return [(_all(before.seen) + first_seen, _all(_unread(before, after) | after.seen))]


def _unread(before: Reading, after: Reading) -> dict[str, list[str]]:
    """What is known of the parts that were not read this time."""
    unread = [part for part in after.parts if part not in after.seen]
    # A sitemap that has just joined its index had no pages before, so all will be new once it answers.
    joined = set(unread) - set(before.parts) if after.form == "sitemap" else set()
    return {part: before.seen.get(part, []) for part in unread if part in before.seen or part in joined}


def _rolled_off(earlier: list[str], now: list[str]) -> list[str]:
    """The latest to go first."""
    listed = _digests(now)
    gone = [key for key in earlier if not _is_among(key, listed)]
    gone.sort(key=lambda key: key.startswith(_ROLLED_OFF))
    return [_ROLLED_OFF + key.removeprefix(_ROLLED_OFF) for key in gone]


def _all(seen: Mapping[str, list[str]]) -> list[str]:
    return [key for keys in seen.values() for key in keys]


def _digests(keys: Iterable[str]) -> set[str]:
    return {digest for key in keys for digest in key.removeprefix(_ROLLED_OFF).split(".")}


def _is_among(key: str, digests: set[str]) -> bool:
    return not digests.isdisjoint(key.removeprefix(_ROLLED_OFF).split("."))
