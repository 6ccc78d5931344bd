"""Reports as code writes them, in Markdown. Everything quoted from outside is escaped."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice

from wakeful.checks.causes import own_evidence
from wakeful.checks.findings import OUTAGE, Finding
from wakeful.checks.snapshots import Difference
from wakeful.prose import clipped, code_block, counted, escaped, linked, listed
from wakeful.routines.assignments import Assignment
from wakeful.routines.items import Item
from wakeful.routines.watch_reports import WATCH_REPORTS
from wakeful.triggers.events import Event, describe_event

FINDINGS_SHOWN = 20
PAGES_SHOWN = 3
FIELDS_SHOWN = 30
EVIDENCE_CHARACTERS = 300
DETAIL_CHARACTERS = 120
VALUE_CHARACTERS = 2000
PAYLOAD_CHARACTERS = 10_000
ITEMS_CHARACTERS = 20_000
BLOCKED = "**The site could not be checked.**"

_INDENTED = json.JSONEncoder(indent=2, ensure_ascii=False)


def report_by_code(assignment: Assignment, found: Difference | None) -> str:
    """The findings, or else what woke the run. Empty if there is neither."""
    parts = [findings_text(found)] if found and (found.new or found.fixed) else []
    if found is None or assignment.brings_something:
        parts += _what_woke_it(assignment)
    return "\n\n".join(parts)


def findings_text(found: Difference) -> str:
    return "\n\n".join(_findings(found))


def blocked_notice(remedy: str) -> str:
    return f"{BLOCKED} {escaped(remedy)}"


def outage_notice(found: Difference) -> str:
    """Empty unless this run is the one to tell of an outage."""
    told = (one for one in found.new if one.rule == OUTAGE)
    return "".join(f"**{escaped(one.message)}** {escaped(one.evidence)}" for one in told)


def tally(found: Difference) -> str:
    counts = {
        "new": found.new,
        "fixed": found.fixed,
        "still open": found.still_open,
        "unverified": found.unverified,
    }
    said = ", ".join(f"{len(findings):,} {name}" for name, findings in counts.items() if findings)
    notes = ["the page limit"] if found.capped else []
    notes += [f"{found.pages_changed:,} new or changed"] if found.pages_changed else []
    checked = f"Checked {counted(found.pages, 'page')}" + (f" ({', '.join(notes)})" if notes else "")
    if not found.pages:
        was_tried = found.blocked or any(one.rule == OUTAGE for one in (*found.new, *found.still_open))
        checked = "No page could be checked" if was_tried else "Checked"
    return f"{checked}. " + (f"Findings: {said}." if said else "No findings.")


def payload_text(payload: object, length: int) -> str:
    """Indenting can make nested JSON a hundred times longer, so no more of it is written than is shown."""
    text = ""
    for piece in [payload] if isinstance(payload, str) else _INDENTED.iterencode(payload):
        text += piece
        if len(text) > length:
            break
    return clipped(text, length)


def _findings(found: Difference) -> Iterator[str]:
    yield tally(found)
    for heading, findings, line in (("New", found.new, _new_finding), ("Fixed", found.fixed, _fixed_finding)):
        if findings:
            yield f"### {heading}"
            yield "\n".join(line(finding) for finding in findings[:FINDINGS_SHOWN])
        if len(findings) > FINDINGS_SHOWN:
            yield f"The receipt has {len(findings) - FINDINGS_SHOWN:,} more."


def _new_finding(finding: Finding) -> str:
    evidence = own_evidence(finding)
    where = _pages(finding, with_details=not evidence) if finding.rule != OUTAGE else ""
    lines = (
        f"- **{finding.severity.title()}:** {escaped(finding.message)}",
        escaped(clipped(evidence, EVIDENCE_CHARACTERS)),
        where and f"On {where}.",
        escaped(finding.fix),
    )
    return "\\\n  ".join(filter(None, lines))


def _fixed_finding(finding: Finding) -> str:
    return f"- {escaped(finding.message)}"


def _pages(finding: Finding, with_details: bool) -> str:
    short = finding.shortened(PAGES_SHOWN)
    links = [_page(url, short.details.get(url, "") if with_details else "") for url in short.pages]
    rest = [counted(short.more_pages, "more page")] if short.more_pages else []
    return listed(links + rest)


def _page(url: str, detail: str) -> str:
    link = linked(url, "/" + url.split("/", 3)[-1])
    return f"{link} ({escaped(clipped(detail, DETAIL_CHARACTERS))})" if detail else link


def _what_woke_it(assignment: Assignment) -> Iterator[str]:
    shown: list[str] = []
    for item in reversed(assignment.items):
        if sum(map(len, shown)) < ITEMS_CHARACTERS:
            shown.insert(0, _item(item, assignment.names))
    if shown:
        yield "\n".join(shown)
    if earlier := assignment.item_count - len(shown):
        yield f"The receipt has {counted(earlier, 'earlier item')}."
    if assignment.payload is not None:
        yield "The hook was sent this:"
        yield code_block(payload_text(assignment.payload, PAYLOAD_CHARACTERS))
    elif assignment.wake.hook_id:
        yield "The hook was called, with no payload."


def _item(item: Item, names: Mapping[str, str]) -> str:
    event = Event.from_json(item.event)
    doubt = " *Unsure: the trigger's question has no clear answer.*" if item.verdict == "unsure" else ""
    if event.on in WATCH_REPORTS:
        return WATCH_REPORTS[event.on](event, names.get(event.fields["watchId"]), doubt)
    fields = (f"  - {escaped(clipped(name, 200))}: {_value(value)}" for name, value in _flat(event.fields))
    lines = [f"- **{escaped(describe_event(event, names))}**{doubt}", *islice(fields, FIELDS_SHOWN)]
    return "\n".join([*lines, "  - The receipt has the other fields."] if next(fields, None) else lines)


def _flat(fields: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _value(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return escaped(clipped(text, VALUE_CHARACTERS))
