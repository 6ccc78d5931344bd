"""What the judge reads about an event, and what its answer means."""

import json
from collections.abc import Iterator
from typing import Literal

from wakeful.prose import clipped
from wakeful.triggers.catalog import KEY_LISTS, KINDS
from wakeful.triggers.events import Event, describe_event

Verdict = Literal["matched", "unsure", "unmatched"]

UNSURE_FROM = 0.35

# About 8,000 tokens. Bytes follow tokens across scripts far better than characters do.
MAX_BYTES = 32_000

_CUT = "\n[The rest is cut.]"
_NAMES_OF_CHANGES = ("changedFields", "changedValues")


def verdict_for(probability: float | None, threshold: float) -> Verdict:
    """No answer is unsure, since a missed change costs more than an extra run."""
    if probability is None:
        return "unsure"
    if probability >= threshold:
        return "matched"
    return "unmatched" if probability < UNSURE_FROM else "unsure"


def judged_text(event: Event) -> str:
    """It is also the key of stored answers, so no id, time, actor or order of keys changes it."""
    line = describe_event(event)
    changed = {name for field in _NAMES_OF_CHANGES for name in event.fields.get(field, ())}
    heading = [line, clipped(f"Changed: {', '.join(sorted(changed))}", 2000)] if changed else [line]
    parts = [(name not in changed, f"{name}: {_written(value)}") for name, value in _parts(event, line)]
    # Changed fields come first, and short ones before long ones, so that the cut takes the fewest.
    parts.sort(key=lambda part: (part[0], len(part[1]), part[1]))
    return cut_to_size("\n".join([*heading, *(text for _, text in parts)]))


def cut_to_size(text: str) -> str:
    whole = text.encode(errors="replace")
    if len(whole) <= MAX_BYTES:
        return whole.decode()
    return whole[: MAX_BYTES - len(_CUT)].decode(errors="ignore") + _CUT


def _parts(event: Event, line: str) -> Iterator[tuple[str, object]]:
    """The fields that the heading has not said. An entry's or a form's own fields count one by one."""
    kind = KINDS[event.on]
    for name, value in event.fields.items():
        field = kind.fields[name]
        is_said = (
            field.names
            or name in ("action", "entryId", *_NAMES_OF_CHANGES, *KEY_LISTS)
            or (name == kind.detail and line.endswith(value))
        )
        if field.type in ("object", "changes"):
            yield from (
                (key, _change(part) if field.type == "changes" else part) for key, part in value.items()
            )
        elif not is_said:
            yield name, value


def _change(sides: dict[str, object]) -> str:
    return f"was {_written(sides.get('before'))}, is now {_written(sides.get('after'))}"


def _written(value: object) -> str:
    if isinstance(value, str):
        # On a line of its own, the first line of a diff keeps its sign where the others have theirs.
        return f"\n{value}" if "\n" in value else value
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
