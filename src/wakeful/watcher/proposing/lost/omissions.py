"""Whether a repair would report as gone something that the page still has."""

import re
from itertools import islice

from wakeful.triggers.keys import parse_key
from wakeful.watcher.proposing.structure.amounts import has_price
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.readings import Missing, Reading
from wakeful.watcher.reading.spec import Spec

_MOST_SOUGHT = 200
_REPEAT = re.compile(r" #\d+(?: \(removed\))*$")


def omits(baseline: Reading, reading: Reading, spec: Spec) -> bool:
    if not baseline.values:
        # A heading or a link in a menu has a short part's words, and none of what it was watched for.
        return _has_prices(baseline) and not _has_prices(reading) and len(reading.lines) < len(baseline.lines)
    try:
        change = compare(baseline, reading, spec)
    except Missing:
        return True
    changed = change.values if change else {}
    # A row is known by its key, and a single value by what it said.
    gone = (parse_key(key)[1] or before or "" for key, (before, after) in changed.items() if after is None)
    text = _words(" ".join(reading.lines))
    return any(_words(_REPEAT.sub("", one)) in text for one in islice(dict.fromkeys(gone), _MOST_SOUGHT))


def _has_prices(reading: Reading) -> bool:
    return any(map(has_price, reading.lines))


def _words(text: str) -> str:
    """Spaced so that `in` finds whole words only."""
    return " ".join(["", *re.findall(r"[^\W\d]+|\d+|\S", text.casefold()), ""])
