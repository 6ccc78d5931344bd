"""A watch's events as code reports them, each as one item of a Markdown list."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from textwrap import indent

from wakeful.prose import clipped, code_block, counted, escaped, escaped_with_code, linked
from wakeful.triggers.events import Event
from wakeful.triggers.naming import value_name

VALUES_SHOWN = 30
VALUE_CHARACTERS = 300
DIFF_LINES = 30
LINE_CHARACTERS = 400


def _changed(event: Event, name: str | None, remark: str) -> str:
    fields = event.fields
    heading = f"- **{linked(fields['url'], name)} changed.**{remark} [History](/watches/{fields['watchId']})"
    if values := fields.get("values"):
        return "\n".join([heading, *(f"  - {line}" for line in _values(values))])
    lines = fields["diff"].split("\n")
    shown = [clipped(line, LINE_CHARACTERS) for line in lines[:DIFF_LINES]]
    tally = f"{fields['added']:,} added, {fields['removed']:,} removed."
    rest = " The watch's page has the rest." if shown != lines else ""
    return f"{heading}\\\n  {tally}{rest}\n" + indent(
        code_block("\n".join(shown), "diff"), "  ", lambda _: True
    )


def _values(values: Mapping[str, Mapping[str, str | None]]) -> Iterator[str]:
    for key, sides in islice(values.items(), VALUES_SHOWN):
        before, after = (side and _short(side) for side in (sides["before"], sides["after"]))
        if before is None or after is None:
            words = f"**{after}** (new)" if before is None else f"gone (was {before})"
        else:
            words = f"{before} → **{after}**"
        yield f"{_short(value_name(key))}: {words}"
    if len(values) > VALUES_SHOWN:
        yield f"The watch's page has {counted(len(values) - VALUES_SHOWN, 'more value')}."


def _short(text: str) -> str:
    return escaped(clipped(text, VALUE_CHARACTERS))


def _broken(event: Event, name: str | None, remark: str) -> str:
    fields, reason = event.fields, escaped_with_code(event.fields["reason"])
    return f"- **{linked(fields['url'], name)} can no longer be read.**{remark} {reason}"


WATCH_REPORTS: Mapping[str, Callable[[Event, str | None, str], str]] = {
    "external.changed": _changed,
    "external.broken": _broken,
}
