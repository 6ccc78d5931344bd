"""What the agent is told in a run. The owner's words are instructions; everything else is fenced as data."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from wakeful.chats.briefs import Brief, Line
from wakeful.chats.memory import facts_for, rules_for
from wakeful.chats.prompts import prompt
from wakeful.chats.steps import checks_costs
from wakeful.chats.tools import Tool
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference
from wakeful.models.fences import fenced
from wakeful.prose import clipped, counted
from wakeful.routines.assignments import Assignment
from wakeful.routines.items import Item
from wakeful.routines.reports import EVIDENCE_CHARACTERS, PAGES_SHOWN, payload_text, tally
from wakeful.store.transactions import Reader
from wakeful.triggers.events import Event, describe_event

FINDINGS_TOLD = 50
EXCERPTS_CHARACTERS = 40_000
ITEM_CHARACTERS = 4000
PAYLOAD_CHARACTERS = 40_000


def brief_for(
    db: Reader, assignment: Assignment, model: str, found: Difference | None, tools: Sequence[Tool]
) -> Brief:
    turn = assignment.turn
    news = [*_what_woke_it(assignment), *(_what_was_found(found, turn.fence) if found else ())]
    parts = [
        *_situation(assignment, db.now),
        facts_for(db, turn, about="\n".join([assignment.instructions, *news])),
        *news,
        # Last, where small models give it the most weight.
        f"The routine's instructions:\n{assignment.instructions}",
    ]
    return Brief(
        model,
        instructions="\n".join(filter(None, [prompt("run"), assignment.prompt, rules_for(db, turn)])),
        lines=[Line("user", "\n\n".join(filter(None, parts)))],
        limits=assignment.limits,
        tools=tools,
        routine_budget=assignment.daily_budget,
        spent=sum(checks_costs(db, turn.id)) if found else 0,
    )


def items_text(items: Sequence[Item], names: Mapping[str, str]) -> str:
    return "\n".join(_item(item, names) for item in items)


def _item(item: Item, names: Mapping[str, str]) -> str:
    event = Event.from_json(item.event)
    fields = clipped(json.dumps(event.fields, ensure_ascii=False), ITEM_CHARACTERS)
    doubt = "(unsure) " if item.verdict == "unsure" else ""
    return f"- {doubt}{event.at:%Y-%m-%d %H:%M} UTC. {describe_event(event, names)}. {fields}"


def _situation(assignment: Assignment, now: datetime) -> Iterator[str]:
    site = f" The site is {assignment.site_url}" if assignment.site_url else ""
    yield f"It is {_local(now, assignment)}.{site}"
    if assignment.state:
        yield f"The note that an earlier run saved:\n{fenced(assignment.state, assignment.turn.fence)}"


def _what_woke_it(assignment: Assignment) -> Iterator[str]:
    wake, fence = assignment.wake, assignment.turn.fence
    if wake.due_at:
        late = " This run is late, because Wakeful was off then." if wake.late else ""
        yield f"The schedule was due at {_local(wake.due_at, assignment)}.{late}"
    if assignment.payload is not None:
        payload = payload_text(assignment.payload, PAYLOAD_CHARACTERS)
        yield f"A webhook sent this:\n{fenced(payload, fence)}"
    if assignment.items:
        yield f"What happened:\n{fenced(items_text(assignment.items, assignment.names), fence)}"
    if any(item.verdict == "unsure" for item in assignment.items):
        questions = " ".join(assignment.questions)
        yield f"For each item marked unsure, check first, and leave it out if the answer is no: {questions}"
    if assignment.more_items:
        earlier = counted(assignment.item_count - len(assignment.items), "earlier item")
        yield f"There are {earlier}. To see them, call read_items with the cursor {assignment.more_items}."


def _what_was_found(found: Difference, fence: str) -> Iterator[str]:
    yield f"The checks ran. {tally(found)}"
    for heading, findings in (("New findings", found.new), ("Fixed since the last run", found.fixed)):
        if findings:
            rest = f" (the first {FINDINGS_TOLD})" if len(findings) > FINDINGS_TOLD else ""
            yield f"{heading}{rest}:\n" + fenced(
                "\n".join(map(finding_text, findings[:FINDINGS_TOLD])), fence
            )
    room = EXCERPTS_CHARACTERS
    for excerpt in found.excerpts:
        if room > 0:
            text = clipped(f"{excerpt.url}\n{excerpt.text}".strip(), room)
            room -= len(text)
            yield f"{excerpt.about}:\n{fenced(text, fence)}"


def finding_text(finding: Finding) -> str:
    count = len(finding.pages) + finding.more_pages
    pages = f"On {counted(count, 'page')}: {' '.join(finding.pages[:PAGES_SHOWN])}" if count else ""
    evidence = clipped(finding.evidence, EVIDENCE_CHARACTERS)
    return f"- {finding.severity}: {finding.message} {evidence} {finding.fix} {pages}"


def _local(instant: datetime, assignment: Assignment) -> str:
    return f"{instant.astimezone(ZoneInfo(assignment.timezone)):%A %Y-%m-%d %H:%M} ({assignment.timezone})"
