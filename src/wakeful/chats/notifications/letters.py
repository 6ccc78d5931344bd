"""What waits for one recipient, as one message that stands by itself and fits the service."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from wakeful.chats.markdown import to_html
from wakeful.chats.notifications.plain import defused, to_plain, without_mentions
from wakeful.prose import clipped, counted, escaped, listed

Kind = Literal["reports", "decisions", "failures"]

CHARACTERS = 30_000
LEAST_SHARE = 150
MOST_SHOWN = CHARACTERS // LEAST_SHARE
_TITLES_NAMED = 10


@dataclass(frozen=True)
class Note:
    seq: int
    agent_name: str
    title: str
    text: str
    link: str | None


@dataclass(frozen=True)
class Bundle:
    project_name: str
    notes: Sequence[Note]
    """Those that may be shown, the most pressing first."""
    counts: Mapping[tuple[str, str], int]
    """Of all that waits, by agent and title."""
    is_digest: bool = False


def fitted_letter(bundle: Bundle, app_url: str, *, as_html: bool, limit: int) -> tuple[str, str]:
    """The subject and the body."""
    subject = _subject(bundle)
    room = limit = min(limit, CHARACTERS) if limit > 0 else CHARACTERS
    while True:
        # Each block is rendered alone, so that one report's open fence cannot swallow the next.
        blocks = _blocks(bundle, room)
        body = _html(blocks, app_url) if as_html else _plain(blocks, app_url)
        if len(subject) + len(body) < limit or room <= LEAST_SHARE:
            return subject, body
        room = max(room * 3 // 4, LEAST_SHARE)


def _subject(bundle: Bundle) -> str:
    total = sum(bundle.counts.values())
    if bundle.is_digest:
        about = f"Daily digest, {counted(total, 'update')}"
    else:
        about = bundle.notes[0].title if total == 1 else counted(total, "update")
    words = f"{clipped(bundle.project_name, 50)}: {about}".split()
    return defused(clipped(" ".join(words), 150))


def _blocks(bundle: Bundle, room: int) -> Iterator[str]:
    if sum(bundle.counts.values()) == 1 and not bundle.is_digest:
        [note] = bundle.notes
        yield from _shortened(note.text, room)
        yield f"From {escaped(note.agent_name)}. {_link(note)}"
        return
    shown = sorted(bundle.notes[: max(room // LEAST_SHARE, 1)], key=lambda note: note.seq)
    share = _fair_share([len(note.text) for note in shown], room)
    for agent in sorted({agent for agent, _ in bundle.counts}):
        yield f"## {escaped(agent)}"
        rest = Counter({title: count for (name, title), count in bundle.counts.items() if name == agent})
        for note in (note for note in shown if note.agent_name == agent):
            rest[note.title] -= 1
            yield f"**{escaped(note.title)}** {_link(note)}"
            yield from _shortened(note.text, share)
        if rest := +rest:
            named = [f"{escaped(title)} ({count:,})" for title, count in rest.most_common(_TITLES_NAMED)]
            others = ["others"] if len(rest) > _TITLES_NAMED else []
            yield f"{rest.total():,} more did not fit here: {listed(named + others)}."


def _fair_share(lengths: Sequence[int], room: int) -> int:
    """The length that texts are cut to. What the short ones leave goes to the long ones."""
    for place, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - place)):
            return share
        room -= length
    return max(lengths)


def _shortened(markdown: str, length: int) -> list[str]:
    if len(markdown) <= length:
        return [markdown]
    # A cut inside a line could leave half a link.
    lines = markdown[:length].rpartition("\n")[0].rstrip("\\")
    if len(lines) > length // 2:
        return [lines, "…"]
    return [escaped(clipped(to_plain(markdown[: length * 4], ""), length))]


def _link(note: Note) -> str:
    return f"[Open in Wakeful]({note.link})" if note.link else ""


def _html(blocks: Iterator[str], app_url: str) -> str:
    html = "".join(to_html(block, app_url) for block in blocks)
    return re.sub(r">[^<]+", lambda text: without_mentions(text[0]), html)


def _plain(blocks: Iterator[str], app_url: str) -> str:
    return defused("\n\n".join(to_plain(block, app_url) for block in blocks))
