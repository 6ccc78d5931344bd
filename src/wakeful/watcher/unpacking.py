"""Opening stored readings, as it runs in a worker process. Only what is shown comes back."""

from itertools import islice
from typing import Any

from wakeful.prose import clipped
from wakeful.watcher.reading.diffs import WordDiff, word_diff
from wakeful.watcher.reading.packing import unpack
from wakeful.watcher.reading.spec import Spec

VALUES_SHOWN = 2000
LINES_SHOWN = 500
_LONGEST_LINE = 2000


def glance_at(packed: bytes) -> dict[str, Any]:
    reading = unpack(packed)
    lines = reading.lines
    return {
        "form": reading.form,
        "values": dict(islice(reading.values.items(), VALUES_SHOWN)),
        "value_count": len(reading.values),
        "lines": [clipped(line, _LONGEST_LINE) for line in lines[:LINES_SHOWN]],
        "line_count": len(lines),
    }


def diff_of(before: bytes, after: bytes, spec: Spec) -> WordDiff:
    return word_diff(unpack(before), unpack(after), spec)
