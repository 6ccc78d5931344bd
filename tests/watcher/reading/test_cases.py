import json
from pathlib import Path

import pytest

from tests.watcher.reading.pages import page, spec_of
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Missing, Unreadable

ABOUT_FETCHING = {"status", "type", "location"}
CASES = [
    case
    for name in ("watcher", "near_misses")
    for case in json.loads((Path(__file__).parents[2] / f"cases/{name}.json").read_bytes())["cases"]
    if all(ABOUT_FETCHING.isdisjoint(step) for step in case["steps"])
]


def check(last, step, spec):
    """The result, the values that changed, and the reading to compare the next with."""
    try:
        now = read(page(step["body"], step.get("encoding", "utf-8"), step.get("charset", "utf-8")), spec)
    except Missing:
        return "missing", {}, last
    except Unreadable:
        return "error", {}, last
    if last is None:
        return "baseline", {}, now
    if change := compare(last, now, spec):
        return change.kind, {key: sides._asdict() for key, sides in change.values.items()}, now
    return "unchanged", {}, last


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_noise_is_quiet_and_news_is_not(case):
    spec, last = spec_of(**case.get("spec", {})), None
    for step in case["steps"]:
        result, values, last = check(last, step, spec)
        assert result == step["expect"]
        assert values == step.get("values", values)
