"""What the agent is reminded of in a chat: a summary of the old, the latest talk, and the latest reports."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from wakeful.chats.briefs import Line, PastCall
from wakeful.chats.prompts import prompt
from wakeful.chats.turns import Turn, is_a_run
from wakeful.models.fences import fenced
from wakeful.prose import clipped
from wakeful.store.tables import messages, needs
from wakeful.store.transactions import Reader, Row

TALK_MESSAGES = 80
TALK_CHARACTERS = 60_000
REPORTS = 15
REPORT_CHARACTERS = 6000
REPORTS_CHARACTERS = 24_000

_TALK = ("person", "reply", "tool")
_NEWS = ("report", "decision", "change", "failure", "notice")
_MESSAGES = sa.select(
    *messages.c["seq", "id", "kind", "title", "text", "card", "turn_id", "created_at"],
    needs.c.turn_id.label("asked_by"),
    needs.c.title.label("question"),
    needs.c.detail,
).select_from(messages.outerjoin(needs, needs.c.id == messages.c.need_id))


def _latest(kinds: Sequence[str], count: int) -> sa.Executable:
    """Each kind is read from its own range of the index, so no other kind is walked through."""
    of_kind = sa.select(messages.c.seq).where(
        messages.c.agent_id == sa.bindparam("agent_id"), messages.c.seq > sa.bindparam("after")
    )
    newest = (
        of_kind.where(messages.c.kind == kind).order_by(messages.c.seq.desc()).limit(count) for kind in kinds
    )
    seqs = sa.union_all(*(query.subquery().select() for query in newest))
    return _MESSAGES.where(messages.c.seq.in_(seqs)).order_by(messages.c.seq.desc()).limit(count)


_LATEST_TALK = _latest(_TALK, TALK_MESSAGES)
_LATEST_NEWS = _latest(_NEWS, REPORTS)


def latest_talk(db: Reader, agent: Row) -> Sequence[Row]:
    """What the summary does not cover, newest first."""
    return db.all(_LATEST_TALK, agent_id=agent.id, after=agent.summary_through)


def size_of(message: Row) -> int:
    return len(message.text) + (len(str(message.card)) if message.card else 0)


class Context(NamedTuple):
    past: list[Line | PastCall]
    present: list[Line | PastCall]
    """The messages that the turn answers, and what it did about them before a crash."""
    has_reports: bool


def context_for(db: Reader, agent: Row, turn: Turn, later_turns: Collection[str]) -> Context:
    talk = [row for row in latest_talk(db, agent) if row.turn_id not in later_turns]
    # What has no title is about the chat itself, such as a reply that failed.
    news = [
        row for row in db.all(_LATEST_NEWS, agent_id=agent.id, after=0) if row.title or row.kind == "decision"
    ]
    # Each has its own share, so that a burst of reports cannot push the person's words out.
    earlier = [
        *_within(TALK_CHARACTERS, (row for row in talk if row.turn_id != turn.id), TALK_CHARACTERS),
        *_within(REPORTS_CHARACTERS, news, REPORT_CHARACTERS),
    ]
    past = [_line(row, turn.fence) for row in sorted(earlier, key=lambda row: row.seq)]
    summary = (
        [Line("user", f"A summary of this chat's earlier part:\n{agent.summary}")] if agent.summary else []
    )
    present = [_line(row, turn.fence) for row in reversed(talk) if row.turn_id == turn.id]
    if not (present and isinstance(present[-1], Line) and present[-1].speaker == "user"):
        present.append(Line("user", "Answer my last message, without repeating what is done."))
    return Context([*summary, *past], present, any(row.title for row in news))


def _within(room: int, newest_first: Iterable[Row], most_of_one: int) -> Iterator[Row]:
    for row in newest_first:
        room -= min(size_of(row), most_of_one)
        if room < 0:
            return
        yield row


def _line(message: Row, fence: str) -> Line | PastCall:
    if card := message.card:
        answer = card["answer"] or "It was interrupted, and may or may not have happened."
        told = fenced(answer, fence) if card["isOutside"] else answer
        return PastCall(message.id, card["tool"], card["arguments"], told)
    if message.kind == "reply":
        return Line("agent", message.text)
    if message.kind == "person" and "diff" in (message.detail or {}):
        change = "\n".join(
            filter(None, [message.question, message.detail["diff"], message.detail["trouble"]])
        )
        return Line("user", f"{fenced(change, fence)}\n{prompt('revise')}\n{message.text}")
    if message.kind == "person" and message.question:
        # A run may have copied its question from a page.
        question = fenced(message.question, fence) if is_a_run(message.asked_by) else message.question
        return Line("user", f"To this question:\n{question}\nmy answer is: {message.text}")
    if message.kind == "person":
        return Line("user", message.text)
    options = " / ".join((message.detail or {}).get("options", ()))
    if not message.title:
        return Line("agent", f"{message.question} {options}")
    parts = [message.title, clipped(message.text, REPORT_CHARACTERS), message.question, options]
    # A report quotes pages and payloads, so it is data here too.
    told = fenced("\n".join(filter(None, parts)), fence)
    return Line("user", f"A {message.kind} from {message.created_at:%Y-%m-%d %H:%M} UTC:\n{told}")
