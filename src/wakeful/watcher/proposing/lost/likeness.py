"""Whether what a page says now is what a snapshot had, perhaps changed."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from wakeful.fetch.prices import read_price
from wakeful.watcher.proposing.structure.amounts import shape_of
from wakeful.watcher.proposing.structure.elements import SHORT
from wakeful.watcher.proposing.wishes import terms
from wakeful.watcher.reading.comparison import word_share
from wakeful.watcher.reading.noise import gist
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.spec import Rows, Spec

Table = dict[str, dict[str, str]]
"""By a row's key, its values by field."""

SAME = 1.0
_FEW_WORDS = 6
_ONE_VALUE = 60
_MOST_COMPARED = 1000
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def table_of(values: Mapping[str, str], name: str) -> Table:
    table: Table = defaultdict(dict)
    for key, value in values.items():
        if key.startswith(f"{name}["):
            label, _, field = key[len(name) + 1 :].rpartition("].")
            table[label][field] = value
    return dict(table)


def is_one_value(baseline: Reading) -> bool:
    """Such a text may change altogether, so it is looked for as a value is."""
    return len(baseline.lines) == 1 and len(baseline.text) <= _ONE_VALUE


def likeness(old: str, new: str) -> float:
    """From 0 to `SAME`. Next best is the value with other numbers, and then any other price."""
    if old == new or (max(len(old), len(new)) <= 2 * SHORT and gist(old) == gist(new)):
        return SAME
    was, now = read_price(old), read_price(new)
    if was and now and (was.currency is None) == (now.currency is None) and len(new) <= 2 * len(old) + 20:
        low, high = sorted((abs(was.amount), abs(now.amount)))
        nearness = float(low / high) if high else 1
        return (0.6 if shape_of(old) == shape_of(new) else 0.3) + nearness / 5
    return 0.7 if shape_of(old) == shape_of(new) else 0 if was else word_share(old, new) * 0.6


def numbers_alike(text: str) -> str:
    return _NUMBER.sub("0", text)


def text_likeness(old: str, new: str) -> float:
    """From 0 to 1. Numbers are what a watch expects to change, so another one counts nearly as the same."""
    return 0.8 * word_share(numbers_alike(old), numbers_alike(new)) + 0.2 * word_share(old, new)


@dataclass(frozen=True)
class Verdict:
    score: float
    """From 0 to 1, for ranking."""
    sure: bool
    plausible: bool


def verdict(baseline: Reading, reading: Reading, spec: Spec) -> Verdict:
    """Whether `reading` is of the part that `baseline` was of. The weakest of its parts decides."""
    wording, count = _wording_kept(baseline, reading)
    telling = wording if count >= _FEW_WORDS else None
    parts = [
        _rows_verdict(table_of(baseline.values, name), table_of(reading.values, name), telling)
        for name, wanted in spec.extract.items()
        if isinstance(wanted, Rows)
    ]
    singles = [name for name in spec.extract if name in baseline.values]
    if singles:
        alike = [likeness(baseline.values[name], reading.values.get(name, "")) for name in singles]
        whole = all(name in reading.values for name in singles)
        backed = bool(parts) or wording >= 0.5
        parts.append(Verdict(fmean(alike), whole and backed, backed or wording >= 0.25))
    share = text_likeness(baseline.text, reading.text)
    if not parts:
        trusted = is_one_value(baseline)
        parts = [
            Verdict(share, trusted or min(wording, share) >= 0.55, trusted or (wording > 0 and share >= 0.3))
        ]
    score = 0.8 * fmean(part.score for part in parts) + 0.2 * share
    return Verdict(score, all(part.sure for part in parts), all(part.plausible for part in parts))


def _rows_verdict(old: Table, new: Table, wording: float | None) -> Verdict:
    """`wording` is `None` if the baseline had too little of it to tell by."""
    pairs = [
        (value, new[key].get(field)) for key in old.keys() & new.keys() for field, value in old[key].items()
    ]
    if not pairs:
        return Verdict(0, sure=False, plausible=(wording or 0) >= 0.5)
    kept = len(old.keys() & new.keys())
    alike = [likeness(was, now or "") for was, now in pairs[:_MOST_COMPARED]]
    unchanged = fmean(_is_same(was, now or "") for was, now in pairs[:_MOST_COMPARED])
    fields = {field for key in old.keys() & new.keys() for field in old[key]}
    whole = fields <= {field for row in new.values() for field in row} and fmean(alike) >= 0.3
    # Names such as Basic and Pro are on every pricing page, so something else must be the same too.
    near = (kept > 1 or len(old) == 1) and fmean(alike) >= 0.66
    backed = unchanged >= 0.5 or (near if wording is None else wording >= 0.4)
    score = 0.6 * kept / len(old.keys() | new.keys()) + 0.4 * fmean(alike)
    return Verdict(
        score, whole and backed and 2 * kept >= len(old), fmean(alike) > 0 and 4 * kept >= len(old)
    )


def _is_same(old: str, new: str) -> bool:
    price = read_price(old)
    return old == new or (price is not None and price == read_price(new))


def _wording_kept(baseline: Reading, reading: Reading) -> tuple[float, int]:
    """Of the baseline's words but for its keys and values, the share that is left, and how many they were."""
    watched = _terms([*baseline.values, *baseline.values.values()])
    words = _terms(baseline.lines) - watched
    return len(words & _terms(reading.lines)) / len(words) if words else 1, len(words)


def _terms(lines: list[str]) -> set[str]:
    return {term for line in lines for term in terms(line) if not term.isdigit()}
